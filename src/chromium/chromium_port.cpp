#include "chromium/chromium_port.hpp"

#include "chromium/debugger.hpp"
#include "chromium/scripting.hpp"
#include "core/saved_state.hpp"
#include "io/charset.hpp"
#include "io/text.hpp"

namespace tiller::chromium {
namespace {

using io::all_of;
using web::KeyEvent;
using web::MouseEvent;

constexpr int jpeg_quality = 80;

cdp::input::DispatchMouseEvent mouse_command(const MouseEvent& event) {
  const char* button = event.is_right_button ? "right" : event.is_middle_button ? "middle" : "left";
  const int buttons = event.is_right_button ? 2 : event.is_middle_button ? 4 : 1;
  switch (event.kind) {
    case MouseEvent::Kind::press: return {"mousePressed", event.at.x, event.at.y, button, buttons, event.clicks};
    case MouseEvent::Kind::release: return {"mouseReleased", event.at.x, event.at.y, button, 0, event.clicks};
    case MouseEvent::Kind::drag: return {"mouseMoved", event.at.x, event.at.y, button, buttons};
    case MouseEvent::Kind::wheel:
      return {.type = "mouseWheel", .x = event.at.x, .y = event.at.y, .delta_x = event.turn.x, .delta_y = event.turn.y};
    default: return {"mouseMoved", event.at.x, event.at.y};
  }
}

Future<> send_as_drag(Target& target, const Json& data, const MouseEvent& event) {
  const auto send = [&](const char* type) {
    return target.session.send(cdp::input::DispatchDragEvent{type, event.at.x, event.at.y, data, event.modifiers});
  };
  if (!std::exchange(target.has_entered_drop_zone, true)) send("dragEnter");
  return send(event.kind == MouseEvent::Kind::release ? "drop" : "dragOver");
}

Future<> send_key(const cdp::Session& session, const KeyEvent& event, bool is_mac) {
  if (event.kind == KeyEvent::Kind::insert) return session.send(cdp::input::InsertText{event.text});
  const char* type = event.kind == KeyEvent::Kind::up ? "keyUp" : event.text.empty() ? "rawKeyDown" : "keyDown";
  cdp::input::DispatchKeyEvent command{type, event.modifiers, event.text, event.code, event.key, event.virtual_code};
  if (event.is_repeat) command.auto_repeat = true;
  if (event.location() != 0) command.location = event.location();
  if (const std::string editing = is_mac ? web::mac_editing_command(event) : ""; !editing.empty())
    command.commands = {editing};
  return session.send(command);
}

/// The browser makes its own mouse events and click of a tap.
cdp::input::DispatchTouchEvent touch_command(const MouseEvent& event) {
  if (event.kind == MouseEvent::Kind::release) return {"touchEnd", Json::array(), event.modifiers};
  const Json finger = {{"x", event.at.x}, {"y", event.at.y}};
  return {event.kind == MouseEvent::Kind::press ? "touchStart" : "touchMove", Json::array({finger}), event.modifiers};
}

Json as_cookie_parameter(const core::Cookie& cookie) {
  Json parameter = {{"name", cookie.name}, {"value", cookie.value}, {"httpOnly", cookie.is_http_only}};
  if (!cookie.url.empty()) parameter["url"] = cookie.url;
  if (!cookie.domain.empty()) parameter.update({{"domain", cookie.domain}, {"path", "/"}});
  if (!cookie.path.empty()) parameter["path"] = cookie.path;
  if (cookie.is_secure) parameter["secure"] = true;
  if (!cookie.same_site.empty()) parameter["sameSite"] = cookie.same_site;
  if (cookie.expires > 0) parameter["expires"] = cookie.expires;
  if (!cookie.partition.empty())
    parameter["partitionKey"] = {{"topLevelSite", cookie.partition}, {"hasCrossSiteAncestor", cookie.is_cross_site}};
  return parameter;
}

/// The protocol decodes a body that names no charset as windows-1252, where fetch() and XMLHttpRequest take UTF-8.
std::string as_fetch_reads(const std::string& decoded) {
  std::string bytes;
  for (const std::string_view character : text::characters(decoded)) {
    // The five bytes that windows-1252 leaves out stand for themselves.
    const auto byte = character.size() == 1
                          ? std::string(character)
                          : io::convert_text(character, "UTF-8", character[0] == '\xC2' ? "LATIN1" : "CP1252");
    if (!byte) return decoded;
    bytes += *byte;
  }
  return io::convert_text(bytes, "UTF-8", "UTF-8").value_or(decoded);
}

class ChromiumPort final : public web::Port {
 public:
  explicit ChromiumPort(std::unique_ptr<Context> context) : context_(std::move(context)) {}

