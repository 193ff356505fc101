#include "language/view/parameters.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "core/matching.hpp"

namespace tiller::language {
namespace {

/// A value this long is itself wherever it stands, as in "ann-4f3a9c01be@example.com".
constexpr std::size_t distinctive_size = 8;
constexpr std::string_view today_in_form = "today:";
constexpr std::array day_forms{"%Y-%m-%d",   "%Y/%m/%d",   "%d.%m.%Y",  "%-d.%-m.%Y", "%d/%m/%Y",  "%m/%d/%Y",
                               "%-d/%-m/%Y", "%-m/%-d/%Y", "%d-%m-%Y",  "%-d %B %Y",  "%d %B %Y",  "%-d %b %Y",
                               "%d %b %Y",   "%B %-d, %Y", "%B %d, %Y", "%b %-d, %Y", "%b %d, %Y", "%b. %-d, %Y"};

std::string written_as(const std::string& day, const std::string& form) {
  const std::optional<std::tm> date = text::to_date(day, "%Y-%m-%d");
  if (!date) return "";
  // Not every C library knows the forms without a leading zero.
  const std::string format = text::replace_all(text::replace_all(form, "%-d", std::to_string(date->tm_mday)), "%-m",
                                               std::to_string(date->tm_mon + 1));
  std::array<char, 80> written{};
  return {written.data(), std::strftime(written.data(), written.size(), format.c_str(), &*date)};
}

/// Gives `replace` each stretch of plain text, and each name, with whether it is a name.
std::string rewritten(std::string_view pattern, const std::function<std::string(std::string_view, bool)>& replace) {
  std::string result;
  while (!pattern.empty()) {
    const std::size_t start = std::min(pattern.find("${"), pattern.size());
    const std::size_t end = pattern.find('}', start);
    if (end == std::string_view::npos) return result + replace(pattern, false);
    result += replace(pattern.substr(0, start), false);
    result += replace(pattern.substr(start + 2, end - start - 2), true);
    pattern.remove_prefix(end + 1);
  }
  return result;
}

std::string placeholder(std::string_view name) { return fmt::format("${{{}}}", name); }

std::string with_name_for(std::string_view pattern, const std::string& value, const std::string& name,
                          core::Whole whole) {
  return rewritten(pattern, [&](std::string_view part, bool is_name) {
    if (is_name) return placeholder(part);
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = core::find_shown(part, value, copied, whole)) != std::string::npos;
         copied = at + value.size())
      result.append(part.substr(copied, at - copied)).append(placeholder(name));
    return result.append(part.substr(copied));
  });
}

bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

/// The size of the letters and digits at the start, with the marks between them, as in "1,250.00" or "INV-7".
std::size_t size_of_run(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() &&
         (is_alphanumeric(text[size]) || (size > 0 && size + 1 < text.size() && is_alphanumeric(text[size + 1]) &&
                                          text::contains(".,:/-", text.substr(size, 1)))))
    ++size;
  return size;
}

}  // namespace

void Parameters::add(Parameter parameter) {
  std::erase_if(all_, [&](const Parameter& each) { return each.name == parameter.name; });
  if (text::trim(parameter.value).empty() || text::contains(parameter.value, "${")) return;
  // The longest first, since one value may hold another.
  const auto place =
      std::ranges::find_if(all_, [&](const Parameter& each) { return each.value.size() < parameter.value.size(); });
  all_.insert(place, std::move(parameter));
}

Parameters Parameters::only_varying() const {
  Parameters varying = *this;
  std::erase_if(varying.all_, [](const Parameter& each) { return !each.varies; });
  return varying;
}

std::string Parameters::abstract(std::string_view text) const {
  std::string pattern(text);
  for (const auto& [name, value, varies, is_telling] : all_) {
    if (!is_telling) continue;
    // ${unique} may begin or end with a digit, and stand beside any other.
    pattern = name == "unique"
                  ? text::replace_all(pattern, value, placeholder(name))
                  : with_name_for(pattern, value, name,
                                  value.size() < distinctive_size ? core::Whole::words : core::Whole::numbers);
  }
  return pattern;
}

