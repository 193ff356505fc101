#include "suite/examples.hpp"

#include <set>

#include <map>
#include "settings/secrets.hpp"
#include "suite/values.hpp"

namespace tiller::suite {
namespace {

/// The outline's own, with the row's values where it asks for them, or else after it.
std::string name_for(const std::string& outline, const Row& header, const Row& row, Placeholders kind) {
  std::string name = outline;
  text::Strings shown;
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    const std::string& column = header.cells[at];
    shown.push_back(sounds_secret(column) && !row.cells[at].empty() ? "***"
                                                                    : Secrets({}).mask(text::squeeze(row.cells[at])));
    name = text::replace_all(name, written_as(column, kind), shown.back());
  }
  return name != outline ? name : fmt::format("{} ({})", name, text::shorten(text::join(shown, ", "), 80));
}

}  // namespace

std::vector<Section> tests_for(const Section& outline, const Examples& examples, Placeholders kind,
                               const fs::path& file) {
  const text::Strings& columns = examples.header.cells;
  for (const std::string& column : columns) {
    if (!column.empty() && std::ranges::count(columns, column) > 1)
      refuse_at(file, examples.header.line, fmt::format("two columns are named \"{}\"", column));
  }
  std::vector<Section> tests;
  for (const Row& row : examples.rows) {
    if (row.cells.size() != columns.size())
      refuse_at(file, row.line,
                fmt::format("this row has {}, and its table's header {}; a | in a value is written \\|",
                            text::counted(row.cells.size(), "cell"), columns.size()));
    Variables values;
    for (std::size_t at = 0; at < columns.size(); ++at) values[columns[at]] = as_plain_value(row.cells[at]);
    Section& test = tests.emplace_back(outline);
    test.name = name_for(outline.name, examples.header, row, kind);
    test.row_line = row.line;
    test.tags.insert(test.tags.end(), examples.tags.begin(), examples.tags.end());
    for (Step& step : test.steps) step = with_values(std::move(step), values, kind);
  }
  return tests;
}

void tell_names_apart(std::vector<Section>& tests) {
  std::set<std::string> taken;
  std::map<std::string, int> counts;
  for (Section& test : tests) {
    const std::string own = test.name;
    for (int& count = counts.try_emplace(own, 1).first->second; !taken.insert(test.name).second;)
      test.name = fmt::format("{} #{}", own, ++count);
  }
}

bool is_remembered(const std::string& name, const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    const auto wanted = remembering_in(step.text);
    return wanted && wanted->name == name;
  });
}

}  // namespace tiller::suite
