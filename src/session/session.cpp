#include "session/session.hpp"

#include "core/durable.hpp"
#include "io/log.hpp"
#include "language/grammar.hpp"
#include "platform/launcher.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::session {
namespace {

constexpr std::size_t most_recorded = 1000;

core::Options with_artifacts(core::Options options, const Settings& settings, const std::string& id) {
  if (options.artifacts.empty()) options.artifacts = settings.home / "artifacts" / id;
  return options;
}

/// Operations that only look, or whose effect is on the disk, have no place in a test.
bool is_worth_replaying(const core::Command& operation) {
  using namespace command;
  return !operation.is<FindElement, GetElementText, ListTabs, GetConsole, GetNetwork, TakeScreenshot, SavePdf,
                       SaveState, StartBrowser>();
}

}  // namespace

Workspace::Workspace(io::Loop& event_loop, Settings chosen, std::unique_ptr<core::Platforms> own_platforms)
    : loop(event_loop),
      settings(std::move(chosen)),
      http(loop),
      model(settings, http),
      allowed_hosts(settings.allowed_hosts),
      platforms(std::move(own_platforms)),
      usual_capabilities_(capabilities_object(settings.capabilities, FileAccess())) {
  text::Strings known;
  for (const auto& spec : wire::vocabulary().operations) known.push_back(spec.type);
  for (const auto& type : settings.operations) {
    if (wire::vocabulary().find(type) == nullptr)
      throw Error(Code::invalid, "the operations setting names \"{}\"; did you mean {}?", type,
                  text::nearest(type, known));
  }
  // Where start_driver can warn, a setting has nobody to tell.
  if (const auto ignored = defaults().ignored; !ignored.empty())
    throw Error(Code::invalid, "in the capabilities setting, \"{}\" is not supported", ignored.front());
  if (settings.log_level != "off") log::set_level(settings.log_level);
}

Workspace::Workspace(io::Loop& event_loop, Settings chosen, bool confines_files)
    : Workspace(event_loop, std::move(chosen), nullptr) {
  platforms = platform::make_platforms(settings, http);
  const bool is_at_top = fs::current_path() == "/";
  std::vector<fs::path> roots{is_at_top ? settings.home : fs::current_path(), settings.home};
  roots.insert(roots.end(), settings.roots.begin(), settings.roots.end());
  if (confines_files) files = FileAccess(roots).from(is_at_top ? settings.home : "");
}

Capabilities Workspace::defaults() const {
  Capabilities usual{.driver = {.context = {.headless = settings.headless,
                                            .allowed_hosts = allowed_hosts,
                                            .files = files,
                                            .attaches = settings.attaches,
                                            .real_time = settings.real_time},
                                .base_url = settings.base_url,
                                .timeout = Millis(settings.timeout_ms),
                                .operations = settings.operations,
                                .updates_baselines = settings.updates_baselines,
                                .traces = keeping_named(settings.traces).value_or(core::Keeping::off),
                                .video = keeping_named(settings.video).value_or(core::Keeping::off)},
                     .agent = {.is_frozen = settings.frozen, .may_evaluate = settings.model_may_evaluate}};
  apply_capabilities(usual_capabilities_, settings, usual);
  return usual;
}

Session::Session(Workspace& workspace, Capabilities wanted)
    : id(text::now_as("%Y%m%d-%H%M%S-") + text::random_hex(8)),
      capabilities(std::move(wanted)),
      driver(*workspace.platforms, workspace.http, with_artifacts(capabilities.driver, workspace.settings, id),
             Secrets(workspace.settings.variables)),
      agent(driver, workspace.model, store::ReplayCache(workspace.settings.home / "cache"), capabilities.agent) {}

void Session::start_recording() {
  recorder_ = driver.steps.subscribe(
      [this](const core::Command& operation, const wire::Report& result) { record(operation, result); });
}

void Session::record(core::Command operation, const wire::Report& result) {
  if (!result.is_ok() || !is_worth_replaying(operation)) return;
  recording_is_cut_ |= recording_.size() == most_recorded;
  if (recording_is_cut_) return;
  const std::vector<core::Locator*> targets = operation.targets();
  for (core::Locator* target : targets) {
    if (target->ref() == 0 && wire::can_write(*target)) continue;
    unrecorded_ += result.targets.empty() ? 1 : 0;
    if (result.targets.empty()) return;
    *target = core::durable_locator(target == targets.front() ? result.targets.front() : result.targets.back());
  }
  if (result.typed_a_password || text::contains(operation.entered_text(), "${secret.STEP_PASSWORD")) {
    if (auto* fill = operation.as<command::SendKeys>()) fill->text = "${secret.PASSWORD}";
    if (auto* typing = operation.as<command::TypeText>()) typing->text = "${secret.PASSWORD}";
    if (auto* answer = operation.as<command::HandleDialog>()) answer->text = "${secret.PASSWORD}";
  }
  if (auto* navigation = operation.as<command::Navigate>();
      navigation != nullptr && navigation->password && Secrets::named_in(*navigation->password).empty())
    navigation->password = "${secret.HTTP_PASSWORD}";
  recording_.push_back(std::move(operation));
}

std::string Session::to_test() const {
  if (recording_.empty()) return {};
  std::string steps;
  for (const core::Command& recorded : recording_) {
    Json operation = wire::to_json(recorded);
    driver.secrets().redact_all(operation);
    for (const auto* field : {"body", "headers"}) {
      if (operation.contains(field)) operation[field] = mask_credentials(io::to_plain_text(operation[field]));
    }
    steps += "- " + language::to_sentence(wire::read_command(operation)) + "\n";
  }
  std::string notes;
  if (text::contains(steps, "${secret.")) notes += "Set TILLER_SECRET_NAME for each `${secret.NAME}` below.\n\n";
  if (unrecorded_ > 0)
    notes += fmt::format("Left out, for want of a lasting target: {}.\n\n",
                         text::counted(static_cast<std::size_t>(unrecorded_), "step"));
  if (recording_is_cut_) notes += fmt::format("Only the first {} steps were recorded.\n\n", most_recorded);
  return fmt::format("# Session {}\n\n{}## What succeeded\n\n{}", id, notes, steps);
}

}  // namespace tiller::session