std::string Parameters::abstract_with_date(std::string_view text, const std::string& step, bool keeps_form) const {
  std::string pattern = abstract(text);
  if (today.empty() || text::contains(step, today.substr(0, 4))) return pattern;
  // On such a day, nothing shows which figure is the month.
  const bool is_order_unknown = keeps_form && today.substr(5, 2) == today.substr(8, 2);
  for (const std::string form : day_forms) {
    if (is_order_unknown && text::contains(form, "/%Y")) continue;
    const std::string name = keeps_form && form != day_forms.front() ? std::string(today_in_form) + form : "today";
    pattern = with_name_for(pattern, written_as(today, form), name, core::Whole::numbers);
  }
  return pattern;
}

std::optional<std::string> Parameters::value_of(std::string_view name) const {
  if (const auto own = std::ranges::find(all_, name, &Parameter::name); own != all_.end()) return own->value;
  if (name.starts_with(today_in_form)) return written_as(today, std::string(name.substr(today_in_form.size())));
  return name == "today" ? std::optional(today) : std::nullopt;
}

std::string Parameters::expand(std::string_view pattern) const {
  return rewritten(pattern, [&](std::string_view part, bool is_name) {
    return is_name ? value_of(part).value_or(placeholder(part)) : std::string(part);
  });
}

std::optional<std::string> Parameters::fit(std::string_view pattern, std::string_view text) const {
  const std::size_t start = pattern.find("${");
  const std::size_t end = pattern.find('}', start);
  if (end == std::string_view::npos) return pattern == text ? std::optional(std::string()) : std::nullopt;
  if (!text.starts_with(pattern.substr(0, start))) return std::nullopt;
  text.remove_prefix(start);
  const std::string_view name = pattern.substr(start + 2, end - start - 2);
  const std::string_view rest = pattern.substr(end + 1);

  if (name != "figure" && name != "any" && name != "value") {
    text::Strings values{value_of(name).value_or(placeholder(name))};
    for (std::size_t at = 1; name == "today" && at < day_forms.size(); ++at)
      values.push_back(written_as(today, day_forms.at(at)));
    for (const std::string& value : values) {
      if (auto found = text.starts_with(value) ? fit(rest, text.substr(value.size())) : std::nullopt) return found;
    }
    return std::nullopt;
  }
  // No hole reaches over the edge of a cell, or into another element's name.
  const std::size_t most =
      name == "figure" ? size_of_run(text) : std::min({text.size(), text.find(" | "), text.find(" \"")});
  const std::string_view next = rest.substr(0, rest.find("${"));
  for (std::size_t size = rest.empty() ? std::max<std::size_t>(text.size(), 1) : 1; size <= most; ++size) {
    if (!text.substr(size).starts_with(next) || (name == "figure" && !has_digit(text.substr(0, size)))) continue;
    if (auto found = fit(rest, text.substr(size))) return name == "value" ? std::string(text.substr(0, size)) : *found;
  }
  return std::nullopt;
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, text::is_digit); }

std::string with_open_figures(std::string_view pattern, const std::function<bool(const std::string&)>& is_kept) {
  return rewritten(pattern, [&](std::string_view part, bool is_name) {
    if (is_name) return placeholder(part);
    std::string result;
    while (!part.empty()) {
      const std::string run(part.substr(0, std::max<std::size_t>(size_of_run(part), 1)));
      result += has_digit(run) && !is_kept(run) ? placeholder("figure") : run;
      part.remove_prefix(run.size());
    }
    return result;
  });
}

std::string without_names(std::string_view pattern) {
  return rewritten(pattern, [](std::string_view part, bool is_name) { return std::string(is_name ? " " : part); });
}

bool has_words(std::string_view pattern) {
  constexpr std::size_t longest_sign = 3;  // In bytes, as "€" is.
  return std::ranges::any_of(text::words(without_names(pattern)), [](const std::string& word) {
    return word.size() > longest_sign || (word.size() > 1 && std::isalpha(static_cast<unsigned char>(word[0])) != 0);
  });
}

}  // namespace tiller::language
