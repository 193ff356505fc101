// Whether texts are in order, as a person would judge a sorted column.
#pragma once

#include "io/text.hpp"

namespace tiller::core {

struct Ordering {
  bool ascends = false;
  bool descends = false;
  bool operator==(const Ordering&) const = default;
};

/// As dates where all are dates, as amounts where all are amounts, and else as words. Blanks may stand at either end.
/// Nothing when the texts can be read in two ways that disagree, as 03/04/2031 and 1,250 can.
std::optional<Ordering> ordering_of(text::Strings texts);

/// Each text as days since 1970, if all are dates in one form that can be read in only one way.
std::optional<std::vector<double>> days_in(const text::Strings& texts);

}  // namespace tiller::core
