// The grammar itself: patterns, and the operations that they stand for. The first rule that fits gives the readings.
#pragma once

#include <span>
#include <string_view>

namespace tiller::language {

struct Rule {
  std::string_view example;  ///< For the manual and for near misses. In a row with no pattern, a heading.
  std::string_view pattern;
  /// JSON objects, separated by commas; a statement's is an `expect`. "$slot" is the slot's text. "T" stands for the
  /// target in {target}, and gives the role to look for when the phrase names none; "T2" does so for {target2}.
  /// "R" narrows the target to its rows that show those words, "H" to its own matches that do, "P" goes on to its parts
  /// of a role, and "N" requires that the page calls it by a noun. "M" makes it a message of a tone. "C" names a check
  /// of conditions.cpp. "or", "unless" and "defers" are as a Literal has them.
  std::string_view operations;
};

std::span<const Rule> step_rules();
/// Each is matched against a Claim, so it has no negative form of its own.
std::span<const Rule> statement_rules();
std::span<const Rule> lookup_rules();

/// Tells "Control+a" from "Save+Close".
bool is_chord(std::string_view word);
/// Tells "Press Enter" from "Press Save".
bool is_key_name(std::string_view word);

}  // namespace tiller::language
