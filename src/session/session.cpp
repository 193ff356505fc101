#include "session/session.hpp"

#include "core/durable.hpp"
#include "io/log.hpp"
#include "language/grammar/grammar.hpp"
#include "platform/launcher.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::session {
namespace {

core::Options with_artifacts(core::Options options, const Settings& settings, const std::string& id) {
  if (options.artifacts.empty()) options.artifacts = settings.home / "artifacts" / id;
  return options;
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
  io::keep_private(settings.home);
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
  const bool is_at_top = !fs::current_path().has_relative_path();
  std::vector<fs::path> roots{is_at_top ? settings.home : fs::current_path(), settings.home};
  roots.insert(roots.end(), settings.roots.begin(), settings.roots.end());
  if (confines_files) files = FileAccess(roots).from(is_at_top ? settings.home : "");
}

bool Workspace::can_open_early(const core::Options& options) const {
  const auto& context = options.context;
  return settings.browser_url.empty() && context.platform != "android" && context.platform != "ios" &&
         !context.attaches && context.profile.empty() && context.headless && options.video == core::Keeping::off;
}

Capabilities Workspace::defaults() const {
  Capabilities usual{.driver = {.context = {.headless = settings.headless,
                                            .allowed_hosts = allowed_hosts,
                                            .files = files,
                                            .attaches = settings.attaches,
                                            .takes_open_page = settings.takes_open_page,
                                            .real_time = settings.real_time},
                                .base_url = settings.base_url,
                                .timeout = Millis(settings.timeout_ms),
                                .operations = settings.operations,
                                .updates_baselines = settings.updates_baselines,
                                .is_unattended = is_unattended,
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
  recorder_ = driver.steps.subscribe([this](const core::Command& operation, const wire::Report& result) {
    transcript_.add(operation, result, driver.secrets());
  });
}

}  // namespace tiller::session
