#include <tiller/tiller.hpp>

#include "session/session.hpp"

namespace tiller {
namespace {

template <class Work>
auto translating_errors(const Work& work) {
  try {
    return work();
  } catch (const std::exception&) {
    const Error error = current_error();
    throw Failure(std::string(name_of(error.code())), error.what());
  }
}

template <class Result>
Result unless_failed(Result result) {
  if (result.error) throw Error(*result.error);
  return result;
}

}  // namespace

struct Browser::State {
  explicit State(const Variables& settings)
      : workspace(loop, Settings::load(settings, process_variables(), {"tiller.properties"}), false) {}
  ~State() {
    const auto closing = io::start(session.driver.close(deadline));
    loop.run_until([&] { return closing.is_ready(); });
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  template <class T>
  auto await(Task<T> task) {
    return io::block_on(loop, std::move(task));
  }

  io::Loop loop;
  Deadline deadline{loop};
  session::Workspace workspace;
  session::Session session{workspace, workspace.defaults()};
};

Browser::Browser(const std::map<std::string, std::string>& settings)
    : state_(translating_errors([&] { return std::make_unique<State>(settings); })) {}
Browser::~Browser() = default;
Browser::Browser(Browser&&) noexcept = default;
Browser& Browser::operator=(Browser&&) noexcept = default;

void Browser::navigate(const std::string& url) { act(io::to_text({{"type", "navigate"}, {"url", url}})); }

std::string Browser::act(const std::string& operations) {
  return translating_errors([&] {
    Json results = Json::array();
    for (const auto& operation : ops::parse_operations(operations)) {
      results.push_back(
          unless_failed(state_->await(state_->session.driver.run(operation, state_->deadline))).to_json());
    }
    return io::to_text(results);
  });
}

std::string Browser::snapshot(const std::string& query) {
  return translating_errors(
      [&] { return state_->await(state_->session.driver.snapshot({.query = query}, state_->deadline)); });
}

std::string Browser::screenshot(bool full_page) {
  return translating_errors([&] {
    return text::from_base64(
        state_->await(state_->session.driver.screenshot({.capture = {.full_page = full_page}}, state_->deadline))
            .base64);
  });
}

std::string Browser::perform(const std::string& goal) {
  return translating_errors(
      [&] { return unless_failed(state_->await(state_->session.agent.achieve(goal, state_->deadline))).changes; });
}

bool Browser::check(const std::string& statement) {
  return translating_errors([&] {
    return unless_failed(state_->await(state_->session.agent.check(statement, false, state_->deadline))).value == true;
  });
}

std::optional<std::string> Browser::get(const std::string& data) {
  return translating_errors([&] {
    const Json value = unless_failed(state_->await(state_->session.agent.get(data, false, state_->deadline))).value;
    return value.is_null() ? std::nullopt : std::optional(io::to_plain_text(value));
  });
}

void Browser::save_cache() {
  translating_errors([&] { state_->session.agent.cache().save(); });
}

}  // namespace tiller
