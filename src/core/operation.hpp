// One command as it runs on a page.
#pragma once

#include "core/context.hpp"
#include "core/result.hpp"
#include "io/text.hpp"
#include "settings/secrets.hpp"

namespace tiller::core {

/// When a trace or a video is kept.
enum class Keeping : std::uint8_t { off, on, on_failure };

struct Options {
  ContextOptions context;
  std::string base_url;
  fs::path artifacts;
  Millis timeout{5000};                 ///< For a target, unless a command has its own.
  std::vector<std::string> operations;  ///< The only ones that callers may run; none allows all.
  bool updates_baselines = false;
  bool is_unattended = false;  ///< Nobody reads each reply, so a field that corrects its value fails the step.
  Keeping traces = Keeping::off;
  Keeping video = Keeping::off;
  bool trace_takes_screenshots = true;  ///< Else it has only those that are taken anyway.
};

/// The address at which the last action left the page, and whether the page had been led there rather than opened.
struct Stay {
  std::string url;
  bool was_led = false;

  [[nodiscard]] bool has_led_to(std::string_view now) const {
    return was_led || now.substr(0, now.find('#')) != std::string_view(url).substr(0, url.find('#')) || has_route(now);
  }

 private:
  /// Some applications keep their own paths after the #.
  [[nodiscard]] bool has_route(std::string_view now) const { return now != url && now.find("#/") != std::string::npos; }
};

/// What the commands of one user share, whichever page they are for.
struct Environment {
  Options options;
  Secrets secrets;
  io::HttpClient& http;
  std::vector<Exchange> exchanges;
  std::optional<PictureFrame> last_picture;
  std::vector<event::DownloadEnded> downloads;  ///< The latest that were saved, oldest first.
  std::optional<Millis> clock;                  ///< Where the pages' date is fixed, since 1970.
  bool has_made_baseline = false;
  /// Nodes as a text baseline has them.
  std::function<std::string(Nodes)> to_baseline;
  /// If set, it is awaited when an action has found its target.
  std::function<Task<>(Page&, Ref, const Deadline&)> before_acting;
  std::vector<Dialog> alerts;  ///< Those that the last action raised, and that no step has answered.
  bool has_moved_on = false;   ///< The page has come to another address since the last of the exchanges.
  std::optional<LastAction> last_action;
  Stay stay;  ///< Where the last action began, or where it went if that is just where it was told to go.
};

Timeouts usual_timeouts(Platform platform);
/// A command's `timeout` is for its target. Only where the command is itself a navigation is it for that.
Timeouts timeouts_for(const Command& command, const Options& options, Platform platform);

class Operation {
 public:
  /// Fills in the result. A failure is thrown, and leaves its circumstances in `result.failure`.
  Task<> execute(const Command& command);

  /// Afterwards, however it ended: hides the passwords that the command typed. `held` has each value that it gave a
  /// secret field, in order.
  void hide_passwords(const Command& command, const text::Strings& held) const;

  // For the commands.
  /// Throws a temporary Obstacle when a locator has no match, or too many.
  Task<Handle> locate(const Locator& target, bool includes_hidden = false);
  /// What shows, or else what is hidden.
  Task<Handle> locate_attached(const Locator& target);
  Task<std::optional<Handle>> locate_if_given(const std::optional<Locator>& target);
  /// All that match now, as a check of their count finds them.
  [[nodiscard]] Task<Matches> list(const Locator& target) const;
  /// Throws the Obstacle for several matches.
  [[noreturn]] void refuse_several(const Locator& target, Matches matches) const;
  /// Notes what an action was done to, and gives its evidence. Throws `mismatch` when the page contradicts it.
  Evidence accept(const Acted& acted) const;
  /// An address as the caller wrote it, made whole and checked against the access policy.
  [[nodiscard]] std::string allowed_url(const std::string& address) const;
  /// The path that was named, or else a new one among the artifacts.
  [[nodiscard]] fs::path output_path(const std::optional<std::string>& named, const std::string& default_name) const;

