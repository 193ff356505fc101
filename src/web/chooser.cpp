#include "web/chooser.hpp"

namespace tiller::web {
namespace {

constexpr int most_scrolls = 200;
constexpr Millis chooser_patience{1000};

Obstacle takes_one_file() { return {Code::invalid, "it takes only one file", false}; }

/// Empty when choosing has taken the dropdown away, or opened a dialog.
Task<Json> choices_of(View& view, const Place& dropdown, const Json& arguments, const Deadline& deadline) {
  try {
    co_return co_await view.ask(dropdown.document, "choicesOf", arguments, deadline);
  } catch (const Error& error) {
    if (error.code() != Code::stale && error.code() != Code::dialog) throw;
  }
  co_return Json::object();
}

}  // namespace

Task<Json> Chooser::search_by_scrolling(const Place& dropdown, const Json& arguments, const Deadline& deadline) {
  Json scrolling = arguments;
  for (int scrolls = 0; scrolls < most_scrolls && !deadline.has_passed(); ++scrolls) {
    scrolling["fromTop"] = scrolls == 0;
    const Json moved = co_await view_.ask(dropdown.document, "scrollOptions", scrolling, deadline);
    if (moved != true) break;
    co_await view_.ask(dropdown.document, "framesPassed", argument("count", 2), deadline);
    Json found = co_await view_.ask(dropdown.document, "findOption", arguments, deadline);
    if (found.contains("option")) co_return found;
  }
  co_return Json::object();
}

Task<> Chooser::pick(Handle dropdown, const std::string& text, Entered& entered, const Deadline& deadline) {
  const Place place = view_.place_of(dropdown.ref);
  Json arguments = target_arguments(place);
  arguments["text"] = text;
  Json state = co_await view_.ask(place.document, "isOpenDropdown", arguments, deadline);
  entered.node = View::decode_node(*place.document, state["node"]);
  if (!io::flag_member(state, "isOpen")) co_await pointer_.point_at(dropdown, Gesture::click, deadline);

  const Deadline limit = deadline.renewed(Millis(15'000));
  Json found = co_await view_.ask(place.document, "findOption", arguments, limit);
  const Nodes first_options = View::decode_nodes(*place.document, found["others"]);
  dropdown.just_found = true;
  if (!found.contains("option") && io::flag_member(state, "takesText")) {
    co_await typist_.fill(dropdown, text, false, limit);
    found = co_await view_.ask(place.document, "findOption", arguments, limit);
  }
  if (!found.contains("option")) found = co_await search_by_scrolling(place, arguments, limit);
  if (!found.contains("option")) {
    Obstacle missing(Code::not_found, fmt::format("it has no option {}", io::to_text(text)), false);
    missing.related = first_options;
    // Left open, the list would cover the page. With no list, Escape would close the dialog around it.
    if (!first_options.empty() && entered.node.role != "listbox") co_await typist_.press("Escape", std::nullopt, limit);
    throw Obstacle(std::move(missing));
  }
  const Node option = View::decode_node(*place.document, found["option"]);
  entered.value = entered.value ? fmt::format("{}, {}", *entered.value, option.name) : option.name;
  const Handle handle{option.ref, true};
  if (io::flag_member(found, "isChosen")) co_return;
  arguments["texts"] = Json::array({text});
  const Json before = co_await choices_of(view_, place, arguments, limit);
  co_await pointer_.point_at(handle, Gesture::click, limit);
  // In a list of several that does not mark its choices, a click on one that was chosen takes it back.
  if (!io::flag_member(before, "showsAll")) co_return;
  const Json after = co_await choices_of(view_, place, arguments, limit);
  if (io::flag_member(after, "isOpen") && !io::flag_member(after, "showsAll"))
    co_await pointer_.point_at(handle, Gesture::click, limit);
}

Task<> Chooser::finish_choosing(const Place& dropdown, const Json& arguments, Entered& entered,
                                const Deadline& deadline) {
  const Deadline limit = deadline.renewed(Millis(15'000));
  Json state = co_await choices_of(view_, dropdown, arguments, limit);
  for (const Node& other : View::decode_nodes(*dropdown.document, state["others"])) {
    const Handle handle{other.ref, true};
    co_await pointer_.point_at(handle, Gesture::click, limit);
  }
  if (io::flag_member(state, "isOpen")) {
    co_await typist_.press("Escape", std::nullopt, limit);
    state = co_await choices_of(view_, dropdown, arguments, limit);
    // Earlier choices stay in a list that does not mark them, and the reply must say so.
    if (io::flag_member(state, "showsAll")) entered.value = io::string_member(state, "shown");
  }
  if (io::flag_member(state, "showsLastAlone")) {
    entered.loss = "it takes only one option, and now has";
    entered.value = io::string_member(state, "shown");
  }
}

Task<Entered> Chooser::choose(Handle target, const std::vector<std::string>& options, const Deadline& deadline) {
  const Place place = view_.place_of(target.ref);
  Json arguments = target_arguments(place, target.just_found);
  arguments["texts"] = options;
  settler_.begin(place.document);
  Entered entered;
  Json native;
  try {
    native = co_await view_.ask(place.document, "selectNative", arguments, deadline);
  } catch (const Error& error) {
    // The page's change listener runs inside the call, and may open a dialog.
    if (error.code() != Code::dialog) throw;
    entered.node.role = "combobox";
    entered.node.ref = target.ref;
    co_return entered;
  }
  if (native.is_null()) {
    for (const auto& option : options) co_await pick(target, option, entered, deadline);
    co_await finish_choosing(place, arguments, entered, deadline);
    co_return entered;
  }
  entered.node = View::decode_node(*place.document, native["node"]);
  entered.value = io::string_member(native, "value");
  if (native["value"] != native["wanted"]) entered.loss = "the page chose another option";
  co_await settler_.settle(deadline);
  co_return entered;
}

Task<Node> Chooser::upload(Handle target, const std::vector<std::string>& paths, const Deadline& deadline) {
  const Place place = view_.place_of(target.ref);
  Json input = co_await view_.ask(place.document, "fileInputFor", target_arguments(place, target.just_found), deadline);
  Node node;
  if (!input.is_null()) {
    if (paths.size() > 1 && !io::flag_member(input, "multiple")) throw takes_one_file();
    node = View::decode_node(*place.document, input["node"]);
    settler_.begin(place.document);
    const Deadline limit = view_.guarded(deadline);
    const auto failure = co_await io::failure_of(
        view_.port().set_files(frame_of(place.document)->id, input["id"].get<std::uint32_t>(), paths, limit));
    if (failure && failure->code() != Code::dialog) throw Error(*failure);
  } else {
    node = co_await pointer_.point_at(target, Gesture::click, deadline);
    Scene& scene = view_.scene();
    const Deadline soon = deadline.renewed(chooser_patience);
    for (bool in_time = true; in_time && !scene.chooser;) in_time = co_await scene.changed.wait(soon);
    const auto chooser = std::exchange(scene.chooser, std::nullopt);
    if (!chooser) throw Obstacle(Code::invalid, "it is no file input, and clicking it opened no file chooser", false);
    if (chooser->input.empty())
      throw Obstacle(Code::unsupported, "it opens a File System Access picker, which cannot be answered", false);
    if (paths.size() > 1 && !chooser->takes_several) throw takes_one_file();
    settler_.begin(nullptr);
    const Deadline limit = view_.guarded(deadline);
    const auto failure = co_await io::failure_of(view_.port().answer_chooser(*chooser, paths, limit));
    // The page may answer the files with a dialog, or by leaving.
    if (failure && failure->code() != Code::dialog && failure->code() != Code::stale) throw Error(*failure);
  }
  co_await settler_.settle(deadline);
  co_return node;
}

}  // namespace tiller::web
