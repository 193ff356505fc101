#include "language/view/quantity.hpp"

#include <algorithm>

namespace tiller::language {
namespace {

constexpr std::string_view digits = "0123456789";

/// Just past the number that starts at `start`, with those `marks` in it that a digit follows.
std::size_t end_of_number(std::string_view text, std::size_t start, std::string_view marks) {
  const auto has_digit_at = [&](std::size_t at) { return at < text.size() && text::is_digit(text[at]); };
  std::size_t end = start;
  while (has_digit_at(end) || (has_digit_at(end + 1) && text::contains(marks, text.substr(end, 1)))) ++end;
  return end;
}

/// In threes; or, as in India, in twos before the last three.
bool is_well_grouped(const text::Strings& groups) {
  if (groups.size() == 1) return true;
  const auto is_inner = [](const std::string& group) { return group.size() == 2 || group.size() == 3; };
  return groups.front().size() <= 3 && !groups.front().starts_with('0') && groups.back().size() == 3 &&
         std::all_of(groups.begin() + 1, groups.end(), is_inner);
}

bool take_sign(std::string& lead, std::string& tail) {
  if (lead.starts_with('(') && tail.ends_with(')')) {
    lead.erase(0, 1);
    tail.pop_back();
    return true;
  }
  // After a word, it is a hyphen.
  const std::size_t minus = lead.find('-');
  if (minus == std::string::npos) {
    std::erase(lead, '+');
    return false;
  }
  if (minus > 0 && std::isalpha(static_cast<unsigned char>(lead[minus - 1])) != 0) return false;
  lead.erase(minus, 1);
  return true;
}

}  // namespace

std::optional<Quantity> quantity_in(std::string_view text, std::optional<char> decimal_mark) {
  const std::string plain = text::squeeze(text::replace_all(text::replace_all(text, "−", "-"), "\u202f", " "));
  const char mark = decimal_mark.value_or('.');
  std::size_t start = plain.find_first_of(digits);
  if (start == std::string::npos) return std::nullopt;
  const std::size_t end = end_of_number(plain, start, ".,' ");
  if (plain.find_first_of(digits, end) != std::string::npos) return std::nullopt;
  const bool lacks_its_zero = start > 0 && plain[start - 1] == mark &&
                              (start == 1 || std::isalpha(static_cast<unsigned char>(plain[start - 2])) == 0);
  if (lacks_its_zero) --start;

  text::Strings parts = text::split((lacks_its_zero ? "0" : "") + plain.substr(start, end - start), mark);
  if (parts.size() > 2 || (parts.size() == 2 && parts[1].find_first_not_of(digits) != std::string::npos))
    return std::nullopt;
  if (!decimal_mark && parts.size() == 2 && is_well_grouped(parts)) return std::nullopt;
  std::ranges::replace_if(parts[0], [](char each) { return !text::is_digit(each); }, ' ');
  const text::Strings groups = text::split(parts[0], ' ');
  parts[0] = text::join(groups, "");
  const auto number = text::to_number(text::join(parts, "."));
  if (!number || !is_well_grouped(groups)) return std::nullopt;

  std::string lead = plain.substr(0, start);
  std::string tail = plain.substr(end);
  const bool is_negative = take_sign(lead, tail);
  return Quantity{is_negative ? -*number : *number, text::squeeze(lead + tail)};
}

text::Strings significant_digits(std::string_view text) {
  text::Strings all;
  for (std::size_t start = 0; (start = text.find_first_of(digits, start)) != std::string_view::npos;) {
    const std::size_t end = end_of_number(text, start, ".,");
    std::string own(text.substr(start, end - start));
    std::erase_if(own, [](char each) { return !text::is_digit(each); });
    own.erase(own.find_last_not_of('0') + 1);
    all.push_back(own.erase(0, own.find_first_not_of('0')));
    start = end;
  }
  return all;
}

Json typed_value(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  const auto number = text.size() <= 15 && text.find_first_not_of("-.0123456789") == std::string::npos
                          ? io::try_parse_json(text)
                          : std::nullopt;
  return number && io::to_text(*number) == text ? *number : Json(text);
}

}  // namespace tiller::language
