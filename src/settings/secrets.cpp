#include "settings/secrets.hpp"

#include <algorithm>
#include <functional>

#include "io/charset.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "settings/credentials.hpp"
#include "settings/decoding.hpp"

namespace tiller {
namespace {

constexpr std::string_view variable_prefix = "TILLER_SECRET_";
constexpr std::string_view opening = "${secret.";
/// Of credentials that were only met. The oldest make room, and are still found by their names and shapes.
constexpr std::size_t most_learnt = 200;
constexpr std::size_t shortest_learnt = 8;
/// As in JSON, in an address, in a quotation.
constexpr int most_layers = 4;
/// A shorter secret in another case, or a shorter start of one, could be any word.
constexpr std::size_t shortest_in_any_case = 8;
constexpr std::size_t shortest_start = 6;
/// What is stored lasts, so there a word is masked by chance rather than a piece of a secret kept.
constexpr std::size_t shortest_stored_piece = 3;
/// What tiller puts where it shortens a text, and what other programs do, such as pytest in the middle of a value.
/// Pages write the second after ordinary words, so it counts only in what is stored.
constexpr std::string_view own_cut = "…";
constexpr std::string_view others_cut = "...";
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

/// Where the `secret` that starts at `at` ends, whole or cut short by the `cut`; nothing when something else stands
/// there.
std::optional<std::size_t> end_of(std::string_view secret, std::string_view text, std::size_t at,
                                  std::string_view cut) {
  const std::string_view rest = text.substr(at);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(secret, rest).in1 - secret.begin());
  if (same == secret.size()) return at + same;
  const std::string_view before = text.substr(0, at + same);
  const bool ends_long_text = (same == rest.size() || rest[same] == '"') && before.size() >= shortest_unmarked_cut &&
                              !text::contains(before.substr(before.size() - shortest_unmarked_cut), "\"");
  if (ends_long_text && same >= 2 * shortest_start) return at + same;
  // The cut may have fallen inside an escape, and the mark may begin as the secret's next character does.
  const std::size_t from = same - 2;
  const std::size_t mark = rest.substr(0, same + 15).find(cut, from);
  if (mark == std::string_view::npos || (mark > same && !text::contains("%\\&", rest.substr(same, 1))))
    return std::nullopt;
  return at + mark;
}

/// Where the rest of a `secret` that ends at `end` starts, if its beginning has been cut away.
std::optional<std::size_t> start_of_rest(std::string_view secret, std::string_view text, std::size_t end) {
  const std::string_view before = text.substr(0, end);
  const auto differing = std::mismatch(secret.rbegin(), secret.rend(), before.rbegin(), before.rend()).second;
  const auto start = static_cast<std::size_t>(before.rend() - differing);
  // The cut may have fallen inside an escape.
  const std::size_t from = start - std::min<std::size_t>(start, 12);
  const std::size_t mark = before.substr(from, start - from).rfind(others_cut);
  if (mark == std::string_view::npos) return std::nullopt;
  const std::size_t rest = from + mark + others_cut.size();
  return text::contains(before.substr(rest, start - rest), " ") ? std::nullopt : std::optional(rest);
}

/// Whether a secret could turn up inside a longer word or number by chance, as 123456 does in 91234567.
bool is_commonplace(std::string_view secret) {
  const bool is_number = std::ranges::all_of(secret, text::is_digit);
  const bool is_word =
      std::ranges::all_of(secret, [](char each) { return text::is_word_character(each) && !text::is_digit(each); });
  return secret.size() < (is_number || is_word ? 16 : shortest_in_any_case);
}

bool is_inside_a_longer_one(std::string_view text, std::size_t start, std::size_t end) {
  const auto joins = [&](std::size_t own, std::size_t next, std::size_t beyond) {
    if (next >= text.size() || !text::is_word_character(text[own])) return false;
    const bool is_alphanumeric = text::is_word_character(text[next]) && static_cast<unsigned char>(text[next]) < 0x80;
    return is_alphanumeric || (text::is_digit(text[own]) && text::contains(".,", text.substr(next, 1)) &&
                               beyond < text.size() && text::is_digit(text[beyond]));
  };
  return joins(start, start - 1, start - 2) || joins(end - 1, end, end + 1);
}

/// A text that is not ASCII, as forms send it from pages in the older encodings, and as a program shows its UTF-8
/// bytes.
text::Strings in_other_encodings(const std::string& value) {
  if (std::ranges::all_of(value, [](char each) { return static_cast<unsigned char>(each) < 0x80; })) return {};
  text::Strings all{io::to_utf8(value, "ISO-8859-1")};
  for (const char* encoding : {"CP1250", "CP1251", "CP1252", "CP1253", "CP1254", "CP1255", "CP1256", "CP1257", "CP874",
                               "ISO-8859-2", "ISO-8859-15", "KOI8-R", "CP932", "EUC-JP", "GBK", "BIG5", "CP949"}) {
    // A character that an encoding lacks is sent as a reference, which reads as that character.
    std::string& bytes = all.emplace_back();
    for (const std::string_view character : text::characters(value))
      bytes += io::convert_text(character, "UTF-8", encoding).value_or(std::string(character));
  }
  return all;
}

std::string placeholder(std::string_view name) { return fmt::format("{}{}}}", opening, name); }

bool is_distinctive(const std::string& password) {
  return password.size() >= 12 ||
         (password.size() >= 6 && password.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) != std::string::npos);
}

}  // namespace

