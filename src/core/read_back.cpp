#include "core/read_back.hpp"

#include <algorithm>

#include <set>
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// The longest unit or currency that a mask may add.
constexpr std::size_t longest_affix = 4;

std::string letters_and_digits(std::string_view text) { return text::join(text::words(text), ""); }

bool has_digit(std::string_view text) { return std::ranges::any_of(text, text::is_digit); }

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](char each) { return text::is_word_character(each) && !text::is_digit(each); });
}

bool is_negative(std::string_view text) {
  const std::string_view lead = text.substr(0, text.find_first_of("0123456789"));
  const bool is_in_brackets = text::contains(lead, "(") && text::trim(text).ends_with(')');
  return has_digit(text) && (text::contains(lead, "-") || text::contains(lead, "−") || is_in_brackets);
}

/// The digits after the one mark in a number that cannot be a separator of thousands.
std::string_view fraction_of(std::string_view number) {
  const std::size_t mark = number.find_last_of(".,");
  if (mark == std::string::npos || number.find(number[mark]) != mark) return {};
  std::string_view fraction = number.substr(mark + 1);
  fraction = fraction.substr(0, fraction.find_first_not_of("0123456789"));
  return number[mark] == ',' && fraction.size() == 3 && !text::contains(number, ".") ? "" : fraction;
}

/// "12.50" is "12.5", and "12.00" is "12".
std::string without_idle_zeros(std::string_view number) {
  std::string text(number);
  const std::string_view fraction = fraction_of(number);
  if (fraction.empty() || fraction.size() == 3) return text;
  const auto start = static_cast<std::size_t>(fraction.data() - number.data());
  const std::size_t kept = fraction.find_last_not_of('0') + 1;
  return kept == 0 ? text.erase(start - 1, fraction.size() + 1) : text.erase(start + kept, fraction.size() - kept);
}

/// The runs of digits, without their leading zeros.
text::Strings digit_groups(std::string_view text) {
  text::Strings groups;
  for (std::size_t at = text.find_first_of("0123456789"); at != std::string::npos;) {
    const std::size_t end = text.find_first_not_of("0123456789", at);
    const std::string_view group = text.substr(at, end - at);
    groups.emplace_back(group.substr(std::min(group.find_first_not_of('0'), group.size())));
    at = text.find_first_of("0123456789", end);
  }
  return groups;
}

/// The sizes that an amount may stand for: "1,250" is 1250 or 1.25. None when its digits are not one amount's.
std::set<double> amounts_in(std::string_view text) {
  const std::size_t first = text.find_first_of("0123456789");
  if (first == std::string::npos) return {};
  const std::size_t start =
      first > 0 && text[first - 1] == '.' && !has_letter(text.substr(0, first)) ? first - 1 : first;
  std::string number = text::squeeze(text.substr(start, text.find_last_of("0123456789") + 1 - start));
  if (number.find_first_not_of("0123456789.,' ") != std::string::npos) return {};
  std::erase_if(number, [](char each) { return each == ' ' || each == '\''; });
  const auto digits = [](std::string part) {
    std::erase_if(part, [](char each) { return !text::is_digit(each); });
    return part;
  };
  const auto size_of = [](const std::string& written) { return text::to_number("0" + written).value_or(0); };
  const std::size_t mark = number.find_last_of(".,");
  if (mark == std::string::npos || number.find(number[mark]) != mark) return {size_of(digits(number))};
  std::set<double> amounts{size_of(digits(number.substr(0, mark)) + "." + number.substr(mark + 1))};
  const bool may_group =
      number.size() - mark == 4 && mark > 0 && number[0] != '0' && number.find_first_of(".,") == mark;
  if (may_group) amounts.insert(size_of(digits(number)));
  return amounts;
}

/// Whether the same digits have come to mean another amount, as 5 has in "0.05".
bool changes_the_amount(std::string_view typed, std::string_view value) {
  const std::set<double> asked = amounts_in(typed);
  const std::set<double> got = amounts_in(value);
  return !has_letter(typed) && !asked.empty() && !got.empty() && !text::trim(value).starts_with('+') &&
         std::ranges::none_of(asked, [&](double amount) { return got.contains(amount); });
}

/// A mask may add and move what only groups. Signs, decimal marks and the marks in a word have a meaning.
bool loses_a_mark(std::string_view typed, std::string_view value) {
  const std::string_view start = text::trim(typed).substr(0, 1);
  if (start == "-" && has_digit(typed) && !is_negative(value)) return true;
  if (start == "+" && !text::contains(value, "+")) return true;
  if (has_letter(typed)) {
    return std::ranges::any_of(typed, [&](char mark) {
      return !text::is_word_character(mark) && !text::is_space(mark) && !text::contains("-()/,", {&mark, 1}) &&
             std::ranges::count(value, mark) < std::ranges::count(typed, mark);
    });
  }
  if (!is_negative(typed) && is_negative(value) && !has_letter(value)) return true;
  const std::string fraction(fraction_of(without_idle_zeros(typed)));
  return !fraction.empty() && !text::contains(value, "." + fraction) && !text::contains(value, "," + fraction);
}

/// Whether `value` has the letters and digits of `typed`, and only what a mask adds around them.
bool has_only_affixes(std::string_view typed, std::string_view before, std::string_view value) {
  const std::string wanted = letters_and_digits(typed);
  const std::string got = letters_and_digits(value);
  if (wanted == got) return !wanted.empty() || text::trim(typed).empty() || !value.empty();
  const std::size_t at = got.rfind(wanted);
  if (at == std::string::npos) return false;
  const std::string lead = got.substr(0, at);
  const std::string tail = got.substr(at + wanted.size());
  if (wanted.empty() && lead.find_first_not_of('0') == std::string::npos) return true;
  if (wanted.empty() && got == letters_and_digits(before)) return false;
  const bool is_padding = lead.find_first_not_of('0') == std::string::npos;
  const bool is_country_code = text::trim(value).starts_with('+');
  if (has_digit(tail) || (has_digit(lead) && !is_padding && !is_country_code)) return false;
  const std::string rest = (is_padding ? "" : lead) + tail;
  return rest.empty() || (rest.size() <= longest_affix && !has_letter(typed) &&
                          (is_country_code || rest != letters_and_digits(before) || !has_digit(before)));
}

text::Strings written_lines(std::string_view text) {
  text::Strings lines;
  for (std::string& line : text::split(text::replace_all(text, "\u00a0", " "), '\n')) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (!line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace

bool took_text(std::string_view typed, std::string_view before, std::string_view value) {
  if (typed == value) return true;
  // A date may get its leading zeros.
  if (!has_letter(typed) && !has_letter(value) && amounts_in(typed).empty() && digit_groups(typed).size() == 3 &&
      digit_groups(typed) == digit_groups(value) && !loses_a_mark(typed, value))
    return true;
  if (loses_a_mark(typed, value) || changes_the_amount(typed, value)) return false;
  return has_only_affixes(typed, before, value) ||
         has_only_affixes(without_idle_zeros(typed), before, without_idle_zeros(value));
}

bool took_lines(std::string_view given, std::string_view value) { return written_lines(given) == written_lines(value); }

}  // namespace tiller::core
