#include "web/tabs.hpp"

namespace tiller::web {

Task<TabPtr> open_tab(ContextState& state, Progress& progress) {
  Scene& scene = state.port->scene();
  if (scene.tabs().size() >= Scene::max_tabs)
    throw Error(Code::limit, "{} tabs are open, which is the limit", Scene::max_tabs);
  const Deadline limit = progress.within(Millis(30'000));
  const Subscription expected = scene.expect_own_tab();
  const std::string id = co_await state.port->open_tab().get(limit);
  TabPtr tab = scene.tab(id);
  for (; !tab || !(tab->is_ready || tab->fault); tab = scene.tab(id)) {
    if (scene.loss) throw Error(*scene.loss);
    const bool moved = co_await scene.changed.wait(limit);
    if (!moved) throw Error(Code::timeout, "the browser did not open a tab in time");
  }
  if (!tab->set_up_failure) co_return tab;
  tab->is_announced = false;
  co_await close_tab(state, tab, progress.limit());
  throw Error(*tab->set_up_failure);
}

Task<> close_tab(ContextState& state, TabPtr tab, const Deadline& deadline) {
  Scene& scene = state.port->scene();
  const Deadline limit = deadline.within(Millis(5000));
  state.port->close_tab(tab->id());
  for (bool in_time = true; in_time && !tab->is_closed && !scene.loss;) in_time = co_await scene.changed.wait(limit);
  scene.tab_closed(tab->id());
}

}  // namespace tiller::web
