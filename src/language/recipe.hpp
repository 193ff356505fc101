// How a check or a get is answered again with no model. docs/language.md gives the entries' format.
#pragma once

#include "language/citations.hpp"

namespace tiller::language {

struct Answer {
  Json value;  ///< For a check, whether it holds. Null when the data is absent.
  std::string explanation;
  Json entry;  ///< For the replay cache; null when there is none to store.
};

/// "the page shows: …", and how a formula made its value of that.
std::string explain(const text::Strings& lines, const std::string& formula = "");

// Each makes an entry. One that would not give the same value on this very page falls back on the first.
/// Holds only on a page that reads the same.
Json whole_page_entry(const Json& value, const PageView& view);
/// Gives new values, wherever its lines are found again.
Json formula_entry(const std::string& formula, const Worked& worked, const Json& places, const PageView& view);
/// A judgement of what lines mean. It holds while they are there, and the page says nothing new outside its tables.
Json judgement_entry(const Json& value, const Json& places, const PageView& view);

/// For an entry of any version. Throws `stale`, with the reason, when it does not apply to the page as it now is.
Answer recall(const Json& entry, const PageView& view);

}  // namespace tiller::language
