#include "core/debugging.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller {
namespace {

/// Takes the number after the last colon.
int take_position(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  const auto number = colon == std::string_view::npos ? std::nullopt : text::to_number(place.substr(colon + 1));
  if (number) place = place.substr(0, colon);
  return static_cast<int>(std::clamp(number.value_or(0), 0.0, 1e9));
}

}  // namespace

Stack take_stack(std::string& text) {
  constexpr std::string_view lead = "    at ";
  if (!text::contains(text, lead)) return {};
  Stack stack;
  text::Strings kept;
  for (const std::string& line : text::split(text, '\n')) {
    if (!line.starts_with(lead)) {
      kept.push_back(line);
      continue;
    }
    // "name (address:line:column)", or the address alone.
    std::string_view place = std::string_view(line).substr(lead.size());
    CodePlace call;
    if (const std::size_t bracket = place.find(" ("); bracket != std::string_view::npos) {
      call.function = place.substr(0, bracket);
      place = place.substr(bracket + 2, place.rfind(')') - bracket - 2);
    }
    call.column = take_position(place);
    call.line = take_position(place);
    call.url = place.substr(place.starts_with("async ") ? place.find(' ') + 1 : 0);
    if (text::contains(call.url, "/")) stack.push_back(std::move(call));
  }
  text = text::join(kept, "\n");
  return stack;
}

}  // namespace tiller
