#include "language/replay/choices.hpp"

#include "io/error.hpp"
#include "language/questions/formula.hpp"

namespace tiller::language {

std::string choose(const std::string& formula, const PageView& view, const std::string& goal, Parameters& parameters) {
  const Parameters given = parameters;
  const PageReader page(view, given, goal);
  const Worked worked = work_out(formula, page);
  const Json& value = worked.value.is_array() && worked.value.size() == 1 ? worked.value.front() : worked.value;
  if (!worked.stored || !(value.is_string() || value.is_number()))
    throw Error(Code::invalid, "the formula must give one text, and gives {}", text::shorten(io::to_text(value), 200));
  std::string name = "choice";
  for (int count = 2; std::ranges::count(given.all(), name, &Parameter::name) > 0; ++count)
    name = fmt::format("choice {}", count);
  const std::string chosen = io::to_plain_text(value);
  parameters.add({name, chosen});
  for (const PageTable& table : page.tables) {
    const auto has_it = [&](const text::Strings& row) { return std::ranges::count(row, chosen) > 0; };
    if (!table.has_headers || std::ranges::count_if(table.rows, has_it) != 1) continue;
    const text::Strings& row = *std::ranges::find_if(table.rows, has_it);
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (!table.headers[at].empty())
        parameters.add({name + "." + table.headers[at], row[at], false, table.is_key(at, row[at])});
    }
  }
  return *worked.stored;
}

}  // namespace tiller::language
