// `tiller cache list` and `tiller cache prune`.
#include "cli/commands.hpp"
#include "language/replay/replay_entry.hpp"
#include "settings/project.hpp"
#include "suite/dry_run.hpp"

namespace tiller::cli {

Task<int> cache(const Invocation& invocation, const std::string& action) {
  const Settings& settings = invocation.workspace.settings;
  store::Results results(settings.home);
  // The whole project's suites, whichever folder this is.
  suite::Choice everything;
  everything.paths = {fs::proximate(project_around(working_folder()))};
  suite::CacheUsers users;
  try {
    users = suite::cache_users(suite::Selection(everything, results), invocation.workspace);
  } catch (const Error& error) {
    if (action == "prune") throw error.reworded(fmt::format("{}; nothing was removed", error.what()));
    print_error(fmt::format("warning: {}", error.what()));
  }

  Json listed = Json::array();
  for (const auto& [file, entry] : store::ReplayCache(settings.home / "cache").entries()) {
    const std::string name = fs::proximate(file).string();
    const std::string step = io::string_member(entry, "step");
    if (step.empty() || io::number_member(entry, "version") > store::ReplayCache::version) {
      print_error(fmt::format("warning: {} is not an entry that this tiller can read, and is left alone", name));
      continue;
    }
    std::set<std::string> tests;
    for (const auto& [pattern, its_tests] : users) {
      if (text::fits_pattern(step, pattern)) tests.insert(its_tests.begin(), its_tests.end());
    }
    if (action == "prune" && !tests.empty()) continue;
    const text::Strings steps = language::describe_entry(entry);
    listed.push_back(
        {{"file", name}, {"step", step}, {"page", io::member(entry, "page")}, {"tests", tests}, {"steps", steps}});
    if (action == "prune") fs::remove(file);
    if (invocation.prints_json) continue;
    print(action == "prune" ? "removed " + name
                            : fmt::format("{} (on {})\n  used by {}\n  - {}\n", step, io::string_member(entry, "page"),
                                          tests.empty() ? "no suite" : text::join({tests.begin(), tests.end()}, "; "),
                                          text::join(steps, "\n  - ")));
  }
  const std::string count = listed.size() == 1 ? "1 entry" : fmt::format("{} entries", listed.size());
  print(invocation.prints_json ? io::to_text({{"entries", listed}}, 2)
        : action == "prune"    ? count + " removed"
                               : count);
  co_return passed;
}

}  // namespace tiller::cli
