#include "shell/sessions.hpp"

#include "io/system.hpp"
#include "platform/launcher.hpp"
#include "settings/project.hpp"
#include "settings/properties.hpp"
#include "shell/calls.hpp"

namespace tiller::shell {
namespace {

constexpr std::size_t most_sessions = 32;
constexpr const char* died =
    "is lost: its background process died. If a sandbox ends what each command starts, use tiller mcp instead";

/// These are each command's own, or are not about a session.
bool is_per_command(std::string_view key) {
  return key == "timeout" || key == "base.url" || key == "session" || key == "log.level" || key == "trace" ||
         key.starts_with("serve");
}

std::string given_value(const Request& request, std::string_view key) {
  if (const auto flag = request.flags.find(std::string(key)); flag != request.flags.end()) return flag->second;
  const auto variable = request.variables.find(variable_for(key));
  return variable == request.variables.end() ? "" : variable->second;
}

/// What a properties file says, whatever its comments and layout.
Variables properties_in(const fs::path& file) {
  Variables properties;
  for (const auto& each :
       fs::exists(file) ? parse_properties(io::read_text_file(file), file.string()) : std::vector<Property>())
    properties[each.key] = each.value;
  return properties;
}

/// A setting is never ignored: it holds already, or the command is refused.
void require_same_settings(const Request& request, const Request& opener, const std::vector<fs::path>& files) {
  const Request bare{.variables = opener.variables};
  for (const SettingInfo& setting : known_settings()) {
    const std::string key(setting.key);
    const std::string wanted = given_value(request, key);
    const bool is_unchanged =
        wanted == given_value(opener, key) || (!request.flags.contains(key) && wanted == given_value(bare, key));
    if (wanted.empty() || is_unchanged || is_per_command(key)) continue;
    Variables flags = opener.flags;
    flags[key] = wanted;
    if (Settings::load(flags, opener.variables, files) != Settings::load(opener.flags, opener.variables, files))
      throw Error(Code::invalid, "{} was opened with another {}; close it first, or name a new one with -s",
                  called(request.session), variable_for(key));
  }
}

/// Browsers are started from this process, but on the caller's screen and from its PATH.
void take_surroundings(const Request& request) {
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "PATH", "XDG_CONFIG_HOME", "CHROME_CONFIG_HOME",
                           "CHROME_USER_DATA_DIR"}) {
    const auto found = request.variables.find(name);
    io::set_variable(name, found == request.variables.end() ? "" : found->second);
  }
}

}  // namespace

/// Sessions that want the same browser share it, each in a context of its own.
struct Sessions::Browsers {
  Browsers(io::Loop& loop, Settings chosen) : settings(std::move(chosen)), http(loop) {}

  Settings settings;
  io::HttpClient http;
  std::unique_ptr<core::Platforms> platforms = platform::make_platforms(settings, http);
};

struct Sessions::Open {
  class Borrowed final : public core::Platforms {
   public:
    explicit Borrowed(std::shared_ptr<Browsers> browsers) : browsers_(std::move(browsers)) {}
    Task<std::unique_ptr<core::Context>> open(const ContextOptions& options, const Deadline& deadline) override {
      return browsers_->platforms->open(options, deadline);
    }

   private:
    std::shared_ptr<Browsers> browsers_;
  };

  Open(io::Loop& loop, Request request, Settings settings, std::shared_ptr<Browsers> browsers)
      : opener(std::move(request)),
        own_workspace(std::in_place, loop, std::move(settings), std::make_unique<Borrowed>(std::move(browsers))),
        workspace(*own_workspace),
        own_session(std::in_place, workspace, workspace.defaults()),
        session(*own_session) {}
  Open(Request request, session::Workspace& lent_workspace, session::Session& lent)
      : opener(std::move(request)), workspace(lent_workspace), session(lent), has_page(true) {}

  /// Paths, secrets and waits are the caller's.
  void adapt_to(const Request& request) {
    core::Options& options = session.driver.options();
    const Settings asked = Settings::load(request.flags, request.variables, {});
    options.context.files = FileAccess().from(request.folder);
    options.timeout =
        given_value(request, "timeout").empty() ? session.capabilities.driver.timeout : Millis(asked.timeout_ms);
    options.base_url = asked.base_url.empty() ? session.capabilities.driver.base_url : asked.base_url;
    Secrets secrets(request.variables);
    secrets.learn_from(session.driver.secrets());
    session.driver.secrets() = std::move(secrets);
  }

