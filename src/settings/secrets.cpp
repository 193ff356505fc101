#include "settings/secrets.hpp"

#include <algorithm>
#include <functional>

#include "io/error.hpp"
#include "io/text.hpp"
#include "settings/decoding.hpp"

namespace tiller {
namespace {

constexpr std::string_view variable_prefix = "TILLER_SECRET_";
constexpr std::string_view opening = "${secret.";
constexpr std::size_t most_passwords = 500;
/// As in JSON, in an address, in a quotation.
constexpr int most_layers = 4;
/// A shorter secret in another case, or a shorter start of one, could be any word.
constexpr std::size_t shortest_in_any_case = 8;
constexpr std::size_t shortest_start = 6;
/// The page's runtime cuts names and contexts with no mark, and none shorter than this.
constexpr std::size_t shortest_unmarked_cut = 40;

/// The text as it is, and with each further layer of escapes undone.
void for_each_layer(std::string_view text, const std::function<void(const Decoded&)>& visit) {
  Decoded layer(text);
  for (int count = 0; count <= most_layers; ++count) {
    visit(layer);
    Decoded next = layer.unescaped();
    if (next.text == layer.text) return;
    layer = std::move(next);
  }
}

/// Where the `secret` that starts at `at` ends, whole or cut short; nothing when something else stands there.
std::optional<std::size_t> end_of(std::string_view secret, std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(secret, rest).in1 - secret.begin());
  if (same == secret.size()) return at + same;
  const std::string_view before = text.substr(0, at + same);
  const bool ends_long_text = (same == rest.size() || rest[same] == '"') && before.size() >= shortest_unmarked_cut &&
                              !text::contains(before.substr(before.size() - shortest_unmarked_cut), "\"");
  if (ends_long_text && same >= 2 * shortest_start) return at + same;
  // The cut may have fallen inside an escape, and the mark may begin as the secret's next character does.
  const std::size_t from = same - 2;
  const std::size_t mark = rest.substr(0, same + 15).find("…", from);
  if (mark == std::string_view::npos || (mark > same && !text::contains("%\\&", rest.substr(same, 1))))
    return std::nullopt;
  return at + mark;
}

struct Span {
  std::size_t end = 0;
  std::string_view mask;
};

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

void Secrets::add(const Form& form) {
  if (!form.text.empty() && std::ranges::find(hidden_, form) == hidden_.end()) hidden_.push_back(form);
}

void Secrets::hide(const std::string& value, const std::string& mask) {
  add({value, mask});
  const auto add_layer = [&](const Decoded& layer) {
    const bool is_long = layer.text.size() >= shortest_in_any_case;
    add({std::string(text::trim(is_long ? layer.in_lower_case().text : layer.text)), mask, is_long});
  };
  for_each_layer(value, add_layer);
  // In another case, a backslash and its letter may read as an escape.
  if (text::contains(value, "\\") && value.size() >= shortest_in_any_case) {
    for_each_layer(text::lower(value), add_layer);
    for_each_layer(text::upper(value), add_layer);
  }
}

void Secrets::learn_from(const Secrets& other) {
  for (const Form& form : other.hidden_) add(form);
}

std::string Secrets::redact(std::string text) const {
  if (hidden_.empty() || text.empty()) return text;
  std::map<std::size_t, Span> spans;  // By their starts.
  const auto note = [&](std::size_t start, Span span) {
    if (span.end > spans[start].end) spans[start] = span;
  };
  for_each_layer(text, [&](const Decoded& layer) {
    const Decoded lowered = layer.in_lower_case();
    for (const Form& form : hidden_) {
      const Decoded& searched = form.is_in_lower_case ? lowered : layer;
      const std::string_view start = std::string_view(form.text).substr(0, shortest_start);
      for (std::size_t at = searched.text.find(start); at != std::string::npos;) {
        const auto end = end_of(form.text, searched.text, at);
        if (end) note(searched.origins[at], {searched.origins[*end], form.mask});
        at = searched.text.find(start, end.value_or(at + 1));
      }
    }
  });
  if (spans.empty()) return text;
  // A mask stands for itself, so that redacting twice is the same as redacting once.
  for (const Form& form : hidden_) {
    for (std::size_t at = 0; form.mask.starts_with(opening) && (at = text.find(form.mask, at)) != std::string::npos;
         ++at)
      note(at, {at + form.mask.size(), form.mask});
  }
  std::string result;
  std::size_t done = 0;
  for (const auto& [start, span] : spans) {
    if (start >= done) result.append(text, done, start - done).append(span.mask);
    done = std::max(done, span.end);
  }
  return result.append(text, done);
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
  if (!value.is_object()) return;
  const auto names_one = [&](const auto& member) { return redact(member.key()) != member.key(); };
  const auto members = value.items();
  if (std::none_of(members.begin(), members.end(), names_one)) return;
  Json masked = Json::object();
  for (const auto& [key, item] : members) masked[redact(key)] = std::move(item);
  value = std::move(masked);
}

}  // namespace tiller
