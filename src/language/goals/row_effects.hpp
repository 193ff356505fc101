// What a goal has done to tables: the row is gone, is new, or reads so. A row is known by its cells under their
// headers.
#pragma once

#include "language/questions/citations.hpp"

namespace tiller::language {

/// Each table as it was when a goal first met it.
using FirstTables = std::vector<PageTable>;
void note_tables(FirstTables& first, const PageView& view);

/// For the rows that the goal, or a text that it `entered`, names.
Json row_effects(const FirstTables& first, const PageReader& page, const text::Strings& entered);
/// For a row of the page that a model has cited. Null when the line is none.
Json effect_of_row(const FirstTables& first, const PageReader& page, std::size_t line, const Quoted& quoted);

bool is_about_row(const Json& effect);
/// What was expected and what was found; "" when the effect holds.
std::string row_shortfall(const Json& effect, const FirstTables& first, const PageReader& page);

}  // namespace tiller::language