  Request opener;
  fs::path settings_file = settings_file_for(opener.folder);
  Variables properties = properties_in(settings_file);
  std::optional<session::Workspace> own_workspace;
  session::Workspace& workspace;
  std::optional<session::Session> own_session;
  session::Session& session;
  bool has_page = false;
  Clock::time_point used_at = Clock::now();
  Subscription idleness;
  std::shared_ptr<Cancellation> life = std::make_shared<Cancellation>();
};

Sessions::Sessions(io::Loop& loop, const Place& place, std::function<void()> on_ended)
    : loop_(loop), place_(place), on_ended_(std::move(on_ended)) {}
Sessions::~Sessions() = default;

std::shared_ptr<Sessions::Browsers> Sessions::browsers_for(const Settings& settings) {
  const Settings wanted{.browser = settings.browser,
                        .browser_path = io::has_folder(settings.browser_path)
                                            ? fs::absolute(settings.browser_path).string()
                                            : settings.browser_path,
                        .browser_url = settings.browser_url,
                        .browser_headers = settings.browser_headers,
                        .transport = settings.transport,
                        .sandbox = settings.sandbox,
                        .mirror = settings.mirror};
  std::erase_if(browsers_, [](const auto& each) { return each.expired(); });
  for (const auto& each : browsers_) {
    if (each.lock()->settings == wanted) return each.lock();
  }
  auto made = std::make_shared<Browsers>(loop_, wanted);
  browsers_.push_back(made);
  return made;
}

Sessions::OpenPtr Sessions::start(const Request& request) {
  if (open_.size() >= most_sessions)
    throw Error(Code::limit, "{} sessions are open, which is the limit", most_sessions);
  take_surroundings(request);
  // Settings name files from the caller's folder. Nothing else runs before the folder is changed back.
  const Subscription returning(this, [](Sessions* /*self*/) {
    std::error_code ignored;
    fs::current_path("/", ignored);
  });
  fs::current_path(request.folder);
  const Settings settings = Settings::load(request.flags, request.variables, {settings_file_for(request.folder)});
  const auto open = std::make_shared<Open>(loop_, request, settings, browsers_for(settings));
  place_.foretell(request.session, died);
  return open_[request.session] = open;
}

void Sessions::adopt(session::Workspace& workspace, session::Session& session) {
  const Request opener{.session = workspace.settings.session,
                       .folder = fs::current_path().string(),
                       .variables = workspace.settings.variables};
  session.driver.options().is_unattended = false;
  place_.foretell(opener.session, died);
  watch_for_idleness(open_[opener.session] = std::make_shared<Open>(opener, workspace, session));
}

bool Sessions::is_current(const OpenPtr& open) const {
  const auto found = open_.find(open->opener.session);
  return found != open_.end() && found->second == open;
}

Task<Answer> Sessions::answer(const Request& request, const Deadline& deadline) {
  if (request.verb == "sessions") co_return list();
  if (request.verb.starts_with("close")) co_return co_await close(request);
  if (request.build != build_)
    throw Error::unavailable(Code::unsupported,
                             fmt::format("this project's sessions were opened by tiller {}, and this is {}; go on with "
                                         "that one, or run tiller close --all",
                                         build_, request.build));
  co_return co_await use(request, deadline);
}

Task<Answer> Sessions::use(const Request& request, const Deadline& deadline) {
  for (;;) {
    const bool is_new = !open_.contains(request.session);
    if (is_new && request.verb != "open") throw place_.absence_of(request.session);
    const OpenPtr open = is_new ? start(request) : open_.at(request.session);
    if (properties_in(open->settings_file) != open->properties)
      throw Error(Code::invalid, "{} has changed since {} was opened; run tiller close, and open it again",
                  open->settings_file.string(), called(request.session));
    require_same_settings(request, open->opener, {open->settings_file});
    const Subscription turn = co_await open->session.driver.take_turn(deadline);
    if (!is_current(open)) continue;
    open->idleness.reset();
    const Subscription idling(this, [open](Sessions* self) { self->watch_for_idleness(open); });
    const Deadline living = deadline.cancelled_by(open->life);
    Answer answer;
    try {
      answer = co_await go_on(open, request, living);
    } catch (const std::exception&) {
      answer.error = current_error();
    }
    open->has_page |= !answer.error;
    // A session whose first page did not open, or whose browser a step has closed, would be a blank one.
    const driver::Driver& driver = open->session.driver;
    if (is_current(open) && (!open->has_page || !driver.is_open())) {
      open_.erase(request.session);
      place_.forget(request.session);
      co_await open->session.driver.close(deadline);
    }
    co_return answer;
  }
}

