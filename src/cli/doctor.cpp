// `tiller doctor`: what was found, and how to mend what was not.
#include "cli/commands.hpp"
#include "io/process.hpp"
#include "language/view/schema.hpp"
#include "llm/dialects.hpp"
#include "platform/launcher.hpp"

namespace tiller::cli {
namespace {

/// Text that is drawn with no font at all has no width.
constexpr const char* probe =
    "const pen = document.createElement('canvas').getContext('2d');"
    "({ agent: navigator.userAgent, hasFonts: pen.measureText('tiller').width > 0 })";

class Diagnosis {
 public:
  void add(const char* topic, bool is_well, const std::string& finding) {
    json_[topic] = {{"ok", is_well}, {"finding", finding}};
    lines_.push_back(fmt::format("{} {:8} {}", is_well ? "ok  " : "FAIL", topic, finding));
  }
  void show(bool as_json) const { print(as_json ? io::to_text(json_, 2) : text::join(lines_, "\n")); }

 private:
  Json json_ = Json::object();
  text::Strings lines_;
};

Task<bool> examine_browser(const Invocation& invocation, Diagnosis& diagnosis) {
  const Settings& settings = invocation.workspace.settings;
  session::Session session(invocation.workspace, invocation.workspace.defaults());
  const core::Command operation{command::Evaluate{.script = probe}};
  const Deadline deadline = invocation.deadline();
  const wire::Report result = co_await session.driver.run(operation, deadline);
  co_await session.driver.close(deadline);
  if (result.error) {
    diagnosis.add("browser", false, result.error->what());
    co_return false;
  }
  const std::string agent = io::string_member(result.value, "agent");
  const std::size_t version = std::min({agent.find("Chrome/"), agent.find("Firefox/"), agent.size()});
  const std::string place = platform::browser_place(settings, session.driver.options().context);
  diagnosis.add("browser", true,
                fmt::format("{} {}", place, agent.substr(version, agent.find(' ', version) - version)));
  diagnosis.add("sandbox", true,
                !settings.browser_url.empty() || text::contains(agent, "Firefox/") ? "as that browser has it"
                : io::is_root()    ? "off, because Chromium has none for root; run as another user to get it"
                : settings.sandbox ? "on"
                                   : "off, by the setting");
  const bool has_fonts = io::flag_member(result.value, "hasFonts");
  diagnosis.add("fonts", has_fonts,
                has_fonts ? "text is drawn" : "no font was found; install some (apt-get install fonts-liberation)");
  co_return true;
}

Task<bool> examine_model(const Invocation& invocation, Diagnosis& diagnosis) {
  llm::Model& model = invocation.workspace.model;
  if (!model.is_wanted()) {
    diagnosis.add("model", true,
                  "none, so only literal and cached steps run; set OPENAI_API_KEY or TILLER_MODEL for others");
    co_return true;
  }
  const llm::Prompt prompt{.system = R"(Answer in JSON, with "ok" true.)",
                           .messages = {{false, "Are you there?"}},
                           .schema = language::strict_object({{"ok", language::any_flag()}}),
                           .max_tokens = 200};
  llm::Usage usage;
  const Deadline deadline = invocation.deadline();
  try {
    const std::string answer = co_await model.complete(prompt, usage, deadline);
    if (!io::member(llm::extract_object(answer).value_or(Json::object()), "ok").is_boolean())
      throw Error(Code::model, "{} answers, but not in the JSON that it was asked for: {}", model.name(),
                  text::shorten(text::squeeze(answer), 200));
  } catch (const Error& error) {
    diagnosis.add("model", false, error.what());
    co_return false;
  }
  diagnosis.add("model", true, model.name() + " answers");
  co_return true;
}

}  // namespace

Task<int> doctor(const Invocation& invocation) {
  const session::Workspace& workspace = invocation.workspace;
  Diagnosis diagnosis;
  diagnosis.add("tiller", true, TILLER_VERSION ", with its state in " + workspace.settings.home.string());
  const bool has_browser = co_await examine_browser(invocation, diagnosis);
  const bool is_well = co_await examine_model(invocation, diagnosis);
  diagnosis.show(invocation.prints_json);
  co_return (has_browser && is_well) ? passed : unavailable;
}

}  // namespace tiller::cli
