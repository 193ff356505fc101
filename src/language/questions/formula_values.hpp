// What a formula's operators and functions do. All throw `invalid`, in words meant for the model.
#pragma once

#include "language/questions/formula.hpp"

namespace tiller::language {

struct Term {
  enum class Kind : std::uint8_t { flag, number, date, text, list, record };
  Kind kind = Kind::flag;
  double number = 0;  ///< Also a flag, and a date in days.
  std::string text;   ///< In a record's item, `key` names it.
  std::vector<Term> items;
  std::string key;
  bool is_from_page = false;
  std::optional<double> day;  ///< Of a text that its column shows to be a date, in one form rather than another.

  static Term of(std::string text, bool is_from_page) {
    return {.kind = Kind::text, .text = std::move(text), .is_from_page = is_from_page};
  }
  [[nodiscard]] Json to_json() const;
};
using Terms = std::vector<Term>;

/// Notes in `worked` the units that it meets, and the texts that it misses.
class Calculator {
 public:
  explicit Calculator(Worked& worked) : worked_(worked) {}

  /// + - * / == != < <= > >= and or. With a list, for each of its items.
  Term apply(std::string_view sign, const Term& left, const Term& right);
  /// Also "not", "-", and "[]" for a list and what picks from it.
  Term call(std::string_view name, const Terms& arguments);

 private:
  double number_of(const Term& term, std::optional<char> decimal_mark = std::nullopt);
  std::vector<double> numbers_of(const Terms& items);
  int compare(const Term& left, const Term& right, bool orders);
  Term apply_to_one(std::string_view sign, const Term& left, const Term& right);
  std::optional<Term> call_on_one(std::string_view name, const Term& term, const Terms& arguments);
  std::optional<Term> call_on_list(std::string_view name, const Terms& items, const Terms& arguments);
  void note_search(const Term& list, const Term& sought, bool was_found);
  Term pick(const Terms& items, const Term& which);
  Term date_of(const Terms& parts);

  Worked& worked_;
};

}  // namespace tiller::language