Secrets::Secrets(const Variables& variables) {
  for (const auto& [variable, value] : variables) {
    if (!variable.starts_with(variable_prefix)) {
      if (is_confidential(variable) && value.size() >= shortest_learnt) hide(value, "", Audience::storage);
      continue;
    }
    const std::string name = variable.substr(variable_prefix.size());
    values_[name] = value;
    hide(value, placeholder(name), Audience::program);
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

std::vector<std::string> Secrets::typed_passwords() const {
  std::vector<std::string> unnamed(typed_.begin(), typed_.end());
  std::erase_if(unnamed, [&](const std::string& each) {
    return std::ranges::any_of(hidden_, [&](const Form& form) {
      return form.hidden_from == Audience::program &&
             (text::contains(form.text, each) || text::contains(each, form.text));
    });
  });
  return unnamed;
}

void Secrets::add_password(const std::string& password, Audience hidden_from) {
  if (hidden_from != Audience::program) typed_.insert(password);
  // The password "password" cannot be told from the word.
  if (is_distinctive(password) || (password.size() >= 3 && !is_credential_name(password)))
    hide(password, "***", is_distinctive(password) ? hidden_from : Audience::storage);
}

std::string Secrets::name_password(const std::string& name, const std::string& password) {
  values_[name] = password;
  add_password(password, Audience::reader);
  return placeholder(name);
}

void Secrets::add(const Form& form) {
  if (!form.text.empty() && std::ranges::find(hidden_, form) == hidden_.end()) hidden_.push_back(form);
}

void Secrets::hide(const std::string& value, const std::string& mask, Audience hidden_from) {
  add({value, mask, false, hidden_from});
  const auto add_layer = [&](const Decoded& layer) {
    const bool is_long = layer.text.size() >= shortest_in_any_case;
    add({std::string(text::trim(is_long ? layer.in_lower_case().text : layer.text)), mask, is_long, hidden_from});
  };
  for_each_layer(value, add_layer);
  for (const std::string& encoded : in_other_encodings(value)) for_each_layer(encoded, add_layer);
  // In another case, a backslash and its letter may read as an escape.
  if (text::contains(value, "\\") && value.size() >= shortest_in_any_case) {
    for_each_layer(text::lower(value), add_layer);
    for_each_layer(text::upper(value), add_layer);
  }
}

void Secrets::learn_from(const Secrets& other) {
  for (const Form& form : other.hidden_) add(form);
}

void Secrets::learn_from(std::string_view text, const io::Headers& headers) {
  const auto learn = [&](std::string_view value) {
    const std::string written(text::trim(value));
    if (written.size() < shortest_learnt || !is_distinctive(written) || text::contains(written, "***") ||
        std::ranges::count(hidden_, written, &Form::text) > 0)
      return;
    if (++learnt_ > most_learnt) {
      const auto oldest = std::ranges::find(hidden_, "", &Form::mask);
      if (oldest != hidden_.end()) hidden_.erase(oldest);
    }
    hide(written, "", Audience::storage);
  };
  for (const auto& [name, value] : headers) {
    // The last word, since a scheme such as "Bearer" is no secret.
    if (is_credential_name(name)) learn(value.substr(value.rfind(' ') + 1));
  }
  for_each_layer(text, [&](const Decoded& layer) {
    for (const CredentialSpan& span : find_credentials(layer.text)) {
      // A session or an "auth" object holds plain facts too, such as the user's name.
      const std::string_view value = std::string_view(layer.text).substr(span.start, span.end - span.start);
      const std::string name = text::lower(span.name);
      if (!name.empty() && ((name != "session" && name != "auth" && name != "credentials") ||
                            std::ranges::count_if(value, text::is_digit) > 2))
        learn(value);
    }
  });
}

std::map<std::size_t, Secrets::Span> Secrets::spans_in(const std::string& text, Audience audience) const {
  const bool is_stored = audience == Audience::storage;
  const std::size_t shortest = is_stored ? shortest_stored_piece : shortest_start;
  std::map<std::size_t, Span> spans;
  const auto note = [&](std::size_t start, Span span) {
    if (span.end > spans[start].end) spans[start] = std::move(span);
  };
  for_each_layer(text, [&](const Decoded& layer) {
    std::optional<Decoded> lowered;
    const bool has_others_cut = is_stored && text::contains(layer.text, others_cut);
    for (const Form& form : hidden_) {
      if (audience < form.hidden_from) continue;
      if (form.is_in_lower_case && !lowered) lowered = layer.in_lower_case();
      const Decoded& searched = form.is_in_lower_case && lowered ? *lowered : layer;
      const std::string_view start = std::string_view(form.text).substr(0, shortest);
      for (std::size_t at = searched.text.find(start); at != std::string::npos;) {
        auto end = end_of(form.text, searched.text, at, own_cut);
        if (!end && has_others_cut) end = end_of(form.text, searched.text, at, others_cut);
        if (end && is_commonplace(form.text) && is_inside_a_longer_one(searched.text, at, *end)) end.reset();
        if (end) note(searched.origins[at], {searched.origins[*end], form.mask});
        at = searched.text.find(start, end.value_or(at + 1));
      }
      if (!has_others_cut || form.text.size() <= shortest) continue;
      const std::string_view ending = std::string_view(form.text).substr(form.text.size() - shortest);
      for (std::size_t at = 0; (at = searched.text.find(ending, at)) != std::string::npos; ++at) {
        if (const auto rest = start_of_rest(form.text, searched.text, at + ending.size()))
          note(searched.origins[*rest], {searched.origins[at + ending.size()], form.mask});
      }
    }
    for (const CredentialSpan& span : is_stored ? find_credentials(layer.text) : std::vector<CredentialSpan>())
      note(layer.origins[span.start], {layer.origins[span.end], "", span.name});
  });
  // A mask stands for itself, so that redacting twice is the same as redacting once.
  for (std::size_t at = 0; !spans.empty() && (at = text.find(opening, at)) != std::string::npos; ++at) {
    const std::string mask = text.substr(at, text.find('}', at) + 1 - at);
    if (std::ranges::count(hidden_, mask, &Form::mask) > 0) note(at, {at + mask.size(), mask});
  }
  for (auto span = spans.begin(); span != spans.end(); ++span) {
    for (auto next = std::next(span); next != spans.end() && next->first < span->second.end; next = spans.erase(next))
      span->second.end = std::max(span->second.end, next->second.end);
  }
  return spans;
}

std::string Secrets::redact(std::string text, Audience audience) const {
  if (is_empty() || text.empty()) return text;
  std::string result;
  std::size_t done = 0;
  for (const auto& [start, span] : spans_in(text, audience)) {
    result.append(text, done, start - done).append(span.mask);
    done = span.end;
  }
  return result.append(text, done);
}

std::string Secrets::mask(const std::string& text, const Replacer& replace) const {
  std::string result;
  std::size_t done = 0;
  for (const auto& [start, span] : spans_in(text, Audience::storage)) {
    const std::string value = text.substr(start, span.end - start);
    result.append(text, done, start - done);
    result += span.mask.starts_with(opening) ? span.mask : value == "***" ? value : replace(value, span.name);
    done = span.end;
  }
  return result.append(text, done);
}

std::string Secrets::mask(const std::string& text) const {
  return mask(text, [](const std::string& /*value*/, const std::string& /*name*/) { return "***"; });
}

std::string Secrets::mask_header(const std::string& name, const std::string& value) const {
  const std::string header = text::lower(name);
  if (header == "cookie" || header == "set-cookie") {
    text::Strings lines = text::split(value, '\n');
    for (std::string& line : lines) {
      text::Strings parts = text::split(line, ';');
      // After a cookie that is being set come its attributes.
      for (std::size_t at = 0; at < (header == "cookie" ? parts.size() : std::min<std::size_t>(parts.size(), 1)); ++at)
        parts[at] = parts[at].substr(0, parts[at].find('=') + 1) + "***";
      line = text::join(parts, ";");
    }
    return text::join(lines, "\n");
  }
  if (header.starts_with("access-control-") || header == "www-authenticate" || !is_credential_name(name))
    return mask(value);
  const std::size_t start = header.ends_with("authorization") ? value.find(' ') + 1 : 0;
  const std::string credential = value.substr(start);
  // What a script sends when it has none.
  return credential.empty() || credential == "undefined" || credential == "null" ? value
                                                                                 : value.substr(0, start) + "***";
}

bool Secrets::holds_credential(const Json& value) const {
  if (value.is_string()) return mask(value.get<std::string>()) != value.get<std::string>();
  return value.is_structured() &&
         std::any_of(value.begin(), value.end(), [&](const Json& part) { return holds_credential(part); });
}

std::vector<std::string> Secrets::found_in(const std::string& text, Audience audience) const {
  std::vector<std::string> found;
  for (const auto& [start, span] : spans_in(text, audience)) found.push_back(text.substr(start, span.end - start));
  return found;
}

void Secrets::redact_all(Json& value, Audience audience) const {
  if (value.is_string()) value = redact(value.get<std::string>(), audience);
  if (!value.is_structured()) return;
  for (Json& item : value) redact_all(item, audience);
  if (!value.is_object()) return;
  const auto names_one = [&](const auto& member) { return redact(member.key(), audience) != member.key(); };
  const auto members = value.items();
  if (std::none_of(members.begin(), members.end(), names_one)) return;
  Json masked = Json::object();
  for (const auto& [key, item] : members) masked[redact(key, audience)] = std::move(item);
  value = std::move(masked);
}

}  // namespace tiller
