#include "language/questions/answer.hpp"

namespace tiller::language {

std::string explain(const text::Strings& lines, const std::string& formula) {
  std::string shown = lines.empty() ? "" : "the page shows: " + text::shorten(text::join(lines, " / "), 600);
  // A value that is only copied needs no working.
  if (formula.empty() || io::try_parse_json(formula).value_or(Json::array()).is_primitive()) return shown;
  return fmt::format("{}worked out as {}", shown.empty() ? "" : shown + "; ", text::shorten(formula, 600));
}

}  // namespace tiller::language
