#include "session/session.hpp"

#include "language/grammar.hpp"
#include "ops/vocabulary.hpp"
#include "platform/launcher.hpp"

namespace tiller::session {
namespace {

constexpr std::size_t most_recorded = 1000;

ops::DriverOptions with_artifacts(ops::DriverOptions options, const Settings& settings, const std::string& id) {
  if (options.artifacts.empty()) options.artifacts = settings.home / "artifacts" / id;
  return options;
}

/// Operations that only look, or whose effect is on the disk, have no place in a test.
bool is_worth_replaying(const std::string& type) {
  return !text::contains(
      " find_element get_element_text list_tabs get_console get_network take_screenshot save_pdf save_state "
      "start_browser ",
      " " + type + " ");
}

void replace_ref(Json& operation, const Node& node, const std::string& prefix) {
  const auto field = [&](std::string name) { return prefix.empty() ? text::lower(name) : prefix + name; };
  if (!operation.contains(field("Ref"))) return;
  operation.erase(field("Ref"));
  const std::string& name = node.name.empty() ? node.hint : node.name;
  operation[field("By")] = "role";
  operation[field("Value")] =
      name.empty() ? node.role : ops::role_value(node.role == "element" ? "any" : node.role, name);
  if (!node.within.empty()) operation[field("Within")] = node.within;
}

}  // namespace

Workspace::Workspace(io::Loop& event_loop, Settings chosen, std::unique_ptr<Platforms> own_platforms)
    : loop(event_loop),
      settings(std::move(chosen)),
      http(loop),
      model(settings, http),
      allowed_hosts(settings.allowed_hosts),
      platforms(std::move(own_platforms)),
      usual_capabilities_(capabilities_object(settings.capabilities, FileAccess())) {
  text::Strings known;
  for (const auto& spec : ops::vocabulary().operations) known.push_back(spec.type);
  for (const auto& type : settings.operations) {
    if (ops::vocabulary().find(type) == nullptr)
      throw Error(Code::invalid, "the operations setting names \"{}\"; did you mean {}?", type,
                  text::nearest(type, known));
  }
  // Where start_driver can warn, a setting has nobody to tell.
  if (const auto warnings = defaults().warnings; !warnings.empty())
    throw Error(Code::invalid, "in the capabilities setting, {}",
                warnings.front().substr(0, warnings.front().find(", and was")));
}

Workspace::Workspace(io::Loop& event_loop, Settings chosen, bool confines_files)
    : Workspace(event_loop, std::move(chosen), nullptr) {
  platforms = platform::make_platforms(settings, http);
  std::vector<fs::path> roots{fs::current_path(), settings.home};
  roots.insert(roots.end(), settings.roots.begin(), settings.roots.end());
  if (confines_files) files = FileAccess(roots);
}

Capabilities Workspace::defaults() const {
  Capabilities usual{
      .driver = {.surface = {.headless = settings.headless, .allowed_hosts = allowed_hosts, .files = files},
                 .base_url = settings.base_url,
                 .timeout = Millis(settings.timeout_ms),
                 .operations = settings.operations},
      .agent = {.is_frozen = settings.frozen, .may_evaluate = settings.model_may_evaluate}};
  apply_capabilities(usual_capabilities_, settings, usual);
  return usual;
}

Session::Session(Workspace& workspace, Capabilities wanted)
    : id(text::now_as("%Y%m%d-%H%M%S-") + text::random_hex(4)),
      capabilities(std::move(wanted)),
      driver(*workspace.platforms, workspace.http, with_artifacts(capabilities.driver, workspace.settings, id),
             Secrets(workspace.settings.variables)),
      agent(driver, workspace.model, store::ReplayCache(workspace.settings.home / "cache"), capabilities.agent) {}

void Session::start_recording() {
  driver.on_step = [this](const ops::Operation& operation, const ops::StepResult& result) {
    record(operation, result);
  };
}

void Session::record(const ops::Operation& operation, const ops::StepResult& result) {
  if (!result.is_ok() || !is_worth_replaying(operation.type())) return;
  recording_is_cut_ |= recording_.size() == most_recorded;
  if (recording_is_cut_) return;
  Json json = operation.json();
  if (!result.targets.empty()) replace_ref(json, result.targets.front(), "");
  if (result.targets.size() > 1) replace_ref(json, result.targets.back(), "target");
  if (json.contains("ref")) return;
  if (result.typed_a_password || text::contains(operation.text("text"), "${secret.STEP_PASSWORD"))
    json["text"] = "${secret.PASSWORD}";
  if (Secrets::named_in(operation.text("password")).empty() && operation.has("password"))
    json["password"] = "${secret.HTTP_PASSWORD}";
  recording_.push_back(std::move(json));
}

std::string Session::to_test() const {
  if (recording_.empty()) return {};
  std::string steps;
  for (Json operation : recording_) {
    driver.secrets().redact_all(operation);
    for (const auto* field : {"body", "headers"}) {
      if (operation.contains(field)) operation[field] = mask_credentials(io::to_plain_text(operation[field]));
    }
    steps += "- " + language::to_sentence(operation) + "\n";
  }
  std::string notes;
  if (text::contains(steps, "${secret.")) notes += "Set TILLER_SECRET_NAME for each `${secret.NAME}` below.\n\n";
  if (recording_is_cut_) notes += fmt::format("Only the first {} steps were recorded.\n\n", most_recorded);
  return fmt::format("# Session {}\n\n{}## What succeeded\n\n{}", id, notes, steps);
}

}  // namespace tiller::session
