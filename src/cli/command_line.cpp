// CLI11 is slow to compile, so it lives in this file alone.
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "io/trace.hpp"
#include "mcp/server.hpp"
#include "ops/vocabulary.hpp"

namespace tiller::cli {
namespace {

constexpr const char* overview = R"(Examples:
  tiller run "Go to localhost:3000. Search for tea. Take a screenshot"
  tiller snapshot example.com
  tiller screenshot example.com -o page.png --full-page
  tiller mcp

Exit status: 0 passed, 1 a step or check failed, 2 bad usage or input, 3 no browser or model to be had.
Each setting is also a TILLER_* variable, and a key of tiller.properties.)";

constexpr const char* run_examples = R"(Steps that need no model:
  Go to localhost:3000/login
  Type "ann@example.com" into the Email field
  Fill "Password" with "${secret.SHOP_PASSWORD}"     (from TILLER_SECRET_SHOP_PASSWORD)
  Select "June" from Month
  Click "Remove" in the row containing "Green tea"
  Press Enter
  Check that the page shows "Welcome"
  Get the page title
  Take a screenshot

Operations, as in [{"type":"click_element","by":"css","value":"#pay"}], where T is a target:)";

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "tiller " TILLER_VERSION);
    app_.footer(overview);
    app_.require_subcommand(0, 1);
    app_.add_flag("--json", prints_json_, "Print one JSON document");
    add_settings();
    add_page_commands();
    add("mcp", "Serve the Model Context Protocol on standard input and output", serve_mcp);
    add("doctor", "Explain the browser, sandbox, fonts and model that are found", doctor);
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
      if (!command_) throw CLI::CallForHelp();
      return execute();
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() != 0) return refuse(Error(Code::invalid, "{}; see tiller --help", std::string(error.what())));
      app_.exit(error);
      return count > 1 ? passed : bad_usage;
    } catch (const std::exception&) {
      return refuse(current_error());
    }
  }

 private:
  using Command = std::function<Task<int>(const Invocation&)>;

  static Task<int> serve_mcp(const Invocation& invocation) {
    co_await mcp::serve_stdio(invocation.workspace, invocation.stop);
    co_return passed;
  }

  CLI::App& add(const std::string& name, const std::string& summary, Command command) {
    CLI::App& subcommand = *app_.add_subcommand(name, summary);
    subcommand.fallthrough()->footer("tiller --help lists --json and the settings.");
    subcommand.callback([this, name, command = std::move(command)] {
      name_ = name;
      command_ = command;
    });
    return subcommand;
  }

  void add_settings() {
    for (const SettingInfo& setting : known_settings()) {
      if (setting.flag.empty()) continue;
      const std::string key(setting.key);
      const auto set_switch = [this, key](std::int64_t times) { flags_[key] = times > 0 ? "true" : "false"; };
      CLI::Option* option = setting.is_switch ? app_.add_flag_function(std::string(setting.flag), set_switch, std::string(setting.summary))
                                              : app_.add_option(std::string(setting.flag), flags_[key], std::string(setting.summary));
      option->group("Settings");
    }
  }

  void add_page_commands() {
    CLI::App& running = add("run", "Run sentences or operations in a fresh browser", [this](const Invocation& each) { return cli::run(each, run_); });
    auto* steps = running.add_option("steps", run_.steps, "Sentences");
    auto* file = running.add_option("-f,--file", run_.steps_file, "A file of sentences, or - for standard input")->excludes(steps);
    running.add_option("--ops", run_.operations_file, "A JSON array of operations, or - for standard input")->excludes(steps)->excludes(file);
    running.footer([] {
      std::string text = run_examples;
      for (const auto& operation : ops::vocabulary().operations) text += "\n  " + operation.signature();
      return text + "\n";
    });

    const auto add_one_shot = [this](const std::string& name, const std::string& summary, Task<int> (*command)(const Invocation&, const PageArguments&)) -> CLI::App& {
      CLI::App& subcommand = add(name, summary, [this, command](const Invocation& each) { return command(each, page_); });
      subcommand.add_option("url", page_.url, "An address, with or without its scheme, or a file")->required();
      return subcommand;
    };
    CLI::App& reading = add_one_shot("snapshot", "Print a page as text with refs", snapshot);
    reading.add_option("-q,--query", page_.query, "Only the lines with this text");
    reading.add_option("--max-tokens", page_.max_tokens, "The budget (6000)");
    CLI::App& picturing = add_one_shot("screenshot", "Save a picture of a page", screenshot);
    picturing.add_option("-o,--output", page_.output, "A .png or .jpg file");
    picturing.add_flag("--full-page", page_.full_page, "All of the page, not just the viewport");
    picturing.add_flag("--annotate", page_.annotate, "Draw the refs");
    add_one_shot("pdf", "Print a page to PDF", pdf).add_option("-o,--output", page_.output, "A .pdf file");
    CLI::App& getting = add_one_shot("get", "Print data from a page", get);
    getting.add_option("what", page_.request, "Such as: the page title")->required();
    getting.add_flag("--vision", page_.vision, "Show the model a screenshot too");
  }

  int execute() {
    io::Loop loop;
    session::Workspace workspace(loop, Settings::load(flags_, process_variables(), {"tiller.properties"}), name_ == "mcp");
    if (workspace.settings.trace) io::trace::enable();
    const Invocation invocation{workspace, std::make_shared<Cancellation>(), prints_json_};
    int signal = 0;
    const Subscription listening = loop.on_termination([&](int number) {
      signal = number;
      invocation.stop->cancel(Error(Code::cancelled, "interrupted"));
    });
    const int status = io::block_on(loop, command_(invocation));
    return signal == 0 ? status : 128 + signal;
  }

  [[nodiscard]] int refuse(const Error& error) const {
    if (prints_json_) print(io::to_text({{"passed", false}, {"steps", Json::array()}, {"error", {{"code", name_of(error.code())}, {"message", error.what()}}}}, 2));
    print_error(error.describe());
    return error.is_unavailable() ? unavailable : error.code() == Code::invalid || error.code() == Code::limit ? bad_usage : failed;
  }

  CLI::App app_{"tiller drives a browser: by exact operations or in plain language, for agents, CI and the shell.", "tiller"};
  Variables flags_;
  bool prints_json_ = false;
  std::string name_;
  Command command_;
  RunArguments run_;
  PageArguments page_;
};

}  // namespace

int main(int count, char** arguments) { return CommandLine().run(count, arguments); }

}  // namespace tiller::cli
