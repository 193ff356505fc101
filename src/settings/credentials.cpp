#include "settings/credentials.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"

namespace tiller {
namespace {

using Spans = std::vector<CredentialSpan>;
constexpr std::size_t none = std::string_view::npos;

/// Random pieces of a key are at least this long. Ids in hexadecimal, such as MongoDB's, are shorter than keys in it.
constexpr std::size_t shortest_random_piece = 24;
constexpr std::size_t shortest_hex_key = 32;
constexpr std::size_t shortest_prefixed_key = 16;
/// How issuers mark their keys: OpenAI and Anthropic, Stripe, GitHub, GitLab, Slack, AWS, Google, npm, Hugging Face.
constexpr auto key_prefixes =
    std::to_array<std::string_view>({"sk-", "sk_", "rk_", "whsec_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-",
                                     "xoxb-", "xoxp-", "AKIA", "ASIA", "AIza", "npm_", "hf_"});

bool is_letter(char each) { return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z'); }
bool is_of_token(char each) { return is_letter(each) || text::is_digit(each) || each == '_' || each == '-'; }

std::size_t end_of(std::string_view text, std::size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

std::size_t first_of(std::string_view text, std::string_view marks, std::size_t from) {
  return std::min(text.find_first_of(marks, from), text.size());
}

std::size_t after_spaces(std::string_view text, std::size_t at) { return end_of(text, at, text::is_space); }

/// Of a quotation that opens at `at`.
std::size_t closing_quote(std::string_view text, std::size_t at) {
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != text[at]) end += text[end] == '\\' ? 2U : 1U;
  return std::min(end, text.size());
}

bool looks_random(std::string_view token) {
  const auto has_prefix = [&](std::string_view prefix) { return token.starts_with(prefix); };
  if (token.size() >= shortest_prefixed_key && std::ranges::any_of(key_prefixes, has_prefix) &&
      std::ranges::any_of(token, text::is_digit))
    return true;
  for (std::size_t at = 0; at < token.size();) {
    const std::string_view piece = token.substr(at, first_of(token, "-_", at) - at);
    const bool is_hex = piece.find_first_not_of("0123456789abcdefABCDEF") == none;
    if (piece.size() >= (is_hex ? shortest_hex_key : shortest_random_piece) &&
        std::ranges::count_if(piece, text::is_digit) >= 3 && std::ranges::count_if(piece, is_letter) >= 3)
      return true;
    at += piece.size() + 1;
  }
  return false;
}

/// Every string and number inside the JSON value that starts at `at`, apart from the names of members.
void add_json_values(std::string_view text, std::size_t at, const std::string& name, Spans& spans) {
  int depth = 0;
  do {
    const char mark = text[at];
    std::size_t next = at + 1;
    if (mark == '"' || mark == '\'') {
      next = closing_quote(text, at) + 1;
      if (depth == 0 || !text.substr(std::min(after_spaces(text, next), text.size())).starts_with(':'))
        spans.push_back({at + 1, next - 1, name});
    } else if (text::is_digit(mark)) {
      spans.push_back({at, next = end_of(text, at, text::is_digit), name});
    }
    depth += mark == '{' || mark == '[' ? 1 : mark == '}' || mark == ']' ? -1 : 0;
    at = next;
  } while (depth > 0 && at < text.size());
}

/// What is given for the name that ends at `at`.
void add_value(std::string_view text, std::size_t at, const std::string& name, Spans& spans) {
  const auto rest = [&] { return text.substr(std::min(at, text.size())); };
  if (rest().starts_with(']')) ++at;
  const bool is_quoted = rest().starts_with('"') || rest().starts_with('\'');
  if (is_quoted) ++at;
  if (is_quoted && rest().starts_with("\r\n\r\n"))
    return spans.push_back({at + 4, first_of(text, "\r\n", at + 4), name});
  // A pair such as {"name": "password", "value": "…"}.
  if (is_quoted && rest().starts_with(',') && text.substr(after_spaces(text, at + 1)).starts_with("\"value\""))
    return add_value(text, after_spaces(text, at + 1) + 6, name, spans);
  if (!is_quoted && rest().starts_with('>')) {  // An element of XML, which the next tag closes.
    const std::size_t end = first_of(text, "<", at);
    if (text.substr(end).starts_with("</") && text.substr(end, first_of(text, ">", end) - end).ends_with(name))
      spans.push_back({at + 1, end, name});
    return;
  }
  // An attribute of markup, or a field of a snapshot.
  for (const std::string_view lead : {" value=\"", " content=\""}) {
    if (is_quoted && rest().starts_with(lead))
      return spans.push_back({at + lead.size(), closing_quote(text, at + lead.size() - 1), name});
  }
  if (is_quoted) at = after_spaces(text, at);
  if (!rest().starts_with('=') && !rest().starts_with(':')) return;
  const bool is_parameter = rest().starts_with('=');
  at = is_parameter ? at + 1 : after_spaces(text, at + 1);
  if (rest().empty() || rest().starts_with("${")) return;
  if (text::contains("\"'", rest().substr(0, 1)) || (is_quoted && !is_parameter))
    return add_json_values(text, at, name, spans);
  if (is_parameter) return spans.push_back({at, first_of(text, "&; \t\r\n\"'<#", at), name});
  // After a colon, prose has words ("Password: required") where a header or a log has a value.
  const std::string lowered = text::lower(name);
  const bool is_header = lowered.ends_with("authorization") || lowered.ends_with("cookie");
  const std::size_t end = first_of(text, is_header ? "\r\n\"" : " \t\r\n\",", at);
  const std::string_view value = text.substr(at, end - at);
  if (is_header || (text::contains(name, "-") && !value.empty()) || std::ranges::any_of(value, text::is_digit))
    spans.push_back({at, end, name});
}

/// The "code" of an address that also has a "state" is OAuth's.
bool is_authorization_code(std::string_view text, std::size_t at) {
  const std::size_t start = text.find_last_of(" \t\r\n\"'?", at) + 1;
  const std::string_view query = text.substr(start, first_of(text, " \t\r\n\"'", at) - start);
  return text.substr(at).starts_with("code=") && (query.starts_with("state=") || text::contains(query, "&state="));
}

/// The password in "scheme://user:password@host", where `at` is after the slashes.
void add_password_of_address(std::string_view text, std::size_t at, Spans& spans) {
  const std::string_view authority = text.substr(at, first_of(text, "/?# \t\r\n\"<", at) - at);
  const std::size_t end = authority.rfind('@');
  if (end != none && authority.find(':') < end) spans.push_back({at + authority.find(':') + 1, at + end, "password"});
}

}  // namespace

bool is_credential_name(std::string_view name) {
  std::string spaced;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool starts_word = at > 0 && name[at] >= 'A' && name[at] <= 'Z' && name[at - 1] >= 'a' && name[at - 1] <= 'z';
    if (starts_word) spaced += ' ';
    spaced += is_letter(name[at]) ? name[at] : ' ';
  }
  const text::Strings words = text::words(spaced);
  if (words.empty()) return false;
  const std::string whole = text::join(words, "");
  const auto has = [&](std::string_view part) { return text::contains(whole, part); };
  const auto ends_in = [&](std::string_view part) { return whole.ends_with(part); };
  return std::ranges::any_of(std::array{"password", "passwd", "passphrase", "recoverycode", "backupcode"}, has) ||
         std::ranges::any_of(std::array{"token", "secret", "secrets", "apikey", "accesskey", "privatekey", "secretkey",
                                        "authkey", "subscriptionkey", "authorization", "credential", "credentials",
                                        "sessid", "sessionid", "passcode", "signature"},
                             ends_in) ||
         text::contains(" pwd pw pass psw jwt auth cookie sid session otp totp pin cvv cvc sig csrf xsrf ",
                        " " + words.back() + " ") ||
         whole == "tokens";
}

std::vector<CredentialSpan> find_credentials(std::string_view text) {
  Spans spans;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = std::max(end_of(text, at, is_of_token), at + 1);
    const std::string_view token = text.substr(at, end - at);
    const std::string_view rest = text.substr(end);
    if (token == "base64" && rest.starts_with(',')) {  // A picture or a font.
      end = first_of(text, " \t\r\n\"')", end);
    } else if (token.starts_with("eyJ") && rest.starts_with('.')) {  // A JSON Web Token.
      end = end_of(text, at, [](char each) { return is_of_token(each) || each == '.'; });
      spans.push_back({at, end});
    } else if (token == "-----BEGIN" && text::contains(rest.substr(0, 30), "PRIVATE KEY")) {
      spans.push_back({at, end = std::min(text.find("-----END", at), text.size())});
    } else if (token == "Bearer" && rest.starts_with(' ')) {
      const std::size_t last = first_of(text, " \t\r\n\"'<,", end + 1);
      if (last - end > 8) spans.push_back({end + 1, last, "token"});
    } else if (rest.starts_with("://")) {
      add_password_of_address(text, end + 3, spans);
    } else if (looks_random(token)) {
      // A file's name often has a hash of its content.
      if (!(rest.size() > 1 && rest[0] == '.' && is_letter(rest[1]))) spans.push_back({at, end});
    } else if (!rest.empty() && text::contains("=:\"']>", rest.substr(0, 1)) &&
               (is_credential_name(token) || (token == "code" && is_authorization_code(text, at)))) {
      add_value(text, end, std::string(token), spans);
    }
    at = end;
  }
  std::erase_if(spans, [&](const CredentialSpan& span) {
    return span.start >= span.end || text::contains(text.substr(span.start, span.end - span.start), "${");
  });
  return spans;
}

}  // namespace tiller
