#include "language/questions/formula_values.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "core/ordering.hpp"
#include "io/error.hpp"
#include "language/view/quantity.hpp"

namespace tiller::language {
namespace {

using Kind = Term::Kind;

/// Sums of prices are not exact in binary.
constexpr double precision = 1e7;

double rounded(double number, double scale = precision) { return std::round(number * scale) / scale; }

Term flag_term(bool value) { return {.kind = Kind::flag, .number = value ? 1.0 : 0.0}; }
Term list_term(Terms items) { return {.kind = Kind::list, .items = std::move(items)}; }
Term number_term(double value) {
  if (!std::isfinite(value * precision)) throw Error(Code::invalid, "it divides by zero, or overflows");
  return {.kind = Kind::number, .number = value};
}

[[noreturn]] void refuse(const Term& term, std::string_view why) {
  throw Error(Code::invalid, "{} {}", text::shorten(io::to_text(term.to_json()), 100), why);
}

/// A list of one stands for its item.
const Term& single(const Term& term) {
  const Term* inner = &term;
  for (; inner->kind == Kind::list; inner = &inner->items.front()) {
    if (inner->items.size() != 1) refuse(*inner, "is not one value");
  }
  return *inner;
}

bool flag_of(const Term& term) {
  if (single(term).kind != Kind::flag) refuse(term, "is neither true nor false");
  return single(term).number != 0;
}

const std::string& text_of(const Term& term) {
  if (single(term).kind != Kind::text) refuse(term, "is no text");
  return single(term).text;
}

/// In days since 1970, with the time as a fraction.
std::optional<double> day_of(const Term& term) {
  if (term.kind == Kind::date) return term.number;
  if (term.kind != Kind::text || term.day || !has_digit(term.text)) return term.day;
  const auto days = core::days_in({term.text});
  return days ? std::optional(days->front()) : std::nullopt;
}

Term with_origin(Term term, bool is_from_page) {
  term.is_from_page |= is_from_page;
  return term;
}

Term table_of(const Terms& arguments) {
  const auto column = [&](std::size_t at) -> const Terms& { return arguments[at + 1].items; };
  if (arguments.size() % 2 != 0) throw Error(Code::invalid, "table takes a name and a list for each column");
  Terms rows(column(0).size(), {.kind = Kind::record});
  for (std::size_t at = 0; at < arguments.size(); at += 2) {
    if (arguments[at + 1].kind != Kind::list || column(at).size() != rows.size())
      refuse(arguments[at + 1], "is no list as long as the first");
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row].items.emplace_back(column(at)[row]).key = text_of(arguments[at]);
  }
  return list_term(std::move(rows));
}

Term joined(const Terms& items, const std::string& separator) {
  if (!text::words(separator).empty()) throw Error(Code::invalid, "join's separator may have no words");
  text::Strings parts;
  for (const Term& item : items) {
    if (!item.is_from_page) refuse(item, "does not come from the page");
    parts.push_back(item.kind == Kind::text ? item.text : io::to_plain_text(item.to_json()));
  }
  return Term::of(text::join(parts, separator), false);
}

}  // namespace

Json Term::to_json() const {
  if (kind == Kind::flag) return number != 0;
  if (kind == Kind::text) return typed_value(text);
  if (kind == Kind::number) {
    const double value = rounded(number);
    return value == std::floor(value) && std::abs(value) < 1e15 ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  if (kind == Kind::date) {
    const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(std::lround(std::floor(number))))};
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                       static_cast<unsigned>(day.day()));
  }
  Json json = kind == Kind::list ? Json::array() : Json::object();
  for (const Term& item : items) (kind == Kind::list ? json.emplace_back() : json[item.key]) = item.to_json();
  return json;
}

double Calculator::number_of(const Term& term, std::optional<char> decimal_mark) {
  const Term& one = single(term);
  if (one.kind == Kind::number || one.kind == Kind::date) return one.number;
  if (const auto day = day_of(one)) return std::floor(*day);
  const auto quantity = one.kind == Kind::text ? quantity_in(one.text, decimal_mark) : std::nullopt;
  if (!quantity) refuse(one, R"(is not plainly one number; number(x, ",") or number(x, ".") names its decimal mark)");
  if (!one.is_from_page) return quantity->number;
  worked_.units.insert(quantity->unit);
  const auto otherwise = quantity_in(one.text, ',');
  worked_.saw_decimal_point |= !otherwise;
  worked_.guessed_thousands |= !decimal_mark && otherwise && otherwise->number != quantity->number;
  return quantity->number;
}

std::vector<double> Calculator::numbers_of(const Terms& items) {
  std::vector<double> numbers;
  std::set<std::string> units;
  for (const Term& item : items) {
    numbers.push_back(number_of(item));
    if (item.kind == Kind::text) units.insert(quantity_in(item.text).value_or(Quantity()).unit);
    if (units.size() > 1) refuse(item, "has another unit than those before it; number(x) leaves units out");
  }
  return numbers;
}

