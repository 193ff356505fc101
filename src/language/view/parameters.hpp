// The values that one run gives a step. The replay cache stores them by name, so that one entry serves every value.
//
// A pattern is a text with ${names} in it: those of parameters; ${today}; ${figure} for a number, a date or an id;
// ${any} for whatever stands there; and ${value} for what is to be read.
#pragma once

#include <functional>

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::language {

struct Parameter {
  std::string name;
  std::string value;
  bool varies = false;     ///< From run to run, as ${unique} does, where a cell of examples does not.
  bool is_telling = true;  ///< Where its value stands, it is meant. Others can only be expanded.
};

class Parameters {
 public:
  /// An empty value or a secret is left out.
  void add(Parameter parameter);
  [[nodiscard]] const std::vector<Parameter>& all() const { return all_; }
  [[nodiscard]] Parameters only_varying() const;

  /// With each value replaced by its name.
  [[nodiscard]] std::string abstract(std::string_view text) const;
  /// With today's date replaced too, unless the `step` spells that date out. To be typed, it `keeps_form`.
  [[nodiscard]] std::string abstract_with_date(std::string_view text, const std::string& step,
                                               bool keeps_form = false) const;
  /// A name that is none of these stays, as a secret's must.
  [[nodiscard]] std::string expand(std::string_view pattern) const;
  /// What stands for its ${value}, or "" for a pattern with none. Nothing when the text does not fit.
  [[nodiscard]] std::optional<std::string> fit(std::string_view pattern, std::string_view text) const;

  std::string today;  ///< As YYYY-MM-DD.

 private:
  [[nodiscard]] std::optional<std::string> value_of(std::string_view name) const;

  std::vector<Parameter> all_;
};

bool has_digit(std::string_view text);
/// The pattern with ${figure} for each figure outside its names that is not to be kept.
std::string with_open_figures(std::string_view pattern, const std::function<bool(const std::string&)>& is_kept);
/// Whether it says anything of what its values are: "Total: ${value}" does, and "$${value}" does not.
bool has_words(std::string_view pattern);
std::string without_names(std::string_view pattern);

}  // namespace tiller::language
