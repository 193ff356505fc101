// Navigation, history and tabs, and the way out of a page that has crashed or is stuck.
#pragma once

#include "web/settler.hpp"

namespace tiller::web {

class Navigator {
 public:
  Navigator(View& view, Settler& settler) : view_(view), settler_(settler) {}

  Task<> navigate(const std::string& url, const Deadline& deadline);
  Task<> traverse(int steps, const Deadline& deadline);
  Task<std::vector<TabInfo>> tabs(const Deadline& deadline);
  Task<> switch_tab(int number, const Deadline& deadline);
  Task<> close_tab(int number, const Deadline& deadline);
  /// Closes a tab without a word to the caller.
  Task<> discard(TabPtr tab, const Deadline& deadline);

 private:
  [[nodiscard]] TabPtr tab_numbered(int number) const;
  /// Page.navigate hangs on a stuck page, and only closing its tab always frees it. Returns whether it did.
  Task<bool> replace_tab_if_stuck(const Deadline& deadline);

  View& view_;
  Settler& settler_;
};

}  // namespace tiller::web
