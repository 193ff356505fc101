// Reads a program's selector into a locator's steps.
#include <algorithm>
#include <array>

#include "core/locator.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// The first `mark` from `from` on that is outside quotations and brackets.
std::size_t find_bare(std::string_view text, std::string_view mark, std::size_t from = 0) {
  char quote = 0;
  int depth = 0;
  for (std::size_t at = from; at < text.size(); ++at) {
    const char each = text[at];
    if (quote == 0 && depth == 0 && text.substr(at).starts_with(mark)) return at;
    if (each == '\\') {
      ++at;
    } else if (quote != 0) {
      if (each == quote) quote = 0;
    } else if (each == '"' || each == '\'') {
      // An apostrophe, as in text=Don't, opens nothing.
      if (text.find(each, at + 1) != none) quote = each;
    } else {
      depth += each == '(' || each == '[' ? 1 : each == ')' || each == ']' ? -1 : 0;
    }
  }
  return none;
}

bool is_quoted(std::string_view text) {
  return text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
}

std::string unquoted(std::string_view text) {
  if (!is_quoted(text)) return std::string(text);
  std::string plain;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) plain += text[text[at] == '\\' ? ++at : at];
  return plain;
}

Query query_of(Strategy by, std::string value, bool is_exact = false) {
  if (text::trim(value).empty()) throw Error(Code::invalid, "a locator's text cannot be empty");
  return {.by = by, .value = std::move(value), .matching = is_exact ? Matching::exact : Matching::strict};
}

Query text_query(std::string_view written) {
  const std::size_t end = written.rfind('/');
  if (!written.starts_with('/') || end == 0 || written.find_first_not_of("imsu", end + 1) != none)
    return query_of(Strategy::text, unquoted(written), is_quoted(written));
  Query query = query_of(Strategy::text, std::string(written.substr(1, end - 1)));
  query.flags = written.substr(end + 1);
  return query;
}

Locator innermost_with(const std::string& words, bool is_exact) {
  const std::string regex = text::as_regex(text::squeeze(words));
  Query query =
      query_of(Strategy::text, is_exact ? "^" + regex + "$" : R"((?<![\p{L}\p{N}]))" + regex + R"((?![\p{L}\p{N}]))");
  query.flags = is_exact ? "u" : "iu";
  return Locator::of(query);
}

/// A pseudo-class that CSS lacks becomes a step of its own, between what stands before and after it.
Locator then_css(Locator locator, std::string_view css) {
  constexpr auto extras = std::to_array<std::string_view>({":has-text(", ":text(", ":text-is(", ":visible"});
  const std::string_view extra = *std::ranges::min_element(extras, {}, [&](auto each) { return find_bare(css, each); });
  const std::size_t start = find_bare(css, extra);
  if (start == none) return locator.then(query_of(Strategy::css, std::string(css)));
  if (const std::size_t comma = find_bare(css, ","); comma != none)
    return then_css(locator, text::trim(css.substr(0, comma)))
        .combined(then_css(locator, text::trim(css.substr(comma + 1))), true);
  const std::size_t inside = start + extra.size();
  const std::size_t end = extra.ends_with('(') ? find_bare(css, ")", inside) : inside - 1;
  if (end == none) throw Error(Code::invalid, "the selector {} lacks a bracket", css);
  const bool lacks_subject = start == 0 || text::contains(" >+~", css.substr(start - 1, 1));
  locator = locator.then(query_of(Strategy::css, std::string(css.substr(0, start)) + (lacks_subject ? "*" : "")));
  for (std::string_view rest = css.substr(start); !rest.empty();) {
    const auto* const found = std::ranges::find_if(extras, [&](auto each) { return rest.starts_with(each); });
    if (found == extras.end()) {
      if (text::is_space(rest.front()) || text::contains(">+~", rest.substr(0, 1)))
        return then_css(locator, text::trim(rest));
      return then_css(locator.then(Locator::Combined{then_css({}, rest.substr(0, find_bare(rest, " "))), false}),
                      find_bare(rest, " ") == none ? ":scope" : text::trim(rest.substr(find_bare(rest, " "))));
    }
    const std::size_t last = found->ends_with('(') ? find_bare(rest, ")", found->size()) : found->size() - 1;
    if (last == none) throw Error(Code::invalid, "the selector {} lacks a bracket", css);
    const std::string words =
        last < found->size() ? "" : unquoted(text::trim(rest.substr(found->size(), last - found->size())));
    if (*found == ":visible") {
      locator = locator.then(Locator::HasProperty{"visible", "true"});
    } else if (*found == ":has-text(") {
      locator = locator.then(Locator::HasText{query_of(Strategy::text, words).value});
    } else {
      const bool is_exact = *found == ":text-is(";
      const Locator holders = Locator::of(query_of(Strategy::text, words, is_exact));
      // A text stands for the control around it, but a selector may name the very element that holds it.
      const Locator wider = holders.then(Locator::Combined{innermost_with(words, is_exact), true});
      locator = locator.then(Locator::Combined{lacks_subject ? holders : wider, false});
    }
    rest.remove_prefix(last + 1);
  }
  return locator;
}

Locator then_part(const Locator& locator, std::string_view part) {
  if (part.starts_with('/') || part.starts_with('(') || part.starts_with(".."))
    return locator.then(query_of(Strategy::xpath, std::string(part)));
  if (is_quoted(part)) return locator.then(text_query(part));
  const std::size_t equals = find_bare(part, "=");
  const std::string_view engine = equals == none ? "css" : text::trim(part.substr(0, equals));
  const std::string_view value = equals == none ? part : text::trim(part.substr(equals + 1));
  if (engine == "css") return then_css(locator, value);
  if (engine == "text") return locator.then(text_query(value));
  if (engine == "xpath") return locator.then(query_of(Strategy::xpath, std::string(value)));
  if (engine == "id" || engine.starts_with("data-test"))
    return locator.then(query_of(engine == "id" ? Strategy::id : Strategy::testid, unquoted(value)));
  const auto index = text::to_number(value);
  if (engine == "nth" && index && std::abs(*index) < 1e9 && !locator.steps.empty())
    return locator.then(Locator::Nth{static_cast<int>(*index)});
  if (engine == "visible" && (value == "true" || value == "false") && !locator.steps.empty())
    return (value == "true" ? locator : locator.with_hidden())
        .then(Locator::HasProperty{"visible", std::string(value)});
  throw Error(Code::invalid,
              "{} is not a selector; before an = there may be css, xpath, text, id, data-testid, nth or visible", part);
}

}  // namespace

Locator Locator::then_selector(std::string_view selector) const {
  const std::size_t end = find_bare(selector, ">>");
  const Locator longer = then_part(*this, text::trim(selector.substr(0, end)));
  return end == none ? longer : longer.then_selector(selector.substr(end + 2));
}

}  // namespace tiller::core