  Context& context;
  Page& page;
  Environment& environment;
  const FileAccess& files;
  Progress& progress;
  Result& result;
  bool holds_secret = false;  ///< A ${secret.NAME} was put into the command.
  bool has_own_timeout = false;
  bool is_check = false;
};

// One attempt at each command. A command without one here does not compile.
Task<> attempt(Operation& operation, const command::ClickElement& command);
Task<> attempt(Operation& operation, const command::DoubleClick& command);
Task<> attempt(Operation& operation, const command::RightClick& command);
Task<> attempt(Operation& operation, const command::Hover& command);
Task<> attempt(Operation& operation, const command::ClickAt& command);
Task<> attempt(Operation& operation, const command::DragAndDrop& command);
Task<> attempt(Operation& operation, const command::Scroll& command);
Task<> attempt(Operation& operation, const command::SendKeys& command);
Task<> attempt(Operation& operation, const command::SelectOption& command);
Task<> attempt(Operation& operation, const command::SetChecked& command);
Task<> attempt(Operation& operation, const command::PressKey& command);
Task<> attempt(Operation& operation, const command::TypeText& command);
Task<> attempt(Operation& operation, const command::SelectText& command);
Task<> attempt(Operation& operation, const command::Paste& command);
Task<> attempt(Operation& operation, const command::UploadFile& command);
Task<> attempt(Operation& operation, const command::HandleDialog& command);

Task<> attempt(Operation& operation, const command::Navigate& command);
Task<> attempt(Operation& operation, const command::GoBack& command);
Task<> attempt(Operation& operation, const command::GoForward& command);
Task<> attempt(Operation& operation, const command::Reload& command);
Task<> attempt(Operation& operation, const command::SetViewport& command);
Task<> attempt(Operation& operation, const command::FindElement& command);
Task<> attempt(Operation& operation, const command::GetElementText& command);
Task<> attempt(Operation& operation, const command::Evaluate& command);
Task<> attempt(Operation& operation, const command::TakeScreenshot& command);
Task<> attempt(Operation& operation, const command::SavePdf& command);

Task<> attempt(Operation& operation, const command::Expect& command);
Task<> attempt(Operation& operation, const command::WaitFor& command);
Task<> attempt(Operation& operation, const command::Pause& command);

Task<> attempt(Operation& operation, const command::HttpRequest& command);
Task<> attempt(Operation& operation, const command::MockRoute& command);
Task<> attempt(Operation& operation, const command::UnmockRoute& command);
Task<> attempt(Operation& operation, const command::SaveHar& command);
Task<> attempt(Operation& operation, const command::LoadHar& command);

Task<> attempt(Operation& operation, const command::GetConsole& command);
Task<> attempt(Operation& operation, const command::GetNetwork& command);
Task<> attempt(Operation& operation, const command::Inspect& command);
Task<> attempt(Operation& operation, const command::Audit& command);
Task<> attempt(Operation& operation, const command::Explain& command);

Task<> attempt(Operation& operation, const command::GetStorage& command);
Task<> attempt(Operation& operation, const command::SetStorage& command);
Task<> attempt(Operation& operation, const command::ClearStorage& command);
Task<> attempt(Operation& operation, const command::SaveState& command);
Task<> attempt(Operation& operation, const command::LoadState& command);

Task<> attempt(Operation& operation, const command::Emulate& command);
Task<> attempt(Operation& operation, const command::SetClock& command);

Task<> attempt(Operation& operation, const command::SetFocus& command);
Task<> attempt(Operation& operation, const command::HoldKey& command);
Task<> attempt(Operation& operation, const command::InsertText& command);
Task<> attempt(Operation& operation, const command::TypeKeys& command);
Task<> attempt(Operation& operation, const command::EmulateMedia& command);
Task<> attempt(Operation& operation, const command::UseMouse& command);
Task<> attempt(Operation& operation, const command::ChooseOptions& command);
Task<> attempt(Operation& operation, const command::GiveFiles& command);
Task<> attempt(Operation& operation, const command::ReadProperty& command);
Task<> attempt(Operation& operation, const command::ListElements& command);
Task<> attempt(Operation& operation, const command::CallFunction& command);
Task<> attempt(Operation& operation, const command::SetContent& command);
Task<> attempt(Operation& operation, const command::AddInitScript& command);
Task<> attempt(Operation& operation, const command::ExposeFunction& command);

/// The property "js" is that `name` of the element, as the page's scripts see it.
Task<Json> read_property(Operation& operation, Ref ref, std::string property, std::string name);
/// The script that settles a call of an exposed function. The value of one that `has_failed` is the message.
std::string answer_to_call(const event::FunctionCalled& call, const Json& value, bool has_failed);
/// With the context's cookies and headers, and through its redirects. It needs no turn of the driver's. In place of a
/// page's paused request, it has the cookies that the browser would give that.
Task<io::HttpResponse> fetch(BrowserContext& context, Environment& environment, io::HttpRequest request,
                             std::optional<std::string> paused_id, Progress& progress, Deadline limit);

/// A language tag such as "de-DE", however it was spelt. Throws `invalid`.
std::string checked_locale(const std::string& written);

/// Captures a page and finishes the picture. Unless it is for the background, click_at then takes its coordinates.
/// With the secrets covered that the page draws as text.
Task<Capture> capture_page(Page& page, const Secrets& secrets, PictureRequest request, Progress& progress);
Task<Picture> take_picture(Page& page, Environment& environment, PictureRequest request, Progress& progress);

/// A route's pattern as a caller may write it: one without a scheme fits any start.
std::string whole_route_pattern(const std::string& pattern);

}  // namespace tiller::core