  [[nodiscard]] core::Platform platform() const override { return core::Platform::chromium; }
  [[nodiscard]] bool taps() const override { return context_->has_touch(); }
  [[nodiscard]] bool is_mac() const override { return context_->browser().is_mac(); }
  web::Scene& scene() override { return context_->scene(); }
  Task<> close(const Deadline& deadline) override { return context_->close(deadline); }
  Task<> confirm_alive(const Deadline& deadline) override { return context_->browser().confirm_alive(deadline); }

  Future<std::string> call(const std::string& frame, std::string_view method, const Json& arguments) override {
    return call_runtime(context_->worlds_of(frame), method, arguments);
  }

  Future<> load_library(const std::string& frame, const char* script) override {
    const Worlds worlds = context_->worlds_of(frame);
    return worlds.target->session
        .send(cdp::runtime::Evaluate{.expression = fmt::format("{}\n;0", script), .unique_context_id = worlds.isolated})
        .then([](const auto&) { return Nothing(); });
  }
  web::Debugger* debugger() override { return &debugger_; }

  void request_runtime(const std::string& frame) override {
    // A lazy frame that has not begun to load would get a world with no runtime in it.
    if (const auto asked = scene().frame(frame); asked && asked->url.empty() && asked->destination.empty()) return;
    send(frame, cdp::page::CreateIsolatedWorld{.frame_id = frame, .world_name = context_->world_name()});
  }

  Task<std::string> identify_owner(std::string frame, std::string parent, const Deadline& deadline) override {
    return identify_frame_owner(context_->worlds_of(parent), std::move(frame), deadline);
  }

  Task<> reveal_closed_roots(std::vector<std::string> frames, const Deadline& deadline) override {
    std::map<std::string, std::vector<Worlds>> by_process;
    for (const auto& frame : frames) {
      const Worlds worlds = context_->worlds_of(frame);
      by_process[worlds.target->id].push_back(worlds);
    }
    for (const auto& entry : by_process) co_await reveal_closed_roots_in(entry.second, deadline);
  }

  Task<Json> evaluate(std::string frame, std::string script, std::uint32_t element, const Deadline& deadline) override {
    return evaluate_script(context_->worlds_of(frame), std::move(script), element, deadline);
  }

  Future<> mouse(const std::string& tab, const std::vector<MouseEvent>& events) override {
    const TargetPtr target = context_->target_of(tab);
    std::vector<Future<>> replies;
    replies.reserve(events.size());
    for (const MouseEvent& event : events) {
      if (event.is_finger) {
        if (event.kind != MouseEvent::Kind::move) replies.push_back(target->session.send(touch_command(event)));
        continue;
      }
      cdp::input::DispatchMouseEvent command = mouse_command(event);
      if (event.held_buttons != 0) command.buttons = command.buttons.value_or(0) | event.held_buttons;
      // What a mouse with no sensor reports while a button is down.
      if (command.buttons.value_or(0) != 0) command.force = 0.5;
      if (event.modifiers != 0) command.modifiers = event.modifiers;
      replies.push_back(target->dragged ? send_as_drag(*target, *target->dragged, event)
                                        : target->session.send(command));
      if (event.kind == MouseEvent::Kind::release) target->dragged.reset();
    }
    return all_of(replies);
  }

  Future<> keys(const std::string& frame, const std::vector<KeyEvent>& events) override {
    const TargetPtr target = context_->target_of(frame);
    std::vector<Future<>> replies;
    replies.reserve(events.size());
    for (const KeyEvent& event : events) replies.push_back(send_key(target->session, event, is_mac()));
    return all_of(replies);
  }

  void take_over_drags(const std::string& tab, bool enabled) override {
    const TargetPtr target = context_->target_of(tab);
    if (const auto undropped = std::exchange(target->dragged, std::nullopt))
      target->session.send(cdp::input::DispatchDragEvent{"dragCancel", 0, 0, *undropped});
    target->has_entered_drop_zone = false;
    target->session.send(cdp::input::SetInterceptDrags{enabled});
  }

