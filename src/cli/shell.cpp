// The commands that work on a lasting session, and `tiller skill`.
#include "cli/commands.hpp"
#include "io/system.hpp"
#include "io/url.hpp"
#include "settings/project.hpp"
#include "shell/client.hpp"
#include "wire/commands.hpp"

namespace tiller::cli {

extern const char* const skill_text;

namespace {

constexpr Millis before_reminder{2000};

/// Operations in a row are one call, and so have one reply.
void add_call(Json& calls, const shell::Spoken& spoken) {
  const bool is_operation = spoken.verb->operation != nullptr;
  if (is_operation && !calls.empty() && calls.back()["verb"] == "act")
    return calls.back()["fields"].push_back(spoken.fields);
  calls.push_back({{"verb", is_operation ? "act" : spoken.verb->name},
                   {"fields", is_operation ? Json::array({spoken.fields}) : spoken.fields}});
}

shell::Spoken read_batch_line(const std::string& line) {
  text::Strings words = shell::split_words(line);
  if (words.front() == "tiller") words.erase(words.begin());
  auto spoken = shell::read_words(words);
  if (!spoken || text::contains(" open close sessions batch ", " " + spoken->verb->name + " ") || spoken->wants_help)
    throw Error(Code::invalid, "that is not a command on the session's page");
  if (const auto timeout = spoken->settings.extract("timeout"))
    spoken->fields["timeout"] = Settings::load({{"timeout", timeout.mapped()}}, {}, {}).timeout_ms;
  if (!spoken->settings.empty() || spoken->prints_json)
    throw Error(Code::invalid, "settings and --json go on tiller batch itself");
  if (io::member(spoken->fields, "outputPath") == "-") throw Error(Code::invalid, "in a batch, -o needs a file");
  return *spoken;
}

Json read_batch() {
  const std::string input = io::read_standard_input();
  Json calls = Json::array();
  if (text::trim(input).starts_with('[') || text::trim(input).starts_with('{')) {
    const Json json = io::parse_json(input, "the batch");
    const Json& operations = json.contains("ops") ? json["ops"] : json;
    std::ignore = wire::read_commands(operations);
    calls.push_back({{"verb", "act"}, {"fields", operations}});
    return calls;
  }
  int number = 0;
  std::size_t commands = 0;
  for (const std::string& line : text::split(input, '\n')) {
    ++number;
    if (text::trim(line).empty() || text::trim(line).starts_with('#')) continue;
    try {
      add_call(calls, read_batch_line(line));
      ++commands;
    } catch (const Error& error) {
      throw error.reworded(fmt::format("line {}: {} (nothing was run)", number, error.what()));
    }
  }
  if (calls.empty()) throw Error(Code::invalid, "the batch on standard input is empty");
  if (commands > wire::max_operations)
    throw Error(Code::limit, "{} commands are more than the {} that a batch may have (nothing was run)", commands,
                wire::max_operations);
  return calls;
}

Json calls_for(shell::Spoken spoken) {
  const std::string& verb = spoken.verb->name;
  if (verb == "batch") return read_batch();
  Json calls = Json::array();
  if (std::error_code ignored;
      (verb == "open" || verb == "goto") && fs::is_regular_file(io::string_member(spoken.fields, "url"), ignored))
    spoken.fields["url"] = io::file_url(io::string_member(spoken.fields, "url"));
  if (verb == "open" && spoken.fields.contains("url")) {
    spoken.fields["type"] = "navigate";
    calls.push_back({{"verb", "act"}, {"fields", spoken.fields}});
  } else if (verb == "open") {
    calls.push_back({{"verb", "snapshot"}, {"fields", Json::object()}});
  } else {
    add_call(calls, spoken);
  }
  return calls;
}

Task<shell::Answer> ask_background(const shell::Spoken& spoken, Json calls, const Deadline& deadline) {
  const std::string& verb = spoken.verb->name;
  try {
    const fs::path working = working_folder();
    const shell::Place place(working);
    const Settings settings = Settings::load(spoken.settings, process_variables(), {settings_file_for(working)});
    shell::Request request{shell::own_build(), "run",           settings.session, working.string(), spoken.settings,
                           settings.variables, std::move(calls)};
    if (verb == "open" || verb == "close" || verb == "sessions") request.verb = verb;
    if (io::flag_member(spoken.fields, "all")) request.verb = "close-all";
    Subscription reminder;
    if (verb == "open" && settings.attaches)
      reminder = deadline.loop().at(Clock::now() + before_reminder, [] {
        print_error("waiting; if the browser asks about remote debugging, choose Allow");
      });
    co_return co_await shell::ask(place, std::move(request), deadline);
  } catch (const Error& error) {
    if (error.code() == Code::cancelled)
      co_return shell::Answer{
          .error = Error(Code::cancelled, "interrupted; steps may have run, so look before you repeat them")};
    if (error.code() != Code::blocked) throw;
    throw Error::unavailable(Code::blocked, fmt::format("{}. A sandbox seems to forbid the socket that a session "
                                                        "needs; add `tiller mcp` to the agent as an MCP server instead",
                                                        error.what()));
  }
}

void show(shell::Answer answer, bool as_json) {
  if (!as_json) {
    if (!answer.text.empty()) print(answer.text);
    if (answer.error && !answer.text_tells_error) print_error(answer.error->describe());
    return;
  }
  Json report = {{"passed", !answer.error}, {"steps", Json::array()}};
  report.update(answer.report);
  if (answer.error || io::member(report, "value").is_null()) report.erase("value");
  if (answer.error) report["error"] = {{"code", name_of(answer.error->code())}, {"message", answer.error->what()}};
  report["text"] = std::move(answer.text);
  print(io::to_text(report, 2));
}

}  // namespace

std::string session_help() {
  std::string help = "In a session (tiller skill is a short guide, and VERB --help has the options):";
  for (const shell::Verb& verb : shell::verbs()) help += "\n  " + verb.usage();
  return help;
}

Task<int> work_in_session(shell::Spoken spoken, const Deadline& deadline) {
  if (const shell::Verb& verb = *spoken.verb; spoken.wants_help) {
    text::Strings flags = verb.flags();
    flags.insert(flags.end(), {"session", "json"});
    print(fmt::format("tiller {}\n{}\nOptions: --{}", verb.usage(), verb.summary, text::join(flags, " --")));
    if (text::contains(verb.usage(), "TARGET"))
      print(R"(A TARGET is a ref (e4), a name ("Log in"), or STRATEGY=VALUE (css=#pay).)");
    co_return passed;
  }
  if (spoken.settings.contains("session") && text::trim(spoken.settings["session"]).empty())
    throw Error(Code::invalid, "the session's name is empty");
  const bool is_for_page = spoken.verb->name != "close" && spoken.verb->name != "sessions";
  const int used = about_session | (is_for_page ? about_browser | about_steps | about_state | about_download : 0);
  for (const SettingInfo& setting : known_settings()) {
    if (spoken.settings.contains(std::string(setting.key)) && (setting.topics & used) == 0)
      throw Error(Code::invalid, "tiller {} has no use for {}", spoken.verb->name,
                  text::split(setting.flag, ',').front());
  }
  std::optional<io::TemporaryFolder> folder;
  if (io::member(spoken.fields, "outputPath") == "-") {
    if (spoken.prints_json) throw Error(Code::invalid, "-o - and --json cannot both have standard output");
    spoken.fields["outputPath"] = (folder.emplace().path() / "output").string();
  }
  const shell::Answer answer = co_await ask_background(spoken, calls_for(spoken), deadline);
  if (folder && !answer.error) print_bytes(io::read_file(io::to_plain_text(io::member(answer.report, "value"))));
  if (!folder || answer.error) show(answer, spoken.prints_json);
  co_return answer.error ? status_for(*answer.error) : passed;
}

Task<int> skill(const Invocation& invocation, const SkillArguments& arguments) {
  if (arguments.action.empty()) {
    print(text::trim(skill_text));
    co_return passed;
  }
  Json written = Json::array();
  for (const char* agent : {".claude", ".agents"}) {
    const fs::path file =
        fs::absolute(arguments.is_global ? io::user_home() / agent : fs::path(agent)) / "skills/tiller/SKILL.md";
    io::write_file(file, skill_text);
    written.push_back(file.string());
    if (!invocation.prints_json) print("wrote " + file.string());
  }
  if (invocation.prints_json) print(io::to_text({{"files", written}}));
  co_return passed;
}

}  // namespace tiller::cli
