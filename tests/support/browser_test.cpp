#include "support/browser_test.hpp"

#include <set>

#include "platform/launcher.hpp"

namespace tiller::testing {
namespace {

/// One browser serves all the tests, each in a context of its own.
class SharedPlatforms final : public core::Platforms {
 public:
  explicit SharedPlatforms(io::Loop& loop) {
    static const Settings settings = Settings::load({}, browser_variables(), {});
    static io::HttpClient http(loop);
    static const auto platforms = platform::make_platforms(settings, http);
    shared_ = platforms.get();
  }

  Task<std::unique_ptr<core::Context>> open(const ContextOptions& options, const Deadline& deadline) override {
    return shared_->open(options, deadline);
  }

 private:
  core::Platforms* shared_;
};

}  // namespace

Variables browser_variables() {
  Variables variables = process_variables();
  std::erase_if(variables, [](const auto& entry) {
    const std::set<std::string> kept{"TILLER_BROWSER", "TILLER_BROWSER_PATH", "TILLER_TRANSPORT", "TILLER_SANDBOX"};
    return !kept.contains(entry.first);
  });
  return variables;
}

bool is_firefox() { return browser_variables()["TILLER_BROWSER"] == "firefox"; }

io::Loop& BrowserTest::loop() {
  static io::Loop instance;
  return instance;
}

BrowserTest::BrowserTest() { restart(); }
void BrowserTest::TearDown() { io::block_on(loop(), toolbox->close()); }

void BrowserTest::await_request(const std::string& path) {
  const auto arrival = io::offload(loop(), [this, path] {
    site.await_request(path);
    return true;
  });
  const Deadline unhurried(loop());
  io::block_on(loop(), arrival.get(unhurried));
}

void BrowserTest::restart(Variables settings, Variables variables) {
  if (toolbox) io::block_on(loop(), toolbox->close());
  toolbox.reset();
  settings["home"] = (folder() / "home").string();
  settings.emplace("base.url", site.url());
  if (is_firefox()) settings.emplace("browser", "firefox");
  workspace = std::make_unique<session::Workspace>(loop(), Settings::load(settings, std::move(variables), {}),
                                                   std::make_unique<SharedPlatforms>(loop()));
  workspace->files = FileAccess({folder()});
  toolbox = std::make_unique<tools::Toolbox>(*workspace);
}

tools::Reply BrowserTest::call(const std::string& tool, const Json& arguments) {
  return io::block_on(loop(), toolbox->call(*tools::Toolbox::find(tool), arguments, Deadline(loop()), nullptr));
}

Json BrowserTest::call_json(const std::string& tool, const Json& arguments) {
  const std::string text = call(tool, arguments).text;
  return io::try_parse_json(text).value_or(Json{{"error", text}});
}

std::string BrowserTest::act(const std::string& operations) {
  return call("act", {{"ops", "[" + text::replace_all(text::replace_all(operations, "'", "\""), "`", "'") + "]"}}).text;
}

std::string BrowserTest::open(const std::string& html) {
  site.page("/", html);
  return act("{'type':'navigate','url':'/'}");
}

std::string BrowserTest::ref(const std::string& label) {
  const std::string page = call("snapshot", {{"max_tokens", 1'000'000}}).text;
  const std::size_t exact = page.find('"' + label + '"');
  const std::size_t start = page.find("[e", exact != std::string::npos ? exact : page.find(label));
  if (start == std::string::npos) throw std::runtime_error("no ref for " + label + " in:\n" + page);
  return page.substr(start + 1, page.find(']', start) - start - 1);
}

std::string BrowserTest::on(const std::string& type, const std::string& label, const std::string& more) {
  const bool is_ref = label.size() > 1 && label[0] == 'e' && text::is_digit(label[1]);
  return act(
      fmt::format("{{'type':'{}','ref':'{}'{}{}}}", type, is_ref ? label : ref(label), more.empty() ? "" : ",", more));
}

std::string BrowserTest::fill(const std::string& label, const std::string& text) {
  return call("act", {{"ops", {{"type", "send_keys"}, {"ref", ref(label)}, {"text", text}}}}).text;
}

std::string BrowserTest::refused(const std::string& type, const std::string& label, const std::string& more) {
  return on(type, label, more + (more.empty() ? "" : ",") + "'timeout':0");
}

std::string BrowserTest::value_of(const std::string& script) {
  std::string reply = call("act", {{"ops", {{"type", "evaluate"}, {"script", script}}}}).text;
  constexpr std::string_view opening = "evaluated to ";
  if (!reply.starts_with(opening)) return reply;
  return io::to_plain_text(
      io::parse_json(reply.substr(opening.size(), reply.find('\n') - opening.size()), "the value"));
}

}  // namespace tiller::testing