  Task<> await_native_drag(std::string tab, const Deadline& deadline) override {
    const TargetPtr target = context_->target_of(tab);
    const Deadline soon = deadline.within(Millis(1000));
    for (bool in_time = true; in_time && !target->dragged;) in_time = co_await scene().changed.wait(soon);
  }

  void carry_files(const std::string& tab, const std::vector<std::string>& paths) override {
    if (context_->browser().is_remote()) throw Error(Code::unsupported, "files cannot be dropped in a remote browser");
    constexpr int copy_link_or_move = 1 | 2 | 16;
    const TargetPtr target = context_->target_of(tab);
    target->dragged = Json{{"items", Json::array()}, {"files", paths}, {"dragOperationsMask", copy_link_or_move}};
    target->has_entered_drop_zone = false;
  }

  Task<> set_files(std::string frame, std::uint32_t input, std::vector<std::string> paths,
                   const Deadline& deadline) override {
    return set_input_files(context_->worlds_of(frame), {.element = input}, std::move(paths),
                           context_->browser().is_remote(), deadline);
  }

  Task<> answer_chooser(web::FileChooser chooser, std::vector<std::string> paths, const Deadline& deadline) override {
    return set_input_files(context_->worlds_of(chooser.frame), {.backend_node = std::stoi(chooser.input)},
                           std::move(paths), context_->browser().is_remote(), deadline);
  }

  Future<> answer_dialog(const std::string& tab, bool accept, const std::string& text) override {
    return send(tab, cdp::page::HandleJavaScriptDialog{.accept = accept, .prompt_text = text});
  }

  Future<std::string> navigate(const std::string& tab, const std::string& url) override {
    return send(tab, cdp::page::Navigate{url}).then([](const cdp::page::Navigate::Result& result) {
      // Downloads and empty responses are aborted too, and leave the page as it was.
      return result.error_text == "net::ERR_ABORTED" ? "" : result.error_text.value_or("");
    });
  }

  Task<bool> traverse(std::string tab, int steps, const Deadline& deadline) override {
    Future<> going;
    if (steps == 0) {
      going = send(tab, cdp::page::Reload{});
    } else {
      const auto asking = send(tab, cdp::page::GetNavigationHistory{});
      const auto history = co_await asking.get(deadline);
      const auto index = static_cast<std::size_t>(history.current_index) + static_cast<std::size_t>(steps);
      if (index >= history.entries.size() || (index == 0 && history.entries[0].url == "about:blank")) co_return false;
      going = send(tab, cdp::page::NavigateToHistoryEntry{history.entries[index].id});
    }
    co_await going.get(deadline);
    co_return true;
  }

  void stop_loading(const std::string& tab) override {
    if (scene().tab(tab)) send(tab, cdp::page::StopLoading{});
  }

  Task<std::string> open_tab(const Deadline& deadline) override {
    if (is_guest()) co_return co_await context_->open_as_guest(deadline);
    const auto creating = browser().send(cdp::target::CreateTarget{"about:blank", context_->id()});
    auto created = co_await creating.get(deadline);
    co_return std::move(created.target_id);
  }
  Task<std::vector<web::UsersTab>> users_tabs(const Deadline& deadline) override {
    return context_->users_tabs(deadline);
  }
  Task<> take_users_tab(std::string tab, const Deadline& deadline) override {
    return context_->take_users_tab(std::move(tab), deadline);
  }
  void give_back(const std::string& tab) override { context_->give_back(tab); }

  Future<> close_tab(const std::string& tab) override { return browser().send(cdp::target::CloseTarget{tab}); }
  Future<> activate(const std::string& tab) override {
    // What the user is looking at stays in front.
    return is_guest() ? all_of({}) : send(tab, cdp::page::BringToFront{});
  }
  Future<> resize(const std::string& tab, int width, int height) override {
    return context_->resize(tab, width, height);
  }