int Calculator::compare(const Term& left, const Term& right, bool orders) {
  if (left.kind == Kind::flag || right.kind == Kind::flag)
    return static_cast<int>(flag_of(left)) - static_cast<int>(flag_of(right));
  if (const auto [one, other] = std::pair(day_of(left), day_of(right)); one && other) {
    // A date with no time stands for all of its day.
    const bool is_by_day = *one == std::floor(*one) || *other == std::floor(*other);
    const double difference = is_by_day ? std::floor(*one) - std::floor(*other) : *one - *other;
    return difference < 0 ? -1 : difference > 0 ? 1 : 0;
  }
  if (left.kind == Kind::date || right.kind == Kind::date)
    refuse(left.kind == Kind::date ? right : left, "is not plainly a date");
  for (const Term* each : {&left, &right}) {
    if (orders && each->kind == Kind::text && each->text.empty())
      throw Error(Code::invalid, "a blank cell has no place in an order");
  }
  const bool are_texts = left.kind == Kind::text && right.kind == Kind::text;
  // Other texts with digits, such as dates, are in no order that their letters would show.
  const auto is_word = [](const Term& term) { return std::ranges::none_of(term.text, text::is_digit); };
  if (are_texts && (!orders || (is_word(left) && is_word(right))))
    return text::lower(left.text).compare(text::lower(right.text));
  const std::vector<double> numbers =
      are_texts ? numbers_of({left, right}) : std::vector{number_of(left), number_of(right)};
  const double difference = rounded(numbers[0] - numbers[1]);
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

Term Calculator::apply_to_one(std::string_view sign, const Term& left, const Term& right) {
  if (sign == "and" || sign == "or") {
    const std::array flags{flag_of(left), flag_of(right)};
    return flag_term(sign == "and" ? flags[0] && flags[1] : flags[0] || flags[1]);
  }
  if (sign == "==" || sign == "!=") return flag_term((compare(left, right, false) == 0) == (sign == "=="));
  if (sign[0] == '<' || sign[0] == '>') {
    const int order = compare(left, right, true);
    return flag_term(order == 0 ? sign.size() == 2 : (order < 0) == (sign[0] == '<'));
  }
  const double one = number_of(left);
  const double other = number_of(right);
  Term result = number_term(sign == "+"   ? one + other
                            : sign == "-" ? one - other
                            : sign == "*" ? one * other
                                          : one / other);
  const bool moves_a_date = day_of(left) && !day_of(right) && (sign == "+" || sign == "-");
  if (moves_a_date && std::abs(result.number) < 1e6) result.kind = Kind::date;
  return result;
}

Term Calculator::apply(std::string_view sign, const Term& left, const Term& right) {
  const bool is_from_page = left.is_from_page || right.is_from_page;
  if (left.kind != Kind::list && right.kind != Kind::list)
    return with_origin(apply_to_one(sign, left, right), is_from_page);
  const auto spreads = [](const Term& term) { return term.kind != Kind::list || term.items.size() == 1; };
  const std::size_t size = spreads(left) && right.kind == Kind::list ? right.items.size() : left.items.size();
  if (!spreads(right) && right.items.size() != size) refuse(right, "is not as long as the other list");
  Terms results;
  for (std::size_t at = 0; at < size; ++at)
    results.push_back(
        apply(sign, spreads(left) ? single(left) : left.items[at], spreads(right) ? single(right) : right.items[at]));
  const auto is_equal = [&](const Term& each) { return (each.number != 0) == (sign == "=="); };
  // "None is other than Work" must not hold of a table that has yet to load.
  if (sign == "!=" && results.empty()) throw Error(Code::invalid, "there are no rows to compare");
  if (sign == "==" || sign == "!=")
    note_search(left.kind == Kind::list ? left : right, left.kind == Kind::list ? right : left,
                std::ranges::any_of(results, is_equal));
  return with_origin(list_term(std::move(results)), is_from_page);
}

void Calculator::note_search(const Term& list, const Term& sought, bool was_found) {
  if (sought.kind != Kind::text || sought.is_from_page) return;
  text::Strings among;
  for (const Term& item : list.items) among.push_back(item.text);
  worked_.searches.push_back({sought.text, std::move(among), was_found});
}

Term Calculator::pick(const Terms& items, const Term& which) {
  if (which.kind == Kind::list) {
    if (which.items.size() != items.size()) refuse(which, "is not as long as the list that it picks from");
    Terms kept;
    for (std::size_t at = 0; at < items.size(); ++at) {
      if (flag_of(which.items[at])) kept.push_back(items[at]);
    }
    return list_term(std::move(kept));
  }
  const double place = number_of(which);
  const auto size = static_cast<double>(items.size());
  if (std::abs(place) < 1 || std::abs(place) > size) refuse(which, "is no place in that list");
  return items[static_cast<std::size_t>(place < 0 ? size + place : place - 1)];
}

Term Calculator::date_of(const Terms& parts) {
  using namespace std::chrono;
  if (parts.size() == 1) {
    const auto whole = day_of(single(parts[0]));
    if (!whole) refuse(parts[0], "is not plainly a date; give its year, month and day");
    return {.kind = Kind::date, .number = std::floor(*whole)};
  }
  std::vector<double> numbers;
  for (const Term& part : parts) numbers.push_back(number_of(part));
  const auto part = [&](std::size_t at, double most) {
    return static_cast<unsigned>(std::clamp(numbers[at], 0.0, most));
  };
  if (numbers.size() != 3 || numbers[0] < 1000) refuse(list_term(parts), "is not a year, a month and a day");
  const year_month_day date{year(static_cast<int>(part(0, 9999))), month(part(1, 99)), day(part(2, 99))};
  if (!date.ok()) refuse(list_term(parts), "is no date");
  return {.kind = Kind::date, .number = static_cast<double>(sys_days(date).time_since_epoch().count())};
}

std::optional<Term> Calculator::call_on_one(std::string_view name, const Term& term, const Terms& arguments) {
  const Term* second = arguments.size() == 2 ? &arguments[1] : nullptr;
  if (name == "not") return flag_term(!flag_of(term));
  if (name == "-") return number_term(-number_of(term));
  if (name == "abs") return number_term(std::abs(number_of(term)));
  if (name == "date") return date_of({term});
  if (name == "number") return number_term(number_of(term, second != nullptr && text_of(*second) == "," ? ',' : '.'));
  if (name == "round")
    return number_term(rounded(rounded(number_of(term)), std::pow(10, second != nullptr ? number_of(*second) : 0)));
  if (name == "contains" && second != nullptr)
    return flag_term(text::contains(text::lower(text_of(term)), text::lower(text_of(*second))));
  return std::nullopt;
}

std::optional<Term> Calculator::call_on_list(std::string_view name, const Terms& items, const Terms& arguments) {
  const auto is_before = [&](const Term& one, const Term& other) { return compare(one, other, true) < 0; };
  if (name == "[]") return pick(items, arguments[1]);
  if (name == "join") return joined(items, arguments.size() == 2 ? text_of(arguments[1]) : " ");
  if (name == "reverse") return list_term({items.rbegin(), items.rend()});
  if (name == "any") return flag_term(std::ranges::count_if(items, flag_of) > 0);
  worked_.tallies |= name == "count" || name == "sum" || name == "average";
  if (name == "count") {
    const auto counts = [](const Term& item) { return item.kind != Kind::flag || item.number != 0; };
    return number_term(static_cast<double>(std::ranges::count_if(items, counts)));
  }
  if (!text::contains(" sum average all sorted min max ", fmt::format(" {} ", name))) return std::nullopt;
  // "Every row" must not hold of a table that has yet to load.
  if (items.empty()) throw Error(Code::invalid, "{} has an empty list", name);
  if (name == "all") return flag_term(std::ranges::count_if(items, flag_of) == std::ssize(items));
  if (name == "sorted") return flag_term(std::ranges::is_sorted(items, is_before));
  if (name == "min") return std::ranges::min(items, is_before);
  if (name == "max") return std::ranges::max(items, is_before);
  const std::vector<double> numbers = numbers_of(items);
  return number_term(std::accumulate(numbers.begin(), numbers.end(), 0.0) /
                     (name == "sum" ? 1 : static_cast<double>(items.size())));
}

Term Calculator::call(std::string_view name, const Terms& arguments) {
  if (arguments.empty()) throw Error(Code::invalid, "{} needs a value", name);
  const bool is_from_page = std::ranges::any_of(arguments, &Term::is_from_page);
  if (name == "table") return with_origin(table_of(arguments), is_from_page);
  if (name == "date" && arguments.size() > 1) return with_origin(date_of(arguments), is_from_page);
  const Term& first = arguments.front();
  if (name == "only") return single(first);
  const bool is_list = first.kind == Kind::list;
  const bool has_more = arguments.size() > 1 && name != "[]" && name != "join";
  const Terms alone(is_list ? 0 : 1, first);
  if (const auto result = call_on_list(name, has_more ? arguments : is_list ? first.items : alone, arguments))
    return name == "[]" && result->kind != Kind::list ? *result : with_origin(*result, is_from_page);

  Terms results;
  for (const Term& item : is_list ? first.items : alone) {
    const auto result = call_on_one(name, item, arguments);
    if (!result) throw Error(Code::invalid, "there is no function {} that takes those values", name);
    results.push_back(with_origin(*result, item.is_from_page));
  }
  if (name == "contains" && is_list) note_search(first, arguments[1], std::ranges::any_of(results, flag_of));
  return is_list ? with_origin(list_term(std::move(results)), is_from_page) : results.front();
}

}  // namespace tiller::language
