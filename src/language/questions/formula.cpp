#include "language/questions/formula.hpp"

#include <algorithm>
#include <cctype>

#include "core/ordering.hpp"
#include "io/error.hpp"
#include "language/grammar/sentences.hpp"
#include "language/questions/formula_values.hpp"

namespace tiller::language {
namespace {

constexpr int deepest = 60;

/// From the loosest to the tightest; of two that begin alike, the longer first.
constexpr std::array<std::string_view, 5> signs_by_level{"or", "and", "== != <= >= < >", "+ -", "* /"};
constexpr std::size_t comparing = 2;

bool is_name_character(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

bool comes_from_page(const Term& term) {
  return term.items.empty() ? term.is_from_page : std::ranges::all_of(term.items, comes_from_page);
}

/// Works a formula out as it reads it.
class Interpreter {
 public:
  Interpreter(std::string_view formula, const PageReader& page, const Tampering& tamper)
      : formula_(formula), page_(page), tamper_(tamper) {}

  Worked run() {
    const Term result = expression();
    if (!at_end()) refuse("an operator");
    if (!comes_from_page(result)) throw Error(Code::invalid, "its result does not come from the page");
    worked_.value = result.to_json();
    rewrite(formula_.size(), "", "");
    if (is_nameable_) worked_.stored = text::trim(stored_);
    return worked_;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Error(Code::invalid, "it needs {} at `{}`", wanted, text::shorten(formula_.substr(at_), 30));
  }

  /// Gives each form of the formula its own text for what has been read since `start`.
  void rewrite(std::size_t start, const std::string& shown, const std::string& stored) {
    const std::string_view between = formula_.substr(copied_, start - copied_);
    worked_.shown.append(between).append(shown);
    stored_.append(between).append(stored);
    copied_ = at_;
  }

  bool at_end() {
    while (at_ < formula_.size() && text::is_space(formula_[at_])) ++at_;
    return at_ == formula_.size();
  }

  bool take(std::string_view sign) {
    if (at_end() || !formula_.substr(at_).starts_with(sign)) return false;
    const std::size_t end = at_ + sign.size();
    if (is_name_character(sign[0]) && end < formula_.size() && is_name_character(formula_[end])) return false;
    at_ = end;
    return true;
  }

  void require(std::string_view sign) {
    if (!take(sign)) refuse(sign);
  }

  std::string_view take_word() {
    const std::size_t start = at_end() ? formula_.size() : at_;
    while (at_ < formula_.size() && (is_name_character(formula_[at_]) || formula_[at_] == '.')) ++at_;
    return formula_.substr(start, at_ - start);
  }

  std::size_t whole_number() {
    const double number = text::to_number(take_word()).value_or(-1);
    if (!(number >= 0 && number < 1e9)) refuse("the number of a line or a cell");
    return static_cast<std::size_t>(number);
  }

  bool at_quotation() { return !at_end() && (formula_[at_] == '"' || formula_[at_] == '\''); }

  std::string quotation() {
    if (!at_quotation()) refuse("a quotation");
    const char mark = formula_[at_++];
    std::string text;
    for (; at_ < formula_.size() && formula_[at_] != mark; ++at_) {
      if (formula_[at_] == '\\' && at_ + 1 < formula_.size()) ++at_;
      text += formula_[at_];
    }
    require({&mark, 1});
    return text;
  }

  Term expression(std::size_t level = 0) {
    if (level == signs_by_level.size()) return operand();
    if (level == comparing && take("not")) return calculator_.call("not", {nested(level)});
    const text::Strings signs = text::split(signs_by_level.at(level), ' ');
    for (Term left = expression(level + 1);;) {
      const auto sign = std::ranges::find_if(signs, [&](const std::string& each) { return take(each); });
      if (sign == signs.end()) return left;
      left = calculator_.apply(*sign, left, expression(level + 1));
    }
  }

  Term nested(std::size_t level = 0) {
    if (++depth_ > deepest) refuse("less nesting");
    Term term = expression(level);
    --depth_;
    return term;
  }

  Terms terms_until(std::string_view end) {
    Terms terms;
    while (!take(end)) {
      if (!terms.empty()) require(",");
      terms.push_back(nested());
    }
    return terms;
  }

  Term operand() {
    if (take("-")) return calculator_.call("-", {nested(signs_by_level.size())});
    Term term = primary();
    while (take("[")) {
      term = calculator_.call("[]", {term, nested()});
      require("]");
    }
    return term;
  }

  Term primary() {
    if (take("(")) {
      Term term = nested();
      require(")");
      return term;
    }
    if (take("[")) {
      Term list{.kind = Term::Kind::list, .items = terms_until("]")};
      list.is_from_page = std::ranges::any_of(list.items, &Term::is_from_page);
      return list;
    }
    const bool is_text = at_quotation();
    const std::size_t start = at_;
    if (is_text) return literal(start, quotation());
    const std::string_view word = take_word();
    if (word == "true" || word == "false") return {.number = word == "true" ? 1.0 : 0.0};
    if (const auto number = text::to_number(word)) return literal(start, std::string(word), number);
    if (word.empty() || !take("(")) refuse("a value");
    if (word == "today" && take(")"))
      return with_page_origin(calculator_.call("date", {Term::of(page_.parameters.today, false)}));
    if (text::contains(" text column cell items value shows lines ", fmt::format(" {} ", word)))
      return from_page(start, std::string(word));
    return calculator_.call(word, terms_until(")"));
  }

  /// A day worked out from today's is as little made up as one of the page's.
  static Term with_page_origin(Term term) {
    term.is_from_page = true;
    return term;
  }

  Term literal(std::size_t start, const std::string& written, std::optional<double> number = std::nullopt) {
    const Parameters& parameters = page_.parameters;
    const std::string value = parameters.expand(written);
    worked_.constants += value + "\n";
    worked_.literals.push_back(value);
    const std::string pattern = parameters.abstract_with_date(value, page_.step);
    const bool is_parameter = number && pattern != value && !text::trim(formula_.substr(0, start)).ends_with('[');
    // A number that is there twice may be a parameter in only one of its places.
    if (is_parameter && std::ranges::count(worked_.literals, value) > 1) is_nameable_ = false;
    const std::string stored = !number        ? to_quotation(pattern)
                               : is_parameter ? fmt::format("number({})", to_quotation(pattern))
                                              : written;
    rewrite(start, number ? written : to_quotation(value), stored);
    return number ? Term{.kind = Term::Kind::number, .number = *number} : Term::of(value, false);
  }

  Reference reference(std::string function) {
    Reference named{std::move(function)};
    do {
      const std::size_t start = at_;
      const std::string key(take_word());
      if (!key.empty() && take("=")) {
        std::string* pattern = key == "under"    ? &named.under
                               : key == "after"  ? &named.after
                               : key == "before" ? &named.before
                               : key == "of"     ? &named.of
                                                 : nullptr;
        if (pattern == nullptr && key != "gap") refuse("under, after, gap, before or of");
        if (pattern != nullptr) *pattern = page_.parameters.abstract(quotation());
        if (pattern == nullptr) named.gap = whole_number();
        continue;
      }
      at_ = start;
      named.arguments.push_back(at_quotation() ? page_.parameters.abstract(quotation())
                                               : std::to_string(whole_number()));
    } while (take(","));
    return named;
  }

  /// Gives the reference that reads the same, if there is one.
  std::optional<Reference> read_by_number(const std::string& function, Values& values) {
    const std::size_t line = whole_number();
    require(",");
    worked_.lines.insert(line);
    if (function == "column") {
      const std::size_t cell = whole_number();
      const std::size_t stop = take(",") ? whole_number() : 0;
      values = page_.read_column(line, cell, stop);
      return page_.name_column(line, cell, stop);
    }
    const std::string words = quotation();
    if (line >= page_.view.lines().size() || !place_of_quotation(page_.view.words_of(line), words))
      throw Error(Code::invalid, "line {} does not have {}; copy it whole and exactly", line, wire::quote(words));
    values = {{words}, page_.view.strikes(words)};
    return page_.name_text(line, words);
  }

  Term from_page(std::size_t start, const std::string& function) {
    Values values;
    const bool is_by_number = function == "text" || (function == "column" && !at_quotation());
    const std::optional<Reference> named = is_by_number ? read_by_number(function, values) : reference(function);
    require(")");
    if (!is_by_number) values = page_.read(*named);
    is_nameable_ &= named.has_value();
    const std::string stored = named ? named->to_text() : "";
    worked_.references.push_back(stored);
    if (tamper_) tamper_(stored, values.texts);
    if (!is_by_number) note_words(*named, !values.texts.empty());
    worked_.read_struck_text |= values.is_struck;
    worked_.read_a_sum |= values.ends_in_sum;
    if (!values.header_line.empty()) worked_.header_lines.insert(values.header_line);

    Term term{.kind = Term::Kind::list, .is_from_page = true};
    const bool is_list = function == "column" || function == "items" || function == "lines";
    const auto days = is_list ? core::days_in(values.texts) : std::nullopt;
    for (std::size_t at = 0; at < values.texts.size(); ++at) {
      term.items.push_back(Term::of(values.texts[at], true));
      if (days) term.items.back().day = days->at(at);
    }
    worked_.read_nothing |= is_list && function != "lines" && std::ranges::all_of(values.texts, &std::string::empty);
    if (function == "shows") term = {.number = values.texts.empty() ? 0.0 : 1.0, .is_from_page = true};
    if (!is_list && function != "shows") term = term.items.empty() ? Term::of("", true) : Term(term.items.front());
    rewrite(start, text::shorten(io::to_text(term.to_json()), 120), stored);
    return term;
  }

  /// The texts by which a reference finds its lines count as the formula's own.
  void note_words(const Reference& named, bool was_found) {
    const std::string words = page_.parameters.expand(named.arguments.back());
    worked_.constants += words + "\n";
    if (named.function == "lines" || named.function == "shows")
      worked_.searches.push_back({words, std::nullopt, was_found});
  }

  std::string_view formula_;
  const PageReader& page_;
  const Tampering& tamper_;
  std::string stored_;
  bool is_nameable_ = true;
  Worked worked_;
  Calculator calculator_{worked_};
  std::size_t at_ = 0;
  std::size_t copied_ = 0;  // Into the other forms.
  int depth_ = 0;
};

}  // namespace

Worked work_out(std::string_view formula, const PageReader& page, const Tampering& tamper) {
  try {
    return Interpreter(formula, page, tamper).run();
  } catch (const Error& error) {
    throw error.reworded(fmt::format("the formula cannot be worked out: {}", error.what()));
  }
}

bool can_be_false(const Worked& worked, const PageReader& page) {
  using Texts = text::Strings;
  const auto is_false_after = [&](const Tampering& tamper) {
    try {
      return work_out(worked.stored.value_or(""), page, tamper).value == false;
    } catch (const Error&) {
      return false;
    }
  };
  // What happens to rows happens to every column.
  const std::array<Tampering, 4> of_rows{
      [](const std::string&, Texts& texts) { texts.clear(); },
      [](const std::string&, Texts& texts) { std::ranges::reverse(texts); },
      [](const std::string&, Texts& texts) { texts.resize(texts.size() - (texts.size() > 1 ? 1 : 0)); },
      [](const std::string&, Texts& texts) { texts.push_back(texts.empty() ? "1" : Texts(texts).front()); }};
  if (std::ranges::any_of(of_rows, is_false_after)) return true;

  // A row, new or not, that has the formula's own texts; or else each reference's values, one after the other, changed.
  Texts others = worked.literals;
  others.insert(others.end(), {"zzz", "0", "1900-01-01", "2999-01-01"});
  for (const std::string& changed : worked.references) {
    for (const std::string& other : others) {
      for (const int way : {0, 1, 2}) {
        const auto tamper = [&](const std::string& reference, Texts& texts) {
          if (texts.empty()) texts.emplace_back(other);
          if (reference != changed) return;
          for (std::size_t at = 0; at < (way == 2 ? texts.size() : 1); ++at) {
            const std::size_t digit = texts[at].find_first_of("0123456789");
            texts[at] = way == 1 && digit != std::string::npos ? texts[at].replace(digit, 1, other == "0" ? "0" : "999")
                                                               : other;
          }
        };
        if (is_false_after(tamper)) return true;
      }
    }
  }
  // Several columns of one row may have to say something at once.
  return is_false_after([&, next = std::size_t{0}](const std::string&, Texts& texts) mutable {
    texts.assign(1, others[next++ % others.size()]);
  });
}

}  // namespace tiller::language
