// What a Gherkin step means with no step definition. A step of a Markdown file passes through each unchanged.
#pragma once

#include "suite/suite.hpp"

namespace tiller::suite {

/// The doc string becomes the sentence's last quotation.
Step with_doc_string(Step step);
/// One for each row of the table, if the sentence names a column of it. Else none.
std::vector<Step> steps_for_rows(const Step& step);
/// With the role and the table in words.
std::vector<Step> as_sentences(const Step& step);

/// Whether it is a check of a table's rows, which a table must follow.
bool takes_table(const std::string& sentence);

}  // namespace tiller::suite
