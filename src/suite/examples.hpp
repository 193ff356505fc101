// A table of examples makes a test of each row.
#pragma once

#include "suite/placeholders.hpp"

namespace tiller::suite {

struct Row {
  text::Strings cells;
  int line = 0;
};

struct Examples {
  Row header;
  std::vector<Row> rows;
  text::Strings tags;
};

/// Throws `invalid` for a ragged table.
std::vector<Section> tests_for(const Section& outline, const Examples& examples, Placeholders kind,
                               const fs::path& file);

/// Results are stored by name, so a name's second test becomes "name #2".
void tell_names_apart(std::vector<Section>& tests);

/// Whether one of the steps keeps a value under that name.
bool is_remembered(const std::string& name, const std::vector<Step>& steps);

}  // namespace tiller::suite
