// `tiller init`: a first suite and the settings. No file that exists is replaced.
#include <fstream>

#include "cli/commands.hpp"

namespace tiller::cli {
namespace {

constexpr const char* first_suite = R"(# A first suite

Each heading is a test, and each list item a step. `tiller run --help` shows steps that need no model.

## The home page opens @smoke

- Go to /
- Check that the page's status is 200
)";

std::string as_property(const std::string& value) {
  return text::replace_all(text::replace_all(value, "\\", "\\\\"), "\n", "\\n");
}

std::string first_settings(const Settings& settings) {
  const bool guesses = settings.base_url.empty();
  return fmt::format(
      "# What an address such as /login is relative to. Without it, the address that serve prints.\n{}base.url={}\n\n"
      "# The command with which tiller test starts the application.\n{}serve={}\n\ntraces=on-failure\n",
      guesses ? "#" : "", guesses ? "http://localhost:3000" : as_property(settings.base_url),
      settings.serve.empty() ? "#" : "", settings.serve.empty() ? "npm start" : as_property(settings.serve));
}

std::string create(const fs::path& file, const std::string& content) {
  if (fs::exists(fs::symlink_status(file))) return "kept " + file.string();
  io::write_file(file, content);
  return "wrote " + file.string();
}

/// The state folder ignores itself, apart from its cache. Git looks no further into a folder that is ignored whole.
std::string reveal_cache() {
  const fs::path file = ".gitignore";
  const std::string content = fs::exists(file) ? io::read_text_file(file) : "";
  const bool was_there = fs::exists(".tiller/.gitignore");
  io::make_folders(".tiller");
  if (!text::contains(content, ".tiller") || text::contains(content, "!.tiller/"))
    return was_there ? "kept .tiller/.gitignore" : "wrote .tiller/.gitignore";
  if (!(std::ofstream(file, std::ios::app)
        << "\n# .tiller ignores itself, apart from the replay cache.\n!.tiller/\n!.tiller/cache/\n"
        << std::flush))
    throw Error(Code::storage, "cannot write .gitignore");
  return "added to .gitignore";
}

}  // namespace

Task<int> init(const Invocation& invocation) {
  io::keep_private(fs::absolute(".tiller"));
  const text::Strings done{create("tests/first.test.md", first_suite),
                           create("tiller.properties", first_settings(invocation.workspace.settings)), reveal_cache()};
  const Settings& settings = invocation.workspace.settings;
  const std::string next = settings.base_url.empty() && settings.serve.empty()
                               ? "\nSet base.url or serve in tiller.properties, and then run: tiller test"
                               : "\nNow run: tiller test";
  print(invocation.prints_json ? io::to_text({{"done", done}}, 2) : text::join(done, "\n") + next);
  co_return passed;
}

}  // namespace tiller::cli
