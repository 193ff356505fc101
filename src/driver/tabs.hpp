// "The current tab": which of a context's pages a front end's commands are for.
#pragma once

#include "core/context.hpp"

namespace tiller::driver {

class Tabs {
 public:
  /// Null until follow() or open() has run.
  [[nodiscard]] const core::PagePtr& current() const { return current_; }

  /// Makes a tab that a page has opened current, if `follows_new_tabs`, and finds another when the current one has
  /// closed. Returns whether the current tab has changed so.
  Task<bool> follow(core::Context& context, bool follows_new_tabs, core::Progress& progress);
  /// Leaves a tab of the user's for one of tiller's own. In an application that has no other, it stays.
  Task<> return_to_own(core::Context& context, core::Progress& progress);
  Task<> open(core::Context& context, core::Progress& progress);
  void make_current(core::PagePtr page) { current_ = std::move(page); }

  /// Throws `not_found`, listing the tabs.
  static core::PagePtr numbered(core::Context& context, int number);
  /// By a part of its title or address, or by next, previous, first or last.
  Task<int> number_for(core::Context& context, std::string words, core::Progress& progress) const;

 private:
  /// A tab of the user's is held only while it, or a popup of it, is current. Otherwise mocks would go on reaching it.
  void give_back_others(core::Context& context) const;
  core::PagePtr current_;
  int last_known_ = 0;
};

}  // namespace tiller::driver
