#include "core/matching.hpp"

#include "io/text.hpp"

namespace tiller::core {

bool shows(std::string_view text, std::string_view part) {
  const std::string whole = text::squeeze(text);
  const std::string wanted = text::squeeze(part);
  const auto is_digit_at = [&](std::size_t at) { return at < whole.size() && text::is_digit(whole[at]); };
  for (std::size_t at = whole.find(wanted); !wanted.empty() && at != std::string::npos;
       at = whole.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    const bool extends_left =
        is_digit_at(at) &&
        (is_digit_at(at - 1) || (is_digit_at(at - 2) && (whole[at - 1] == ',' || whole[at - 1] == '.')));
    if (!extends_left && !(is_digit_at(end - 1) && is_digit_at(end))) return true;
  }
  return false;
}

const Json* field_at(const Json& json, std::string_view path) {
  const Json* value = &json;
  for (const auto& key : text::split_list(text::replace_all(text::replace_all(path, "[", "."), "]", ""), '.')) {
    const double index = text::to_number(key).value_or(-1);
    if (value->is_object() && value->contains(key)) {
      value = &(*value)[key];
    } else if (value->is_array() && index >= 0 && index < static_cast<double>(value->size())) {
      value = &(*value)[static_cast<std::size_t>(index)];
    } else if (key != "$") {
      return nullptr;
    }
  }
  return value;
}

}  // namespace tiller::core
