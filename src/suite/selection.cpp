#include "suite/selection.hpp"

#include <set>

#include "suite/loader.hpp"
#include "suite/tag_expression.hpp"

namespace tiller::suite {
namespace {

/// A row of examples stands for its own test, and any other line of an outline for all of them.
std::vector<const Section*> tests_at(const Suite& suite, int line) {
  std::vector<const Section*> of_row;
  std::vector<const Section*> around;
  for (const Section& test : suite.tests) {
    if (test.row_line == line) of_row.push_back(&test);
    if (test.line <= line && line <= test.last_line) around.push_back(&test);
  }
  if (around.empty()) refuse_at(suite.file, line, "there is no test at this line");
  return of_row.empty() ? around : of_row;
}

/// Those that the paths name, by a folder, a file or a line.
std::set<const Section*> named_tests(const std::vector<Suite>& suites, const std::vector<fs::path>& paths) {
  std::set<const Section*> named;
  for (const fs::path& path : paths) {
    const fs::path bare = without_lines(path);
    const text::Strings lines = text::split_list(path.string().substr(bare.string().size()), ':');
    const fs::path own = fs::weakly_canonical(fs::absolute(bare));
    for (const Suite& suite : suites) {
      // A link in a folder may lead out of it.
      const bool is_there = fs::weakly_canonical(fs::absolute(suite.file)) == own;
      const bool is_only_by_line = std::ranges::any_of(paths, [&](const fs::path& other) {
        return other != without_lines(other) && fs::proximate(without_lines(other)) == suite.file;
      });
      const bool is_under =
          !fs::absolute(suite.file).lexically_normal().lexically_relative(own).string().starts_with("..");
      for (const Section& test : suite.tests) {
        if (lines.empty() && (is_there || is_under || !is_only_by_line)) named.insert(&test);
      }
      for (const std::string& line : is_there ? lines : text::Strings()) {
        const auto tests = tests_at(suite, static_cast<int>(std::min(text::to_number(line).value_or(0), 1e9)));
        named.insert(tests.begin(), tests.end());
      }
    }
  }
  return named;
}

/// Of a run that was cut short, also those that it did not reach.
bool needs_another_run(const Job& job, const store::RunRecord& run) {
  const auto record_of = [&](const fs::path& file, const std::string& name) {
    return std::ranges::find_if(run.tests,
                                [&](const auto& test) { return test.file == file.string() && test.name == name; });
  };
  const auto own = record_of(job.suite->file, job.name());
  if (own == run.tests.end()) return run.state != "finished";
  return own->has_failed() || std::ranges::any_of(job.suite->scopes(), [&](const Hooks* scope) {
           return record_of(scope->file, job.recorded_as(after_all_name)) != run.tests.end();
         });
}

/// A tag that no test has is most likely misspelt, and `not @slwo` would quietly run everything.
text::Strings unknown_tags(const TagExpression& expression, const std::vector<Suite>& suites) {
  text::Strings known;
  for (const Suite& suite : suites) {
    for (const Section& test : suite.tests) known.insert(known.end(), test.tags.begin(), test.tags.end());
  }
  text::Strings remarks;
  for (const std::string& tag : expression.tags()) {
    if (std::ranges::none_of(known, [&](const std::string& each) { return text::equal_ignoring_case(each, tag); }))
      remarks.push_back(fmt::format("no test has the tag {}{}", tag,
                                    known.empty() ? "" : "; the nearest is " + text::nearest(tag, known)));
  }
  return remarks;
}

}  // namespace

fs::path without_lines(const fs::path& path) {
  std::string name = path.string();
  std::error_code ignored;
  for (std::size_t end = 0;
       !fs::exists(name, ignored) && (end = name.find_last_not_of("0123456789")) < name.size() - 1 && name[end] == ':';)
    name.erase(end);
  return name;
}

Selection::Selection(const Choice& choice, store::Results& results) {
  const TagExpression expression(choice.tags);
  std::vector<fs::path> places;
  std::ranges::transform(choice.paths, std::back_inserter(places), without_lines);
  suites = load_suites(places);
  if (suites.empty())
    throw Error(Code::not_found, "no tests were found: there is no *.test.md or *.feature file there");
  const auto named = places == choice.paths ? std::nullopt : std::optional(named_tests(suites, choice.paths));
  const auto last = choice.only_last_failed ? results.run() : std::nullopt;
  if (choice.only_last_failed && !last) throw Error(Code::not_found, "no tests have been run yet, so none has failed");
  std::size_t found = 0;
  for (const Suite& suite : suites) {
    std::ranges::copy(suite.warnings, std::back_inserter(warnings));
    for (const Section& test : suite.tests) {
      const bool is_chosen =
          (!named || named->contains(&test)) &&
          text::contains(text::lower(suite.file.string() + " " + test.name), text::lower(choice.filter)) &&
          expression.holds([&](const std::string& tag) { return test.has_tag(tag); });
      for (const std::string& browser : choice.browsers.empty() ? text::Strings{""} : choice.browsers) {
        const Job job{&suite, &test, browser};
        if (is_chosen && (!last || needs_another_run(job, *last)) && found++ % choice.shards == choice.shard - 1)
          jobs.push_back(job);
      }
    }
  }
  const text::Strings remarks = unknown_tags(expression, suites);
  std::ranges::copy(remarks, std::back_inserter(warnings));
  if (!jobs.empty()) return;
  if (found > 0) throw Error(Code::not_found, "this shard has no tests; use fewer shards");
  if (!remarks.empty()) throw Error(Code::invalid, remarks.front());
  throw Error(Code::not_found,
              last ? fmt::format("none of these tests failed in run {}", last->id) : "no test matches the filter");
}

}  // namespace tiller::suite
