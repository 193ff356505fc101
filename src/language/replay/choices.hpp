// What a goal chose by the page's values, as "the cheapest" is. It is stored as a formula, and chosen afresh.
#pragma once

#include "language/view/page_view.hpp"
#include "language/view/parameters.hpp"

namespace tiller::language {

/// Works the formula out, and adds its text to the parameters as the next ${choice}, and the other cells of its row as
/// ${choice.Header}. Gives the formula as it is stored. Throws as work_out() does, also for more or less than one text.
std::string choose(const std::string& formula, const PageView& view, const std::string& goal, Parameters& parameters);

}  // namespace tiller::language
