// `tiller run`, and the one-shots that are short runs.
#include "cli/commands.hpp"
#include "io/trace.hpp"
#include "io/url.hpp"
#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "suite/application.hpp"

namespace tiller::cli {
namespace {

session::Capabilities unattended(const session::Workspace& workspace) {
  session::Capabilities capabilities = workspace.defaults();
  capabilities.driver.is_unattended = true;
  return capabilities;
}

/// One session, and the report of what it did.
class Run {
 public:
  /// A one-shot prints only its result, so that it can be piped.
  Run(const Invocation& invocation, bool tells_steps)
      : invocation_(invocation),
        session_(invocation.workspace, unattended(invocation.workspace)),
        tells_steps_(tells_steps && !invocation.prints_json) {}

  Task<> perform(const core::Command& operation) {
    if (error_) co_return note_not_run(std::string(operation.type()));
    const io::trace::Span span(operation.type());
    const wire::Report result = co_await session_.driver.try_run(operation, deadline_);
    report_["steps"].push_back(result.to_json());
    error_ = result.error;
    value_ = result.value;
    if (const auto* arrival = result.as<outcome::Navigated>();
        refuses_error_pages && arrival != nullptr && arrival->status >= 400)
      error_.emplace(Code::navigation, fmt::format("the page came with HTTP {}", arrival->status));
    if (tells_steps_) print(fmt::format("{} {}", error_ ? "FAIL" : "ok  ", result.describe()));
    tell_of_alerts(result);
  }

  Task<> perform(const std::string& sentence) {
    const std::string shown = session_.driver.secrets().redact(session_.agent.without_passwords(sentence));
    if (error_) co_return note_not_run(shown);
    const io::trace::Span span(shown);
    const language::Outcome outcome = co_await session_.agent.perform(sentence, deadline_);
    note(outcome, language::statement_in(sentence) ? "check" : language::request_in(sentence) ? "get" : "do", shown);
    const std::string source =
        outcome.source == language::Source::literal ? "" : fmt::format(" ({})", name_of(outcome.source));
    if (tells_steps_)
      print(fmt::format("{} {}{}\n     {}", error_ ? "FAIL" : "ok  ", shown, source,
                        text::replace_all(outcome.explanation, "\n", "\n     ")));
    for (const wire::Report& step : outcome.steps) tell_of_alerts(step);
  }

  Task<> open(const std::string& url) {
    std::error_code ignored;
    const core::Command operation{command::Navigate{fs::is_regular_file(url, ignored) ? io::file_url(url) : url}};
    co_await perform(operation);
  }

  Task<> get(const PageArguments& arguments) {
    if (error_) co_return;
    const language::Outcome outcome = co_await session_.agent.get(arguments.request, arguments.vision, deadline_);
    note(outcome, "get", arguments.request);
    if (!error_ && value_.is_null()) error_.emplace(Code::not_found, outcome.explanation);
  }

  Task<> snapshot(const wire::SnapshotRequest& request) {
    if (error_) co_return;
    try {
      const std::string text = co_await session_.driver.snapshot(request, deadline_);
      value_ = text;
    } catch (const Error& error) {
      error_ = error.reworded(session_.driver.secrets().redact(error.what()));
    }
  }

  /// Takes the work, so that the browser is closed however that ends.
  Task<int> finish(Task<> work) {
    auto interruption = co_await io::failure_of(start_application());
    if (!interruption) interruption = co_await io::failure_of(std::move(work));
    if (interruption) error_ = interruption;
    if (error_ && tells_steps_ && !interruption) co_await io::failure_of(show_events());
    for (const Json& step : tells_steps_ ? io::member(report_, "not_run") : Json())
      print("not run: " + io::to_plain_text(step));
    co_await session_.driver.close(deadline_);
    const std::string collapse = co_await application_.stop();
    if (!collapse.empty()) print_error(collapse);
    if (!error_) session_.agent.cache().save();

    tell_of_recordings();
    report_["passed"] = !error_;
    if (error_) report_["error"] = {{"code", name_of(error_->code())}, {"message", error_->what()}};
    if (!error_ && !value_.is_null()) report_["value"] = value_;
    if (session_.agent.usage().calls > 0) report_["token_usage"] = session_.agent.usage().to_json();
    if (invocation_.prints_json) {
      print(io::to_text(report_, 2));
    } else if (error_ && (!tells_steps_ || interruption)) {
      print_error(error_->describe());
    } else if (prints_file) {
      print_bytes(io::read_file(io::to_plain_text(value_)));
    } else if (!tells_steps_) {
      print(io::to_plain_text(value_));
    }
    co_return error_ ? status_for(*error_) : passed;
  }

  bool refuses_error_pages = false;  ///< For output that has no place to name a status.
  bool prints_file = false;          ///< The content of the file that the last step saved, rather than its path.

 private:
  /// The `serve` of tiller.properties is for the project's tests, and no reason to start it for any address.
  Task<> start_application() {
    const Settings& settings = invocation_.workspace.settings;
    if (settings.serve.empty() || !settings.serve_folder.empty()) co_return;
    co_await application_.start(deadline_);
    session_.driver.options().base_url = application_.base_url();
  }

  void note_not_run(const std::string& step) { report_["not_run"].push_back(step); }

