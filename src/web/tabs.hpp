// Opens and closes a context's tabs.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

/// Returns when the tab is set up. Throws when the browser refused something that the tab cannot do without.
Task<TabPtr> open_tab(ContextState& state, Progress& progress);
Task<TabPtr> take_tab(ContextState& state, std::string id, Progress& progress);
/// A tab of the user's is only given back.
Task<> close_tab(ContextState& state, TabPtr tab, const Deadline& deadline);

}  // namespace tiller::web