Task<Answer> Sessions::go_on(OpenPtr open, const Request& request, const Deadline& deadline) {
  open->adapt_to(request);
  driver::Driver& driver = open->session.driver;
  std::string remarks;
  if (request.verb == "open" && driver.has_lost_browser()) {
    const core::Command afresh{command::CloseSession()};
    co_await driver.run(afresh, deadline, driver::Origin::tiller);
    remarks = "the browser had closed, so this is a new one, without the earlier tabs and logins\n";
  }
  // `open URL` must not replace the page of a tab that is the user's.
  if (request.verb == "open" && request.calls.front()["verb"] == "act") co_await driver.return_to_own_tab(deadline);
  if (!open->has_page && !driver.options().context.headless && !io::has_display())
    remarks += "running headless, because there is no display\n";
  Answer answer = co_await perform_calls(open->session, request.calls, deadline);
  answer.text.insert(0, remarks);
  co_return answer;
}

void Sessions::watch_for_idleness(const OpenPtr& open) {
  open->used_at = Clock::now();
  const Millis limit(open->workspace.settings.session_idle_ms);
  if (limit.count() == 0 || !is_current(open)) return;
  open->idleness = loop_.at(Clock::now() + limit, [this, held = std::weak_ptr(open)] {
    ending_.start(end_idle(held.lock())).on_ready([this](const auto&) { on_ended_(); });
  });
}

Task<> Sessions::end_idle(OpenPtr open) {
  const double seconds = open->workspace.settings.session_idle_ms / 1000.0;
  const std::string fate = fmt::format("ended after it was idle for {} s, which --session-idle sets", seconds);
  co_await end(std::move(open), fate);
}

Task<Answer> Sessions::end(OpenPtr open, std::string fate) {
  const std::string name = open->opener.session;
  open_.erase(name);
  open->idleness.reset();
  open->life->cancel(Error(Code::cancelled, "the session was closed"));
  place_.forget(name);
  if (!fate.empty()) place_.foretell(name, fate);
  const Deadline unhurried(loop_);
  driver::Driver& driver = open->session.driver;
  const Subscription turn = co_await driver.take_turn(unhurried);
  co_await driver.close(unhurried);
  const recording::Recordings& kept = driver.recorder().recordings();
  Answer answer{.text = "closed " + called(name), .report = kept.to_json()};
  if (!kept.trace.empty()) answer.text += "\ntrace: " + kept.trace.string();
  for (const fs::path& video : kept.videos) answer.text += "\nvideo: " + video.string();
  for (const std::string& problem : kept.problems) answer.text += "\nwarning: " + problem;
  co_return answer;
}

Task<text::Strings> Sessions::end_each(std::string fate) {
  text::Strings told;
  while (!open_.empty()) {
    const Answer one = co_await end(open_.begin()->second, fate);
    told.push_back(one.text);
  }
  co_return told;
}

Task<> Sessions::end_all(std::string fate) {
  co_await end_each(fate);
  const Deadline unhurried(loop_);
  co_await ending_.join(unhurried);
}

Task<Answer> Sessions::close(const Request& request) {
  if (request.verb == "close" && open_.contains(request.session)) co_return co_await end(open_.at(request.session), "");
  Answer answer;
  text::Strings lines;
  if (request.verb == "close") {
    place_.forget(request.session);
  } else {
    lines = co_await end_each("");
    place_.forget_all();
  }
  answer.text = lines.empty() ? called(request.session) + " is not open" : text::join(lines, "\n");
  co_return answer;
}

Answer Sessions::list() const {
  Answer answer{.report = {{"sessions", Json::array()}}};
  text::Strings lines;
  for (const auto& [name, open] : open_) {
    const driver::Driver& driver = open->session.driver;
    const std::string url =
        driver.has_lost_browser() ? "(its browser has gone)" : driver.secrets().redact(driver.url());
    const auto idle = elapsed_since(open->used_at).count() / 1000;
    answer.report["sessions"].push_back({{"name", name}, {"url", url}, {"idle_seconds", idle}});
    lines.push_back(fmt::format("{}  {}  idle {} s", name, url, idle));
  }
  answer.text = lines.empty() ? "no session is open" : text::join(lines, "\n");
  return answer;
}

}  // namespace tiller::shell
