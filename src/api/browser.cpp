#include "api/handles.hpp"
#include "settings/project.hpp"
#include "wire/commands.hpp"

namespace tiller {
namespace {

using api::Access;
using api::Needs;
using api::Shared;
using api::Target;
using api::Turn;

std::map<std::string, std::string> to_map(std::initializer_list<Browser::Setting> settings) {
  std::map<std::string, std::string> map;
  for (const auto& [key, value] : settings) map.emplace(key, value);
  return map;
}

std::shared_ptr<api::OpenContext> add_context(Shared& shared, session::Capabilities capabilities) {
  return shared.contexts.emplace_back(
      std::make_shared<api::OpenContext>(shared.engine, *shared.workspace, std::move(capabilities)));
}

Task<> close_all(Shared& shared) {
  while (!shared.contexts.empty()) co_await api::close_context(shared, shared.contexts.back());
  shared.workspace.reset();
}

Task<Target> open_context(std::shared_ptr<Shared> shared, const ContextSettings& settings, bool with_page,
                          const Deadline& deadline) {
  session::Capabilities capabilities =
      session::parse_capabilities(Access::to_json(settings.capabilities), *shared->workspace);
  if (!capabilities.ignored.empty())
    throw Error(Code::unsupported, "the capability \"{}\" is not supported", capabilities.ignored.front());
  if (!settings.base_url.empty()) capabilities.driver.base_url = settings.base_url;
  capabilities.driver.timeout = api::timeout_of(settings.timeout).value_or(capabilities.driver.timeout);
  const auto open = add_context(*shared, std::move(capabilities));
  std::optional<Error> failure;
  try {
    co_await open->open(deadline);
    if (with_page) open->owner = co_await open->session.driver.page(deadline);
  } catch (const Error& error) {
    failure = error;
  }
  if (failure) {
    co_await api::close_context(*shared, open);
    throw Error(*failure);
  }
  const Target target{shared, open, open->owner};
  co_return target;
}

Task<std::string> run_commands(Turn& turn, std::vector<core::Command> commands) {
  Json results = Json::array();
  core::Delivery delivery = core::Delivery::no;
  for (const core::Command& command : commands) {
    const wire::Report report = co_await turn.driver.run(command, turn.deadline);
    delivery = std::max(delivery, report.delivery);
    if (report.error) throw api::to_failure(*report.error, delivery);
    results.push_back(report.to_json());
  }
  co_return io::to_text(results);
}

}  // namespace

struct Browser::State {
  explicit State(const Variables& settings) {
    try {
      shared->engine.call<void>([&](const Deadline&) {
        shared->workspace.emplace(shared->engine.loop,
                                  Settings::load(settings, process_variables(), {settings_file_for(working_folder())}),
                                  false);
        own = {shared, add_context(*shared, shared->workspace->defaults())};
        return api::ready();
      });
    } catch (const Failure&) {
      stop();
      throw;
    }
  }
  ~State() { stop(); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void stop() const {
    shared->engine.stop([&](const Deadline&) { return close_all(*shared); });
  }

  template <class T>
  T call(const api::Work<T>& work) const {
    return api::call<T>(own, {}, work, Needs::context);
  }

  language::Outcome speak(const api::Work<language::Outcome>& work) const {  // NOLINT(modernize-use-nodiscard)
    language::Outcome outcome = call(work);
    api::throw_if_failed(outcome);
    return outcome;
  }

  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
  Target own;  // The context that Browser's own members drive.
};

Browser::Browser(const std::map<std::string, std::string>& settings) : state_(std::make_unique<State>(settings)) {}
Browser::Browser(std::initializer_list<Setting> settings) : Browser(to_map(settings)) {}
Browser::~Browser() = default;
Browser::Browser(Browser&&) noexcept = default;
Browser& Browser::operator=(Browser&&) noexcept = default;

Context Browser::new_context(const ContextSettings& settings) {
  return Access::make<Context>(state_->shared->engine.call<Target>(
      [&](const Deadline& deadline) { return open_context(state_->shared, settings, false, deadline); }));
}

Page Browser::new_page(const ContextSettings& settings) {
  return Access::make<Page>(state_->shared->engine.call<Target>(
      [&](const Deadline& deadline) { return open_context(state_->shared, settings, true, deadline); }));
}

void Browser::navigate(const std::string& url) {
  state_->call<std::string>([&](Turn& turn) { return run_commands(turn, {{command::Navigate{url}}}); });
}

std::string Browser::act(const std::string& operations) {
  return state_->call<std::string>([&](Turn& turn) { return run_commands(turn, wire::read_commands(operations)); });
}

std::string Browser::snapshot(const std::string& query) {
  const wire::SnapshotRequest request{.query = query};
  return state_->call<std::string>([&](Turn& turn) { return turn.driver.snapshot(request, turn.deadline); });
}

std::string Browser::screenshot(bool full_page) {
  const core::PictureRequest request{.capture = {.full_page = full_page}};
  return text::from_base64(
      state_->call<core::Picture>([&](Turn& turn) { return turn.driver.screenshot(request, turn.deadline); }).base64);
}

std::string Browser::perform(const std::string& goal) {
  return state_->speak([&](Turn& turn) { return turn.open.session.agent.achieve(goal, turn.deadline); }).changes;
}

bool Browser::check(const std::string& statement) {
  return state_->speak([&](Turn& turn) { return turn.open.session.agent.check(statement, false, turn.deadline); })
             .value == true;
}

std::optional<std::string> Browser::get(const std::string& data) {
  const Json value =
      state_->speak([&](Turn& turn) { return turn.open.session.agent.get(data, false, turn.deadline); }).value;
  return value.is_null() ? std::nullopt : std::optional(io::to_plain_text(value));
}

void Browser::save_cache() { Access::make<Context>(state_->own).save_cache(); }

}  // namespace tiller
