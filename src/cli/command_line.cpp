// CLI11 is slow to compile, so it lives in this file alone.
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "io/detaching.hpp"
#include "io/trace.hpp"
#include "settings/project.hpp"
#include "shell/background.hpp"
#include "shell/client.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::cli {
namespace {

constexpr const char* overview = R"(Examples:
  tiller run "Go to localhost:3000. Search for tea. Take a screenshot"
  tiller open localhost:3000; tiller click e4; tiller close
  tiller snapshot example.com
  tiller screenshot example.com -o page.png --full-page
  tiller test examples --junit results.xml
  tiller mcp

Exit status: 0 passed, 1 a step or check failed, 2 bad usage or input, 3 no browser or model is available.
Each setting is also a TILLER_* variable, and a key of tiller.properties.)";

constexpr const char* run_examples = R"(Some steps that need no model (docs/steps.md has them all):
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

int refuse(const Error& error, bool as_json) {
  if (as_json)
    print(io::to_text({{"passed", false},
                       {"steps", Json::array()},
                       {"error", {{"code", name_of(error.code())}, {"message", error.what()}}}},
                      2));
  print_error(error.describe());
  return error.code() == Code::limit ? bad_usage : status_for(error);
}

/// Runs a command, which SIGINT, SIGTERM and SIGHUP cancel.
int until_interrupted(io::Loop& loop, const std::shared_ptr<Cancellation>& stop, Task<int> command) {
  int signal = 0;
  const Subscription listening = loop.on_termination([&](int number) {
    signal = number;
    stop->cancel(Error(Code::cancelled, "interrupted"));
  });
  try {
    const int status = io::block_on(loop, std::move(command));
    if (status == passed && std::ferror(stdout) != 0) throw Error(Code::storage, "cannot write to standard output");
    return signal == 0 ? status : 128 + signal;
  } catch (const Error& error) {
    if (signal == 0) throw;
    print_error(error.describe());
    return 128 + signal;
  }
}

/// Lists commands before settings, and leaves out CLI11's notes on types and exclusions.
class PlainHelp : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->nonpositional() && option->get_items_expected_max() > 0 ? " VALUE" : "";
  }
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    return text::replace_all(Formatter::make_option_name(option, is_positional), "{false}", "");
  }
  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    if (mode != CLI::AppFormatMode::Normal) return Formatter::make_help(app, name, mode);
    return make_description(app) + make_usage(app, name) + make_positionals(app) + make_subcommands(app, mode) +
           make_groups(app, mode) + "\n" + app->get_footer() + "\n";
  }
};

