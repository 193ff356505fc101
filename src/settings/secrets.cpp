#include "settings/secrets.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller {
namespace {

constexpr std::string_view variable_prefix = "TILLER_SECRET_";
constexpr std::string_view opening = "${secret.";
constexpr std::size_t most_passwords = 500;

std::string placeholder(std::string_view name) { return fmt::format("{}{}}}", opening, name); }

bool is_distinctive(const std::string& password) {
  return password.size() >= 12 ||
         (password.size() >= 6 && password.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) != std::string::npos);
}

}  // namespace

Secrets::Secrets(const Variables& variables) {
  for (const auto& [variable, value] : variables) {
    if (!variable.starts_with(variable_prefix)) continue;
    const std::string name = variable.substr(variable_prefix.size());
    values_[name] = value;
    hide(value, placeholder(name));
  }
}

std::vector<std::string> Secrets::named_in(std::string_view text) {
  std::vector<std::string> names;
  for (std::size_t start = 0; (start = text.find(opening)) != std::string_view::npos;) {
    text.remove_prefix(start + opening.size());
    if (const std::size_t end = text.find('}'); end != std::string_view::npos) names.emplace_back(text.substr(0, end));
  }
  return names;
}

std::string Secrets::expand(std::string_view text) const {
  std::string result;
  for (const auto& name : named_in(text)) {
    const auto found = values_.find(name);
    if (found == values_.end())
      throw Error(Code::invalid, "{} needs the variable {}{}", placeholder(name), variable_prefix, name);
    const std::size_t start = text.find(placeholder(name));
    if (start == std::string_view::npos) continue;
    result.append(text.substr(0, start)).append(found->second);
    text.remove_prefix(start + placeholder(name).size());
  }
  return result.append(text);
}

std::vector<std::string> Secrets::values() const {
  std::vector<std::string> all;
  for (const auto& [name, value] : values_) {
    if (!value.empty()) all.push_back(value);
  }
  return all;
}

void Secrets::add_password(const std::string& password) {
  if (is_distinctive(password) && hidden_.size() < most_passwords) hide(password, "***");
}

std::string Secrets::name_password(const std::string& name, const std::string& password) {
  values_[name] = password;
  add_password(password);
  return placeholder(name);
}

void Secrets::hide(const std::string& value, const std::string& mask) {
  const std::string quoted = io::to_text(value);
  const std::string encoded = io::percent_encode(value);
  const std::string as_form =
      text::replace_all(text::replace_all(text::replace_all(encoded, "%20", "+"), "%2A", "*"), "~", "%7E");
  std::string as_component = encoded;
  for (const auto* kept : {"!", "*", "'", "(", ")"})
    as_component = text::replace_all(as_component, io::percent_encode(kept), kept);
  for (const auto& form : {value, text::squeeze(value), quoted.substr(1, quoted.size() - 2), encoded, as_form,
                           as_component, text::replace_all(value, " ", "%20")}) {
    if (!form.empty() && std::ranges::find(hidden_, form, &std::pair<std::string, std::string>::first) == hidden_.end())
      hidden_.emplace_back(form, mask);
  }
  std::ranges::stable_sort(hidden_, std::greater(), [](const auto& entry) { return entry.first.size(); });
}

void Secrets::learn_from(const Secrets& other) {
  for (const auto& entry : other.hidden_) {
    if (std::ranges::find(hidden_, entry) == hidden_.end()) hidden_.push_back(entry);
  }
  std::ranges::stable_sort(hidden_, std::greater(), [](const auto& entry) { return entry.first.size(); });
}

std::string Secrets::redact(std::string text) const {
  if (std::ranges::none_of(hidden_, [&](const auto& entry) { return text::contains(text, entry.first); })) return text;
  // One pass that steps over masks, so that redacting twice is the same as redacting once.
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const auto mask = std::ranges::find_if(hidden_, [&](const auto& entry) {
      return entry.second.starts_with(opening) && rest.starts_with(entry.second);
    });
    const auto found = mask != hidden_.end() ? mask : std::ranges::find_if(hidden_, [&](const auto& entry) {
      return rest.starts_with(entry.first);
    });
    result += found == hidden_.end() ? rest.substr(0, 1) : found->second;
    rest.remove_prefix(found == hidden_.end() ? 1 : (found == mask ? found->second : found->first).size());
  }
  return result;
}

std::string mask_credentials(std::string text) {
  for (const std::string_view word : {"password", "passwd", "token", "secret", "apikey", "api_key", "authorization"}) {
    std::string lowered = text::lower(text);
    for (std::size_t at = lowered.find(word); at != std::string::npos; at = lowered.find(word, at + 1)) {
      const std::size_t name_end = lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-", at);
      if (name_end == std::string::npos) break;
      std::size_t start = name_end + 1;
      std::size_t end = start;
      if (text[name_end] == '=') {
        end = std::min(text.find_first_of("& \"\n", start), text.size());
      } else if (text[name_end] == '"') {
        start = text.find_first_not_of(" :", start);
        if (start == std::string::npos || text[start] != '"' ||
            !text::contains(text.substr(name_end, start - name_end), ":"))
          continue;
        for (end = ++start; end < text.size() && text[end] != '"';) end += text[end] == '\\' ? 2U : 1U;
      }
      if (end == start || text.compare(start, opening.size(), opening) == 0) continue;
      text.replace(start, end - start, "***");
      lowered.replace(start, end - start, "***");
    }
  }
  return text;
}

void Secrets::redact_all(Json& value) const {
  if (value.is_string()) value = redact(value.get<std::string>());
  if (!value.is_structured()) return;
  for (Json& item : value) redact_all(item);
}

}  // namespace tiller
