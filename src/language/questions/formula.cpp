#include "language/questions/formula.hpp"

#include <algorithm>
#include <cctype>

#include "io/error.hpp"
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
  Interpreter(std::string_view formula, FormulaSource& source) : formula_(formula), source_(source) {}

  Worked run() {
    const Term result = expression();
    if (!at_end()) refuse("an operator");
    if (!comes_from_page(result)) throw Error(Code::invalid, "its result does not come from the page");
    worked_.value = result.to_json();
    worked_.shown += formula_.substr(copied_);
    return worked_;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Error(Code::invalid, "it needs {} at `{}`", wanted, text::shorten(formula_.substr(at_), 30));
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
    if (at_quotation()) {
      Term term = Term::of(quotation(), false);
      worked_.constants += term.text + "\n";
      return term;
    }
    const std::size_t start = at_;
    const std::string_view word = take_word();
    if (word == "true" || word == "false") return {.number = word == "true" ? 1.0 : 0.0};
    if (const auto number = text::to_number(word)) {
      worked_.constants += fmt::format("{}\n", word);
      return {.kind = Term::Kind::number, .number = *number};
    }
    if (word.empty() || !take("(")) refuse("a value");
    if (word != "text" && word != "column" && word != "lines") return calculator_.call(word, terms_until(")"));
    Term term = from_page(word);
    require(")");
    worked_.shown.append(formula_.substr(copied_, start - copied_))
        .append(text::shorten(io::to_text(term.to_json()), 120));
    copied_ = at_;
    return term;
  }

  Term from_page(std::string_view name) {
    text::Strings texts;
    if (name == "lines") {
      const std::string words = quotation();
      worked_.constants += words + "\n";
      texts = source_.lines_with(words);
      worked_.missed_a_text |= texts.empty();
    } else {
      const std::size_t line = whole_number();
      require(",");
      if (name == "text") return Term::of(source_.text(line, quotation()), true);
      const std::size_t cell = whole_number();
      texts = source_.column(line, cell, take(",") ? whole_number() : 0);
    }
    Term list{.kind = Term::Kind::list, .is_from_page = true};
    for (std::string& each : texts) list.items.push_back(Term::of(std::move(each), true));
    return list;
  }

  std::string_view formula_;
  FormulaSource& source_;
  Worked worked_;
  Calculator calculator_{worked_};
  std::size_t at_ = 0;
  std::size_t copied_ = 0;  // Into `shown`.
  int depth_ = 0;
};

}  // namespace

Worked work_out(std::string_view formula, FormulaSource& source) {
  try {
    return Interpreter(formula, source).run();
  } catch (const Error& error) {
    throw error.reworded(fmt::format("the formula cannot be worked out: {}", error.what()));
  }
}

}  // namespace tiller::language
