#include "web/chooser.hpp"

#include "core/retry.hpp"
#include "io/text.hpp"
#include "web/pointer.hpp"
#include "web/typist.hpp"

namespace tiller::web {
namespace {

constexpr int most_scrolls = 200;
constexpr Millis scrolling_timeout{15'000};

/// For a dropdown that can no longer be read. One that led to another page has done its work.
Evidence evidence_of_leaving(const Action& action) {
  return action.has_page_reacted() && !action.view.tab()->dialog
             ? Evidence::confirmed(Evidence::Observation::page_reacted)
             : Evidence::unverified("it can no longer be read");
}

/// A dropdown that is no <select>, and takes several gestures.
class CustomDropdown {
 public:
  CustomDropdown(Action& action, core::Page& page, Handle handle)
      : action_(action), page_(page), handle_(handle), place_(action.view.place_of(handle.ref)) {}

  /// Opens the dropdown, finds the option, by filtering or scrolling if need be, and clicks it.
  Task<> pick(std::string text) {
    const runtime::InspectDropdown inspecting{place_.id, text};
    const runtime::Dropdown state = co_await action_.ask(place_.document, inspecting);
    node_ = state.node;
    if (!shown_before_) shown_before_ = state.shown;
    if (!state.is_open) co_await click(handle_);
    handle_.just_found = true;

    runtime::OptionSearch found = co_await find_option(text);
    // In a cascading list, each part of "Europe > Norway > Oslo" opens the next list.
    for (std::size_t end = text.find(" > "); !found.option && end != std::string::npos; end = text.find(" > ")) {
      const std::string branch = text.substr(0, end);
      const runtime::OptionSearch opener = co_await find_option(branch);
      if (!opener.option) break;
      option_ = opener.option->ref;
      co_await retrying(&CustomDropdown::try_clicking_option, branch);
      text.erase(0, end + 3);
      found = co_await find_option(text);
    }
    const Nodes first_options = found.others;
    was_on_an_option_ |= found.shows_another;
    if (!found.option) {
      const runtime::SearchBoxOf asking{place_.id};
      const std::optional<Node> box = co_await action_.ask(place_.document, asking);
      search_box_ = box ? box->ref : 0;
    }
    if (!found.option && search_box_ != 0) {
      co_await retrying(&CustomDropdown::try_filtering, text);
      found = co_await find_option(text);
    }
    if (!found.option) found = co_await search_by_scrolling(text);
    if (!found.option) {
      Obstacle missing(Code::not_found, fmt::format("it has no option {}", io::to_text(text)), false);
      missing.related = first_options;
      // Left open, the list would cover the page. With no list, Escape would close the dialog around it.
      if (!first_options.empty() && node_.role != "listbox") co_await press(action_, "Escape", std::nullopt);
      throw Obstacle(std::move(missing));
    }
    picked_.push_back(found.option->name);
    if (found.is_chosen) co_return;
    const std::vector<std::string> wanted(1, text);
    const runtime::Choices before = co_await choices(wanted);
    option_ = found.option->ref;
    co_await retrying(&CustomDropdown::try_clicking_option, text);
    // In a list of several that does not plainly mark its choices, a click on one that was chosen takes it back.
    if (!before.shows_all && !before.marks_all) co_return;
    const runtime::Choices after = co_await choices(wanted);
    if (after.is_open && !after.shows_all && !after.marks_all)
      co_await retrying(&CustomDropdown::try_clicking_option, text);
  }

  /// Takes back other choices, closes the list, and sees what the dropdown has come to hold.
  Task<Acted> finish(const std::vector<std::string>& options) {
    runtime::Choices state = co_await choices(options);
    for (const Node& other : state.others) {
      const Handle handle{other.ref, true};
      co_await click(handle);
    }
    const bool stayed_open = state.is_open;
    if (stayed_open) co_await press(action_, "Escape", std::nullopt);
    if (stayed_open || !state.others.empty()) state = co_await choices(options);
    const Evidence evidence = judge(state);
    // Earlier choices stay in a list that does not mark them, or that has closed, and the reply must say so.
    const bool may_hold_more = stayed_open || state.is_of_several || options.size() > 1 ||
                               state.shown.starts_with(shown_before_.value_or("") + ", ");
    const bool tells_what_is_shown = evidence.is_contradicted() || (state.shows_all && may_hold_more);
    co_return Acted{evidence, {node_}, tells_what_is_shown ? state.shown : text::join(picked_, ", ")};
  }

 private:
  [[nodiscard]] Evidence judge(const runtime::Choices& state) const {
    if (state.is_gone) return evidence_of_leaving(action_);
    if (state.shows_last_alone) return Evidence::contradicted("it takes only one option, and now has");
    if (was_on_an_option_ && state.shown == shown_before_)
      return Evidence::contradicted("the page undid the choice, and it still has");
    return state.shows_all ? Evidence::confirmed(Evidence::Observation::read_back)
                           : Evidence::unverified("it does not show the choice");
  }

  // Once the list has been opened, the whole command cannot be tried again, so each gesture waits for its own target.
  Task<> retrying(Task<> (CustomDropdown::*gesture)(const std::string&), const std::string& text) {
    return core::retry(page_, action_.progress, [this, gesture, &text] { return (this->*gesture)(text); });
  }
  Task<> click(Handle target) {
    return core::retry(page_, action_.progress, [this, target] { return try_clicking(target); });
  }

  Task<> try_clicking(Handle target) { co_await point_at(action_, target, Pointing()); }
  Task<> try_filtering(const std::string& text) {
    const Handle box{search_box_, true};
    co_await fill(action_, box, text, false);
  }

  Task<> try_clicking_option(const std::string& text) {
    if (option_ == 0) {
      const runtime::OptionSearch found = co_await find_option(text);
      if (!found.option) throw Obstacle(Code::not_found, "its option went away before it could be clicked", true);
      option_ = found.option->ref;
    }
    const Handle handle{std::exchange(option_, 0), true};
    try {
      co_await point_at(action_, handle, Pointing());
    } catch (Obstacle& obstacle) {
      obstacle.is_temporary |= obstacle.code() == Code::stale;  // The list was drawn again.
      throw;
    }
  }

  Task<runtime::OptionSearch> find_option(const std::string& text) {
    return action_.ask(place_.document, runtime::FindOption{place_.id, text});
  }

  /// Empty when choosing has taken the dropdown away, or opened a dialog.
  Task<runtime::Choices> choices(const std::vector<std::string>& options) {
    const runtime::ChoicesOf asking{place_.id, options};
    const std::optional<runtime::Choices> state = co_await action_.read_back(place_.document, asking);
    co_return state.value_or(runtime::Choices{.is_gone = true});
  }

  Task<runtime::OptionSearch> search_by_scrolling(const std::string& text) {
    const Deadline limit = action_.progress.within(scrolling_timeout);
    for (int scrolls = 0; scrolls < most_scrolls && !limit.has_passed(); ++scrolls) {
      const runtime::ScrollOptions scrolling{place_.id, scrolls == 0};
      const std::optional<bool> moved = co_await action_.ask_as_input(place_.document, scrolling);
      if (moved != true) break;
      co_await action_.await_frames(place_.document, 2);
      runtime::OptionSearch found = co_await find_option(text);
      if (found.option) co_return found;
    }
    co_return runtime::OptionSearch();
  }

  Action& action_;
  core::Page& page_;
  Handle handle_;
  Place place_;
  Node node_;
  text::Strings picked_;
  std::optional<std::string> shown_before_;
  bool was_on_an_option_ = false;
  Ref search_box_ = 0;
  Ref option_ = 0;  // Where the option was last seen, until a click has been tried.
};

}  // namespace

Task<Acted> choose(Action& action, core::Page& page, Handle target, const std::vector<std::string>& options) {
  const Place place = action.view.place_of(target.ref);
  const runtime::PrepareSelect preparing{place.id, target.just_found, options};
  const std::optional<runtime::Selection> native = co_await action.ask(place.document, preparing);
  if (!native) {
    CustomDropdown dropdown(action, page, target);
    for (const auto& option : options) co_await dropdown.pick(option);
    co_return co_await dropdown.finish(options);
  }
  if (native->is_typed) co_return co_await fill(action, target, native->wanted, false);
  action.begin(place.document);
  const auto downloads = action.view.scene().downloads_started();
  const runtime::SelectOptions selecting{native->id, options};
  co_await action.ask_as_input(place.document, selecting);
  const runtime::FieldOutcome asking{native->id};
  const std::optional<runtime::FieldValue> now = co_await action.read_back(place.document, asking);
  if (!now || !now->value) co_return Acted{evidence_of_leaving(action), {native->node}, native->wanted};
  if (now->value != native->wanted && now->value == native->prompt) {
    const std::optional<bool> has_changed = co_await action.read_back(place.document, runtime::HasPageChanged());
    if (has_changed == true || action.has_page_reacted() || action.view.scene().downloads_started() != downloads) {
      co_return Acted{Evidence::unverified("the page changed and the list went back to its prompt, as a menu does"),
                      {native->node},
                      native->wanted};
    }
  }
  co_return Acted{
      Evidence::of_reading(now->value == native->wanted, "the page chose another option"), {native->node}, now->value};
}

}  // namespace tiller::web
