// A model says how an answer follows from a page, and tiller works it out. docs/replay.md gives the notation.
#pragma once

#include <algorithm>
#include <set>

#include "language/questions/references.hpp"

namespace tiller::language {

struct Worked {
  Json value;
  std::string shown;  ///< The formula with the page's values in it.
  /// The formula as it is stored: with references for line numbers, and names for parameters. Nothing when it reads a
  /// line that no reference can name.
  std::optional<std::string> stored;
  std::string constants;        ///< What it gives by itself, for finding a statement's figures in.
  text::Strings literals;       ///< Those, one by one.
  text::Strings references;     ///< Each that it read, as text.
  std::set<std::size_t> lines;  ///< Those that it read by their numbers.
  std::set<std::string> header_lines;
  std::set<std::string> units;  ///< Of the texts that it took as numbers.

  /// A list in which it looked for a text of its own.
  struct Search {
    std::string sought;
    std::optional<text::Strings> among;  ///< Nothing for the whole page.
    bool was_found = false;
  };
  std::vector<Search> searches;
  bool tallies = false;  ///< It counted or added, so that every item that it passed over matters.
  bool saw_decimal_point = false;
  bool guessed_thousands = false;  ///< It took "1,250" for a whole number.
  bool read_struck_text = false;
  bool read_a_sum = false;    ///< A column ended in what may be its total.
  bool read_nothing = false;  ///< A column had no rows, or only blank ones.

  [[nodiscard]] bool missed_a_text() const { return std::ranges::count(searches, false, &Search::was_found) > 0; }
};

/// Changes what a reference reads, given as its text.
using Tampering = std::function<void(const std::string& reference, text::Strings& texts)>;

/// Throws `not_found` when the page lacks what a reference names, or else `invalid`, in words meant for the model: also
/// when any part of the result does not come from the page.
Worked work_out(std::string_view formula, const PageReader& page, const Tampering& tamper = {});

/// Whether other values, rows or orders on the page would make a true formula false.
bool can_be_false(const Worked& worked, const PageReader& page);

}  // namespace tiller::language