  Future<std::string> capture(const std::string& tab, std::optional<Rect> clip, std::optional<Point> scrolled_to,
                              bool as_jpeg) override {
    cdp::page::CaptureScreenshot command{
        .format = as_jpeg ? "jpeg" : "png", .capture_beyond_viewport = !scrolled_to, .optimize_for_speed = true};
    if (as_jpeg) command.quality = jpeg_quality;
    if (clip) command.clip = {clip->x, clip->y, clip->width, clip->height, 1};
    // A tab in the background draws no frames, unless something is watching it.
    if (is_guest()) send(tab, cdp::page::StartScreencast{1, 1});
    return send(tab, command)
        .then([watched = is_guest() ? context_->target_of(tab) : nullptr](cdp::page::CaptureScreenshot::Result result) {
          if (watched) watched->session.send(cdp::page::StopScreencast{});
          return std::move(result.data);
        });
  }

  Future<std::string> print_pdf(const std::string& tab) override {
    return send(tab, cdp::page::PrintToPDF{.print_background = true, .prefer_css_page_size = true})
        .then([](cdp::page::PrintToPDF::Result result) { return std::move(result.data); });
  }

  Future<Body> response_body(const web::Traffic::Request& request) override {
    return send(request.frame, cdp::network::GetResponseBody{request.entry.id})
        .then([is_guess = !request.declares_charset](cdp::network::GetResponseBody::Result result) {
          if (result.base64encoded) return Body{text::from_base64(result.body), false};
          return Body{is_guess ? as_fetch_reads(result.body) : std::move(result.body)};
        });
  }

  Task<> apply_interception(const Deadline& deadline) override { return context_->apply_interception(deadline); }

  Task<> emulate(Emulation changes, const Deadline& deadline) override {
    return context_->emulate(std::move(changes), deadline);
  }
  Task<> add_script(std::string script, std::string tab, const Deadline& deadline) override {
    return context_->add_script(std::move(script), std::move(tab), deadline);
  }

  std::optional<Future<std::string>> loaded_file(const std::string& frame, const std::string& url) override {
    return send(frame, cdp::page::GetResourceContent{frame, url}).then([](cdp::page::GetResourceContent::Result file) {
      return file.base64encoded ? text::from_base64(file.content) : std::move(file.content);
    });
  }

  Task<std::string> take_video(std::string tab, const Deadline& deadline) override {
    const auto stopping = send(tab, cdp::page::StopScreenRecording{});
    const auto stopped = co_await stopping.get(deadline, "the video");
    std::string video;
    for (bool has_ended = false; !has_ended;) {
      const auto reading = send(tab, cdp::streams::Read{stopped.stream});
      const auto piece = co_await reading.get(deadline, "the video");
      video += piece.base64encoded == true ? text::from_base64(piece.data) : piece.data;
      has_ended = piece.eof;
    }
    co_return video;
  }

  Future<std::vector<core::Cookie>> cookies() override {
    return browser()
        .send(cdp::storage::GetCookies{context_->id()})
        .then([](const cdp::storage::GetCookies::Result& result) {
          std::vector<core::Cookie> stored;
          for (const Json& cookie : result.cookies) stored.push_back(core::read_cookie(cookie));
          return stored;
        });
  }

  Future<> set_cookies(const std::vector<core::Cookie>& cookies) override {
    cdp::storage::SetCookies command{.cookies = Json::array(), .browser_context_id = context_->id()};
    for (const core::Cookie& cookie : cookies) command.cookies.push_back(as_cookie_parameter(cookie));
    return browser().send(command);
  }

  Future<Json> send_cdp(const std::string& tab, const std::string& method, const Json& params) override {
    if (!std::ranges::all_of(method, [](char letter) { return letter == '.' || text::is_word_character(letter); }))
      throw Error(Code::invalid, "a command of the protocol is named like Page.enable");
    return context_->target_of(tab)->session.send_raw(method, io::to_text(params));
  }

 private:
  [[nodiscard]] bool is_guest() const { return context_->browser().has_guest(); }
  cdp::Session& browser() { return context_->browser().session(); }

  template <class Command>
  Future<typename Command::Result> send(const std::string& frame, const Command& command) {
    return context_->target_of(frame)->session.send(command);
  }

  std::unique_ptr<Context> context_;
  Debugger debugger_{*context_};
};

}  // namespace

std::unique_ptr<web::Port> make_port(std::unique_ptr<Context> context) {
  return std::make_unique<ChromiumPort>(std::move(context));
}

}  // namespace tiller::chromium
