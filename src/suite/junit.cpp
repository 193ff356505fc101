#include "suite/junit.hpp"

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::suite {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = text::for_xml(value).c_str();
}
std::string seconds(std::int64_t ms) { return fmt::format("{:.3f}", static_cast<double>(ms) / 1000); }

void add_to_totals(pugi::xml_node node, const store::TestRecord& test) {
  const std::array<std::pair<const char*, bool>, 4> counts{
      {{"tests", true},
       {"failures", test.status == "failed"},
       {"errors", test.status == "error" || test.status == "stale"},
       {"skipped", test.status == "skipped"}}};
  for (const auto& [name, applies] : counts) {
    pugi::xml_attribute total = node.attribute(name).empty() ? node.append_attribute(name) : node.attribute(name);
    total = total.as_int() + (applies ? 1 : 0);
  }
  pugi::xml_attribute time = node.attribute("time").empty() ? node.append_attribute("time") : node.attribute("time");
  time = seconds(std::llround(1000 * time.as_double()) + test.ms).c_str();
}

std::string from_root(const fs::path& file, const fs::path& root) { return fs::proximate(file, root).string(); }

void add_case(pugi::xml_node root, const store::TestRecord& test, const fs::path& folder, const fs::path& root_folder) {
  pugi::xml_node suite = root.find_child_by_attribute("name", text::for_xml(test.file).c_str());
  if (suite.empty()) set(suite = root.append_child("testsuite"), "name", test.file);
  add_to_totals(root, test);
  add_to_totals(suite, test);
  pugi::xml_node entry = suite.append_child("testcase");
  set(entry, "classname", test.file);
  set(entry, "name", test.name);
  set(entry, "time", seconds(test.ms));
  set(entry, "file", from_root(test.file, root_folder));
  if (test.line > 0) entry.append_attribute("line") = test.line;
  if (test.status != "passed") {
    pugi::xml_node outcome = entry.append_child(test.status == "failed"  ? "failure"
                                                : test.status == "flaky" ? "flakyFailure"
                                                : test.status == "stale" ? "error"
                                                                         : test.status.c_str());
    if (test.status == "stale") set(outcome, "type", "needs recording again");
    set(outcome, "message", text::shorten(text::squeeze(test.error), 500));
    outcome.text() = text::for_xml(test.error).c_str();
  }
  // GitLab shows only the first.
  text::Strings files{test.status == "passed" ? "" : test.screenshot, test.evidence, test.trace};
  files.insert(files.end(), test.videos.begin(), test.videos.end());
  std::string attachments;
  for (const auto& file : files)
    attachments += file.empty() ? "" : fmt::format("[[ATTACHMENT|{}]]\n", from_root(folder / file, root_folder));
  for (const std::string& note : test.notes) attachments += "note: " + note + "\n";
  if (!attachments.empty()) entry.append_child("system-out").text() = text::for_xml(attachments).c_str();
}

}  // namespace

std::string to_junit(const store::RunRecord& run, const fs::path& root_folder) {
  pugi::xml_document document;
  const pugi::xml_node root = document.append_child("testsuites");
  for (const auto& test : run.tests) add_case(root, test, run.folder, root_folder);
  // Else a run that was cut short would look green.
  const store::TestRecord own{.file = "tiller",
                              .name = "The run",
                              .status = "error",
                              .error = run.note.empty() ? "it was interrupted" : run.note};
  if (run.state != "finished" || !run.note.empty()) add_case(root, own, run.folder, root_folder);
  root.attribute("time") = seconds(run.ms).c_str();
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

std::vector<store::TestRecord> parse_junit(const std::string& xml) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  std::vector<store::TestRecord> tests;
  for (const auto& found :
       document.select_nodes("//testcase[@name][not(properties/property[@name='recorded_by_tiller'])]")) {
    const pugi::xml_node entry = found.node();
    store::TestRecord test{.file = entry.attribute("file").value(),
                           .name = entry.attribute("name").value(),
                           .status = "passed",
                           .ms = static_cast<std::int64_t>(1000 * entry.attribute("time").as_double())};
    // "tests.test_cart.TestTotal" in tests/test_cart.py is the class TestTotal.
    const std::string owner = entry.attribute("classname").value();
    const std::string module =
        text::replace_all(fs::path(test.file).replace_extension().generic_string(), "/", ".") + ".";
    if (owner.starts_with(module))
      test.name.insert(0, text::replace_all(owner.substr(module.size()), ".", "::") + "::");
    for (const auto& [tag, status] : {std::pair{"skipped", "skipped"}, {"error", "error"}, {"failure", "failed"}}) {
      if (entry.child(tag).empty()) continue;
      test.status = status;
      test.error = text::shorten(
          fmt::format("{}\n{}", entry.child(tag).attribute("message").value(), entry.child(tag).text().get()), 8000);
    }
    // A test that fails, and whose teardown fails too, is listed twice.
    if (!tests.empty() && tests.back().file == test.file && tests.back().name == test.name) {
      tests.back().error += "\n" + test.error;
    } else {
      tests.push_back(std::move(test));
    }
  }
  return tests;
}

}  // namespace tiller::suite
