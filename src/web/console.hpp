// The Console standard's format marks.
#pragma once

#include "io/text.hpp"

namespace tiller::web {

/// A message from its arguments, each already as text. Marks such as %s in the first take the next ones.
inline std::string format_message(const text::Strings& arguments) {
  if (arguments.size() < 2) return text::join(arguments, "");
  const std::string& format = arguments.front();
  text::Strings parts(1);
  auto next = arguments.begin() + 1;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const char mark = format[at] == '%' && at + 1 < format.size() ? format[at + 1] : '\0';
    const bool takes_one = next != arguments.end() && std::string_view("sdifoOc").find(mark) != std::string_view::npos;
    if (!takes_one) parts[0] += format[at];
    if (takes_one && mark != 'c') parts[0] += *next;
    if (takes_one) ++next;
    if (takes_one || mark == '%') ++at;
  }
  parts.insert(parts.end(), next, arguments.end());
  return text::join(parts, " ");
}

}  // namespace tiller::web