class CommandLine {
 public:
  CommandLine() {
    // On Windows, an address such as /login would else be an option.
    app_.allow_windows_style_options(false);
    app_.formatter(std::make_shared<PlainHelp>());
    app_.set_version_flag("--version", "tiller " TILLER_VERSION);
    app_.footer([] { return session_help() + "\n\n" + overview; });
    app_.require_subcommand(0, 1);
    app_.add_flag("--json", prints_json_, "Print one JSON document");
    add_settings();
    add_page_commands();
    add("mcp", "Serve the Model Context Protocol on standard input and output", serve_mcp);
    add("serve", "Serve POST /execute, and the Model Context Protocol at /mcp, over HTTP", serve_http);
    add_test_commands();
    add("chat", "Run tests and steps in a conversation with a model", chat);
    add_set_up_commands();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
      remove_earlier_junit();
      if (!command_) throw CLI::CallForHelp();
      return execute();
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() != 0) {
        remove_earlier_junit();
        return refuse(Error(Code::invalid, "{}; see tiller --help", std::string(error.what())), prints_json_);
      }
      app_.exit(error);
      return count > 1 ? passed : bad_usage;
    } catch (const std::exception&) {
      return refuse(current_error(), prints_json_);
    }
  }

 private:
  using Command = std::function<Task<int>(const Invocation&)>;

  /// At once, since a run that fails to start must not leave CI the results of the one before.
  void remove_earlier_junit() const {
    std::error_code ignored;
    for (const std::string& file : junit_->results()) {
      const bool is_plain_file = fs::is_regular_file(fs::symlink_status(file, ignored));
      if (!test_.lists && !test_.is_dry_run && is_plain_file && io::starts_like(file, {junit_signature}))
        fs::remove(file, ignored);
    }
  }

  Task<int> print_completions() {
    const auto describe = [](const CLI::App& command, std::string name) {
      CommandInfo info{std::move(name)};
      for (const CLI::Option* option : command.get_options())
        info.options.insert(info.options.end(), option->get_lnames().begin(), option->get_lnames().end());
      return info;
    };
    std::vector<CommandInfo> commands{describe(app_, "")};
    for (const CLI::App* command : std::as_const(app_).get_subcommands({}))
      commands.push_back(describe(*command, command->get_name()));
    for (const shell::Verb& verb : shell::verbs()) {
      auto known = std::ranges::find(commands, verb.name, &CommandInfo::name);
      if (known == commands.end()) known = commands.insert(known, {verb.name});
      for (const std::string& flag : verb.flags()) {
        if (std::ranges::count(known->options, flag) == 0) known->options.push_back(flag);
      }
    }
    print(completion_script(shell_, commands));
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
      CLI::Option* option =
          setting.is_switch
              ? app_.add_flag_function(std::string(setting.flag), set_switch, std::string(setting.summary))
              : app_.add_option(std::string(setting.flag), flags_[key], std::string(setting.summary));
      option->group("Settings");
    }
  }

  void add_page_commands() {
    CLI::App& running = add("run", "Run sentences or operations in a fresh browser",
                            [this](const Invocation& each) { return cli::run(each, run_); });
    auto* steps = running.add_option("steps", run_.steps, "Sentences, or - for standard input");
    auto* file = running.add_option("-f,--file", run_.steps_file, "A file of sentences, or - for standard input")
                     ->excludes(steps);
    running.add_option("--ops", run_.operations_file, "A JSON array of operations, or - for standard input")
        ->excludes(steps)
        ->excludes(file);
    running.footer([] {
      std::string text = run_examples;
      for (const auto& operation : wire::vocabulary().operations) text += "\n  " + operation.signature();
      return text + "\n";
    });

    const auto add_one_shot = [this](const std::string& name, const std::string& summary,
                                     Task<int> (*command)(const Invocation&, const PageArguments&)) -> CLI::App& {
      CLI::App& subcommand =
          add(name, summary, [this, command](const Invocation& each) { return command(each, page_); });
      const text::Strings flags = std::ranges::find(shell::verbs(), name, &shell::Verb::name)->flags();
      subcommand.footer("With no address, it works on the session's page" +
                        (flags.empty() ? "." : ", and takes --" + text::join(flags, " --")));
      subcommand.add_option("url", page_.url, "An address, with or without its scheme, or a file")->required();
      return subcommand;
    };
    CLI::App& reading = add_one_shot("snapshot", "Print a page as text with refs", snapshot);
    reading.add_option("-q,--query", page_.query, "Only the lines with this text");
    reading.add_option("--max-tokens", page_.max_tokens, "The budget (6000)");
    reading.add_flag("--links", page_.with_links, "Give each link's address");
    add_one_shot("read", "Print a page's main content as Markdown", cli::read);
    CLI::App& picturing = add_one_shot("screenshot", "Save a picture of a page", screenshot);
    picturing.add_option("-o,--output", page_.output, "A .png or .jpg file, or - for a PNG on standard output");
    picturing.add_flag("--full-page", page_.full_page, "All of the page, not just the viewport");
    picturing.add_flag("--annotate", page_.annotate, "Draw the refs");
    add_one_shot("pdf", "Print a page to PDF", pdf)
        .add_option("-o,--output", page_.output, "A .pdf file, or - for standard output");
    CLI::App& getting = add_one_shot("get", "Print data from a page", get);
    getting.add_option("what", page_.request, "Such as: the page title")->required();
    getting.add_flag("--vision", page_.vision, "Show the model a screenshot too");
  }

  void add_test_commands() {
    CLI::App& testing =
        add("test", "Run *.test.md and *.feature suites", [this](const Invocation& each) { return test(each, test_); });
    testing.add_option("paths", test_.paths, "Folders, files and FILE:LINE (the working directory)");
    testing.add_option("-k,--filter", test_.filter, "Only tests with this text in their name or their file's");
    testing.add_option("-t,--tags", test_.tags, "Only tests whose tags match an expression: \"@smoke and not @slow\"")
        ->allow_extra_args(false);
    testing.add_flag("--last-failed", test_.last_failed, "Only the tests that failed in the latest run");
    auto* listing = testing.add_flag("--list", test_.lists, "List the tests, and run none");
    auto* dry_run =
        testing.add_flag("--dry-run", test_.is_dry_run, "Read every step with no browser, and say which need a model")
            ->excludes(listing);
    junit_ = testing.add_option("--junit", test_.junit, "Write JUnit XML to this file")
                 ->excludes(listing)
                 ->excludes(dry_run);
    testing.add_option("-j,--jobs", test_.jobs, "Tests at a time (2)")->check(CLI::Range(1, 32));
    testing.add_option("--shard", test_.shard, "I/N: run the I-th of every N tests");
    testing
        .add_option("--retries", test_.retries,
                    "Retry a failed test this many times; if it then passes, it is marked flaky")
        ->check(CLI::Range(0, 10));
    testing.add_option("--test-timeout", test_.test_timeout_ms, "For each test, in milliseconds (120000)")
        ->check(CLI::PositiveNumber);
    testing.add_flag("!--no-screenshots", test_.screenshots, "Take a screenshot only of a failure, not of every step");
    auto* watching = testing.add_flag("--watch", test_.watches, "Keep running, and rerun each file that changes")
                         ->excludes(listing)
                         ->excludes(dry_run);
    testing.add_flag("--debug", test_.debugs, "Stop at the first failure, and keep its page as the shell's session")
        ->excludes(listing)
        ->excludes(dry_run)
        ->excludes(watching)
        ->excludes("--jobs")
        ->excludes("--retries");
    CLI::App& recording = add("record", "Open a window, and write what you do in it as a suite",
                              [this](const Invocation& each) { return record(each, page_); });
    recording.add_option("url", page_.url, "Where to begin")->required();
    recording.add_option("-o,--output", page_.output, "A new *.test.md file")->required();
    add("init", "Write a first suite, and save --base-url and --serve as settings", init);
    add("results", "Print the latest run and those before it", [this](const Invocation& each) {
      return results(each, test_);
    }).add_option("run", test_.run, "An earlier run's number");
    add("cache", "List the replay cache's entries as plain steps, or remove those that no suite uses",
        [this](const Invocation& each) { return cache(each, cache_action_); })
        .add_option("action", cache_action_, "list or prune")
        ->required()
        ->check(CLI::IsMember({"list", "prune"}));
    CLI::App& reporting = add("report", "Write the latest run as one web page",
                              [this](const Invocation& each) { return report(each, test_); });
    reporting.add_option("homes", test_.paths, "State folders whose latest runs to merge, such as those of shards");
    reporting.add_option("--run", test_.run, "An earlier run's number")->excludes("homes");
    reporting.add_option("-o,--output", test_.output,
                         "The file (report.html in the state folder), or - for standard output");
  }

  void add_set_up_commands() {
    add("doctor", "Check the browser, sandbox, fonts and model", doctor);
    CLI::App& installing = add("install", "Download the pinned Chrome for Testing headless shell",
                               [this](const Invocation& each) { return install(each, install_); });
    auto* digest = installing.add_option("--sha256", install_.sha256,
                                         "The download's expected SHA-256, in place of the pinned one");
    installing.add_option("--chrome-version", install_.version, "Another version than the pinned one")->needs(digest);
    CLI::App& teaching = add("skill", "Print a short guide for agents, or install it for Claude Code and Codex",
                             [this](const Invocation& each) { return skill(each, skill_); });
    auto* action =
        teaching.add_option("action", skill_.action, "Write it under this folder")->check(CLI::IsMember({"install"}));
    teaching.add_flag("--global", skill_.is_global, "Under your home instead")->needs(action);
    add("completions", "Print a completion script", [this](const Invocation&) { return print_completions(); })
        .add_option("shell", shell_, "As in: source <(tiller completions bash)")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  }

  /// `tiller serve` also reads the files of selenium-mcp-server-ai, where that project keeps them.
  [[nodiscard]] std::vector<fs::path> settings_files() const {
    std::vector<fs::path> files{settings_file_for(working_folder())};
    if (name_ != "serve") return files;
    for (const fs::path folder : {".", "src/main/resources"})
      files.insert(files.end(), {folder / "config.properties", folder / "selenium_operations.properties"});
    return files;
  }

  /// Variables and files hold settings for many commands, but a flag is meant for this one.
  void refuse_unused_flags() const {
    constexpr int for_pages = about_browser | about_state | about_download | about_application;
    static const std::map<std::string, int> topics{{"run", for_pages | about_steps},
                                                   {"test", for_pages | about_steps},
                                                   {"get", for_pages | about_steps},
                                                   {"mcp", for_pages | about_steps},
                                                   {"chat", for_pages | about_steps},
                                                   {"doctor", for_pages | about_steps},
                                                   {"serve", for_pages | about_steps | about_server},
                                                   {"record", for_pages},
                                                   {"snapshot", for_pages},
                                                   {"read", for_pages},
                                                   {"screenshot", for_pages},
                                                   {"pdf", for_pages},
                                                   {"results", about_state},
                                                   {"report", about_state},
                                                   {"cache", about_state},
                                                   {"install", about_download}};
    const int used = about_process | (topics.contains(name_) ? topics.at(name_) : 0);
    for (const SettingInfo& setting : known_settings()) {
      const auto given = flags_.find(std::string(setting.key));
      const bool is_for_init = name_ == "init" && (setting.key == "serve" || setting.key == "base.url");
      if (given == flags_.end() || given->second.empty() || (setting.topics & used) != 0 || is_for_init) continue;
      if (setting.key == "session")
        throw Error(Code::invalid, "this command starts a browser of its own, or needs none, and so takes no session");
      throw Error(Code::invalid, "tiller {} has no use for {}", name_,
                  text::replace_all(setting.flag, setting.is_switch ? ",!" : ",", " or "));
    }
  }

  /// `tiller test` takes a list, where the setting is one browser.
  void take_browsers() {
    if (name_ != "test" || !text::contains(flags_["browser"], ",")) return;
    for (const std::string& each : text::split_list(std::exchange(flags_["browser"], ""), ',')) {
      const std::string browser = Settings::load({{"browser", each}}, {}, {}).browser;
      if (std::ranges::count(test_.browsers, browser) == 0) test_.browsers.push_back(browser);
    }
  }

  int execute() {
    refuse_unused_flags();
    take_browsers();
    if (test_.debugs) io::go_on_in_child();
    io::Loop loop;
    session::Workspace workspace(loop, Settings::load(flags_, process_variables(), settings_files()),
                                 name_ == "mcp" || name_ == "serve");
    if (workspace.settings.trace) io::trace::enable();
    const Invocation invocation{workspace, std::make_shared<Cancellation>(), prints_json_};
    return until_interrupted(loop, invocation.stop, command_(invocation));
  }

  CLI::App app_{"tiller drives a browser: by exact operations or in plain language, for agents, CI and the shell.",
                "tiller"};
  CLI::Option* junit_ = nullptr;
  Variables flags_;
  bool prints_json_ = false;
  std::string name_;
  Command command_;
  RunArguments run_;
  PageArguments page_;
  TestArguments test_;
  std::string cache_action_;
  InstallArguments install_;
  SkillArguments skill_;
  std::string shell_;
};

}  // namespace

int main(int count, char** arguments) {
  const text::Strings words(arguments + 1, arguments + count);
  try {
    if (words == text::Strings{shell::background_argument}) return shell::serve_in_background();
    // A session's commands are read apart, because the lines of a batch are read in the same way.
    const auto spoken = shell::read_words(words);
    if (!spoken) return CommandLine().run(count, arguments);
    io::Loop loop;
    const auto stop = std::make_shared<Cancellation>();
    const Deadline deadline = Deadline(loop).cancelled_by(stop);
    return until_interrupted(loop, stop, work_in_session(*spoken, deadline));
  } catch (const std::exception&) {
    return refuse(current_error(), std::ranges::count(words, "--json") > 0);
  }
}

}  // namespace tiller::cli
