// Tells the Scene of a session's frames, worlds and dialogs.
#include "chromium/context.hpp"
#include "io/text.hpp"

namespace tiller::chromium {

void Context::follow_frames(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::page::FrameAttached>(
      [this](const auto& event) { scene_.frame_attached(event.frame_id, event.parent_frame_id); });
  session.on<cdp::page::FrameDetached>([this](const auto& event) {
    if (event.reason != "swap") scene_.frame_detached(event.frame_id);
  });
  session.on<cdp::page::FrameRequestedNavigation>([this](const auto& event) {
    if (event.disposition == "currentTab") scene_.navigation_requested(event.frame_id, event.url);
    if (event.disposition == "newTab" || event.disposition == "newWindow") scene_.popup_announced();
  });
  session.on<cdp::page::FrameStartedNavigating>(
      [this](const auto& event) { scene_.navigation_started(event.frame_id, event.url); });
  session.on<cdp::page::FrameStoppedLoading>(
      [this](const auto& event) { scene_.navigation_abandoned(event.frame_id); });
  session.on<cdp::page::NavigatedWithinDocument>(
      [this](const auto& event) { scene_.url_changed(event.frame_id, event.url); });
  session.on<cdp::page::FrameNavigated>([this](const auto& event) {
    const cdp::page::Frame& frame = event.frame;
    scene_.navigation_committed(frame.id, frame.unreachable_url.value_or(frame.url + frame.url_fragment.value_or("")),
                                frame.unreachable_url.has_value());
  });
  session.on<cdp::page::WindowOpen>([this](const auto&) { scene_.popup_announced(); });
}

void Context::follow_worlds(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::runtime::ExecutionContextCreated>([this, &target](const auto& event) {
    const cdp::runtime::ExecutionContextDescription& context = event.context;
    const Json details = context.aux_data.value_or(Json());
    const std::string frame = io::string_member(details, "frameId");
    const bool is_main = io::flag_member(details, "isDefault");
    if (!is_main && context.name != world_name_) return;
    Worlds& worlds = worlds_[frame];
    if (worlds.target.get() != &target) {
      worlds = {.target = targets_.at(target.session.id()), .is_called_by_number = browser_->is_old()};
      scene_.document_destroyed(frame);
    }
    (is_main ? worlds.main : worlds.isolated) = context.unique_id;
    (is_main ? worlds.main_number : worlds.isolated_number) = context.id;
    // An old engine runs its preload scripts only in later documents. The runtime does not mind a second start.
    const web::TabPtr tab = scene_.tab(target.tab);
    if (browser_->is_old() && browser_->has_guest() && (!is_main || (tab && !tab->is_ready))) {
      target.session.send(cdp::runtime::Evaluate{.expression = is_main ? web::lineage_script : web::runtime_script,
                                                 .unique_context_id = context.unique_id});
    }
    if (!is_main) scene_.document_created(frame);
  });
  session.on<cdp::runtime::BindingCalled>([this, &target](const auto& event) {
    if (event.name != announcing_function) return;
    const Json message = io::try_parse_json(event.payload).value_or(Json());
    if (options_.on_input && io::string_member(message, "kind") == "recorded") options_.on_input(message);
    scene_.announced(target.tab, message);
  });
  session.on<cdp::runtime::ExecutionContextDestroyed>([this](const auto& event) {
    const std::string& id = event.execution_context_unique_id;
    drop_worlds([&](const Worlds& worlds) { return worlds.isolated == id || worlds.main == id; });
  });
  session.on<cdp::runtime::ExecutionContextsCleared>([this, &target](const auto&) {
    drop_worlds([&](const Worlds& worlds) { return worlds.target.get() == &target; });
  });
}

void Context::follow_prompts(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::page::JavascriptDialogOpening>([this, &target](const auto& event) {
    if (scene_.dialog_opened(target.tab, {event.type, event.message, event.default_prompt.value_or("")})) {
      target.session.send(cdp::page::HandleJavaScriptDialog{.accept = true});
    }
  });
  session.on<cdp::page::JavascriptDialogClosed>([this, &target](const auto& event) {
    if (const auto tab = scene_.tab(target.tab); options_.on_input && tab && tab->dialog) {
      Json answer = {{"type", "handle_dialog"}, {"accept", event.result}};
      if (event.result && tab->dialog->type == "prompt") answer["text"] = event.user_input;
      options_.on_input({{"operation", answer}});
    }
    scene_.dialog_closed(target.tab);
  });
  session.on<cdp::page::FileChooserOpened>([this](const auto& event) {
    scene_.chooser_opened({event.frame_id, event.backend_node_id ? std::to_string(*event.backend_node_id) : "",
                           event.mode == "selectMultiple"});
  });
  session.on<cdp::input::DragIntercepted>([this, &target](const auto& event) {
    target.dragged = event.data;
    scene_.changed.notify();
  });
}

}  // namespace tiller::chromium