  /// A failure's own events tell of them.
  void tell_of_alerts(const wire::Report& result) {
    if (!tells_steps_ || error_) return;
    for (const std::string& alert : result.alert_lines) print("     " + alert);
  }

  void note(const language::Outcome& outcome, const std::string& kind, const std::string& sentence) {
    Json& steps = report_["steps"];
    const std::size_t first = steps.size();
    for (const auto& step : outcome.steps) steps.push_back(step.to_json());
    // What no operation stands for, such as a model's verdict, still gets a result.
    if (outcome.steps.empty() || (outcome.error && outcome.steps.back().is_ok()))
      steps.push_back(wire::Report{{.error = outcome.error}, kind, "", outcome.value}.to_json());
    for (std::size_t index = first; index < steps.size(); ++index)
      steps[index].update({{"step", sentence}, {"resolved_by", name_of(outcome.source)}});
    if (outcome.is_verified) steps.back()["verified"] = *outcome.is_verified;
    error_ = outcome.error;
    value_ = outcome.value;
  }

  void tell_of_recordings() {
    const recording::Recordings& kept = session_.driver.recorder().recordings();
    report_.update(kept.to_json());
    if (invocation_.prints_json) return;
    if (!kept.trace.empty()) print_error("trace: " + kept.trace.string());
    for (const fs::path& video : kept.videos) print_error("video: " + video.string());
    for (const std::string& problem : kept.problems) print_error("warning: " + problem);
  }

  /// Failed requests and console errors often say why a step failed.
  Task<> show_events() {
    const Changes changes = co_await session_.driver.changes(deadline_);
    for (const auto& line : text::split_list(
             wire::render_changes({.events = changes.events, .events_left_out = changes.events_left_out}), '\n'))
      print("     " + line);
  }

  const Invocation& invocation_;
  suite::Application application_{invocation_.workspace};
  session::Session session_;
  Deadline deadline_ = invocation_.deadline();
  bool tells_steps_;
  Json report_ = {{"passed", false}, {"steps", Json::array()}};
  Json value_;
  std::optional<Error> error_;
};

std::string read_input(const std::string& file) {
  return file == "-" ? io::read_standard_input() : io::read_text_file(file);
}

template <class Step>
Task<> perform_all(Run& run, const std::vector<Step>& steps) {
  for (const Step& step : steps) co_await run.perform(step);
}

Task<> open_and(Run& run, const std::string& url, Task<> more) {
  co_await run.open(url);
  co_await more;
}

template <class Saving>
Task<int> save(const Invocation& invocation, const PageArguments& arguments, Saving saving) {
  Run run(invocation, false);
  std::optional<io::TemporaryFolder> folder;
  if (!arguments.output.empty()) saving.output_path = arguments.output;
  if (arguments.output == "-") {
    if (invocation.prints_json) throw Error(Code::invalid, "-o - and --json cannot both have standard output");
    saving.output_path = (folder.emplace().path() / "output").string();
    run.prints_file = true;
  }
  const core::Command operation{saving};
  co_return co_await run.finish(open_and(run, arguments.url, run.perform(operation)));
}

}  // namespace

Task<int> run(const Invocation& invocation, const RunArguments& arguments) {
  Run run(invocation, true);
  if (!arguments.operations_file.empty()) {
    const Json json = io::parse_json(read_input(arguments.operations_file), arguments.operations_file);
    const auto operations = wire::read_commands(json.contains("ops") ? json["ops"] : json);
    co_return co_await run.finish(perform_all(run, operations));
  }
  const std::string given = text::join(arguments.steps, "\n");
  const std::string& file = given == "-" ? given : arguments.steps_file;
  const auto sentences = language::split_sentences(file.empty() ? given : read_input(file));
  if (sentences.empty())
    throw Error(Code::invalid, R"(there are no steps to run; try: tiller run "Go to example.com. Take a screenshot")");
  co_return co_await run.finish(perform_all(run, sentences));
}

Task<int> snapshot(const Invocation& invocation, const PageArguments& arguments) {
  Run run(invocation, false);
  const wire::SnapshotRequest request{
      .query = arguments.query, .max_tokens = arguments.max_tokens, .with_links = arguments.with_links};
  co_return co_await run.finish(open_and(run, arguments.url, run.snapshot(request)));
}

Task<int> read(const Invocation& invocation, const PageArguments& arguments) {
  Run run(invocation, false);
  run.refuses_error_pages = true;
  const wire::SnapshotRequest request{
      .max_tokens = std::numeric_limits<std::size_t>::max(), .as_markdown = true, .with_page_line = false};
  co_return co_await run.finish(open_and(run, arguments.url, run.snapshot(request)));
}

Task<int> screenshot(const Invocation& invocation, const PageArguments& arguments) {
  return save(invocation, arguments,
              command::TakeScreenshot{.full_page = arguments.full_page, .annotate = arguments.annotate});
}

Task<int> pdf(const Invocation& invocation, const PageArguments& arguments) {
  return save(invocation, arguments, command::SavePdf());
}

Task<int> get(const Invocation& invocation, const PageArguments& arguments) {
  Run run(invocation, false);
  co_return co_await run.finish(open_and(run, arguments.url, run.get(arguments)));
}

}  // namespace tiller::cli
