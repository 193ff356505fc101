#include "web/tabs.hpp"

namespace tiller::web {

namespace {

/// A tab that is frozen or discarded takes commands, and never answers.
constexpr Millis taking_timeout{5000};

void require_room(const Scene& scene) {
  if (scene.tabs().size() >= Scene::max_tabs)
    throw Error(Code::limit, "{} tabs are open, which is the limit", Scene::max_tabs);
}

Task<TabPtr> await_set_up(ContextState& state, std::string id, const Deadline& limit, Progress& progress) {
  Scene& scene = state.port->scene();
  TabPtr tab = scene.tab(id);
  const auto has_answered = [&] { return tab && (tab->is_ready || tab->fault || tab->set_up_failure); };
  for (bool in_time = true; in_time && !has_answered(); tab = scene.tab(id)) {
    if (scene.loss) throw Error(*scene.loss);
    in_time = co_await scene.changed.wait(limit);
  }
  if (has_answered() && !tab->set_up_failure) co_return tab;
  if (tab) {
    tab->is_announced = false;
    co_await close_tab(state, tab, progress.limit());
  }
  if (tab && tab->set_up_failure) throw Error(*tab->set_up_failure);
  throw Error(Code::timeout,
              tab && tab->is_users
                  ? "that tab does not answer: it may be asleep, or show a dialog, until the user goes to it"
                  : "the browser did not open a tab in time");
}

}  // namespace

Task<TabPtr> open_tab(ContextState& state, Progress& progress) {
  require_room(state.port->scene());
  const Deadline limit = progress.within(Millis(30'000));
  const Subscription expected = state.port->scene().expect_own_tab();
  const std::string id = co_await state.port->open_tab(limit);
  co_return co_await await_set_up(state, id, limit, progress);
}

Task<TabPtr> take_tab(ContextState& state, std::string id, Progress& progress) {
  require_room(state.port->scene());
  const Deadline limit = progress.within(taking_timeout);
  const Subscription expected = state.port->scene().expect_own_tab();
  co_await state.port->take_users_tab(id, limit);
  co_return co_await await_set_up(state, id, limit, progress);
}

Task<> close_tab(ContextState& state, TabPtr tab, const Deadline& deadline) {
  Scene& scene = state.port->scene();
  const Deadline limit = deadline.within(Millis(5000));
  if (tab->is_users) state.port->give_back(tab->id());
  if (!tab->is_users) state.port->close_tab(tab->id());
  for (bool in_time = true; in_time && !tab->is_closed && !scene.loss;) in_time = co_await scene.changed.wait(limit);
  scene.tab_closed(tab->id());
}

}  // namespace tiller::web
