// `tiller record`.
#include "cli/commands.hpp"
#include "io/system.hpp"
#include "io/url.hpp"
#include "wire/commands.hpp"

namespace tiller::cli {
namespace {

constexpr Millis between_looks{100};

/// The file is whole after each step, so that nothing is lost however the window or this process ends.
class Recording {
 public:
  Recording(fs::path file, const session::Workspace& workspace)
      : file_(std::move(file)), base_url_(workspace.settings.base_url), secrets_(workspace.settings.variables) {}

  void note(const Json& message) {
    try {
      core::Command operation = wire::read_command(io::member(message, "operation"));
      if (auto* going = operation.as<command::Navigate>()) {
        // The first page is written as it was asked for, and not as where that led.
        if (std::exchange(awaits_first_page_, false)) return;
        going->url = from_base(going->url);
      }
      add(std::move(operation), io::flag_member(message, "isPassword"), io::number_member(message, "replaces"));
    } catch (const Error& error) {
      failure = error;
    }
  }

  void begin_at(const std::string& url) {
    add({command::Navigate{from_base(url)}}, false, 0);
    awaits_first_page_ = true;
  }

  std::optional<Error> failure;

 private:
  [[nodiscard]] std::string from_base(const std::string& url) const {
    const std::string origin = io::parse_url(io::complete_url(base_url_, "")).value_or(io::Url()).origin();
    return !base_url_.empty() && url.starts_with(origin + "/") ? url.substr(origin.size()) : url;
  }

  void add(core::Command operation, bool enters_password, double replaced) {
    transcript_.add_input(std::move(operation), enters_password, static_cast<std::size_t>(replaced));
    const std::string name = text::split(file_.filename().string(), '.').front();
    io::write_file(file_, transcript_.to_test("Recorded steps", name.empty() ? "Recording" : name, secrets_));
  }

  fs::path file_;
  std::string base_url_;
  Secrets secrets_;
  session::Transcript transcript_;
  bool awaits_first_page_ = false;
};

Task<> until_closed(driver::Driver& driver, const Recording& recording, const Deadline& deadline) {
  core::Context* const context = co_await driver.context(deadline);
  while (!recording.failure && !context->loss() && !context->pages().empty()) {
    const Deadline pause = deadline.within(between_looks);
    co_await pause.passing();
    deadline.throw_if_cancelled();
  }
}

}  // namespace

Task<int> record(const Invocation& invocation, const PageArguments& arguments) {
  session::Workspace& workspace = invocation.workspace;
  if (fs::exists(arguments.output))
    throw Error(Code::invalid, "{} exists, and tiller does not replace it; name another file", arguments.output);
  if (workspace.settings.browser == "firefox") throw Error(Code::unsupported, "recording needs Chromium");
  Recording recording(arguments.output, workspace);
  session::Capabilities wanted = workspace.defaults();
  wanted.driver.context.headless = false;
  wanted.driver.context.real_time = true;
  wanted.driver.context.on_input = [&recording](const Json& message) { recording.note(message); };
  session::Session session(workspace, wanted);
  const Deadline deadline = invocation.deadline();
  recording.begin_at(arguments.url);
  const core::Command opening{command::Navigate{arguments.url}};
  const wire::Report opened = co_await session.driver.try_run(opening, deadline);
  if (opened.is_ok()) {
    if (!io::has_display() && workspace.settings.browser_url.empty())
      print_error("warning: there is no display, so nobody can see the window");
    print(fmt::format("Recording to {}. Alt-click adds a check. Close the window, or press Ctrl+C, to finish.",
                      arguments.output));
    co_await io::failure_of(until_closed(session.driver, recording, deadline));
  } else {
    fs::remove(arguments.output);
  }
  co_await session.driver.close(deadline);
  if (opened.error) throw Error(*opened.error);
  if (recording.failure)
    throw recording.failure->reworded(fmt::format("a step was not recorded: {}", recording.failure->what()));
  print(fmt::format("Run it with: tiller test {}", arguments.output));
  co_return passed;
}

}  // namespace tiller::cli
