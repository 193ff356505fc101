// A model says how an answer follows from a page, and tiller works it out. docs/language.md gives the notation.
#pragma once

#include <set>

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::language {

/// Where a formula's values come from. Lines are numbered as the model saw them. Each throws `invalid`.
class FormulaSource {
 public:
  FormulaSource() = default;
  FormulaSource(const FormulaSource&) = delete;
  FormulaSource& operator=(const FormulaSource&) = delete;
  virtual ~FormulaSource() = default;

  virtual std::string text(std::size_t line, const std::string& quotation) = 0;
  /// That cell, from 1, of each row under a line; for 0, all of the row. `stop` is a line to end before, or 0.
  virtual text::Strings column(std::size_t line, std::size_t cell, std::size_t stop) = 0;
  virtual text::Strings lines_with(const std::string& words) = 0;
};

struct Worked {
  Json value;
  std::string shown;               ///< The formula with the page's values in it.
  std::string constants;           ///< What it gives by itself, for finding a statement's figures in.
  std::set<std::string> units;     ///< Of the texts that it took as numbers.
  bool missed_a_text = false;      ///< It looked for words that were not there, which a page may say in other words.
  std::set<std::string> searched;  ///< The texts of lists in which it looked for words.
  bool tallies = false;            ///< It counted or added, so that every item that it passed over matters.
  bool saw_decimal_point = false;
  bool guessed_thousands = false;  ///< It took "1,250" for a whole number.
};

/// Throws `invalid`, in words meant for the model: also when any part of the result does not come from the page.
Worked work_out(std::string_view formula, FormulaSource& source);

}  // namespace tiller::language
