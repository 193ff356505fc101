// The fixture of the browser tests: tiller's tools on a real browser, with a site of the test's own.
#pragma once

#include <gmock/gmock.h>

#include "support/site.hpp"
#include "tools/toolbox.hpp"

namespace tiller::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// This process's variables that say where the browser is, and none that could point at a real model.
Variables browser_variables();
/// With TILLER_BROWSER=firefox the same tests run on Firefox.
bool is_firefox();

class BrowserTest : public ::testing::Test {
 protected:
  BrowserTest();
  void TearDown() override;

  /// Starts again with these settings and variables, as a new process would.
  void restart(Variables settings = {}, Variables variables = {});

  tools::Reply call(const std::string& tool, const Json& arguments = Json::object());
  Json call_json(const std::string& tool, const Json& arguments = Json::object());
  /// The reply's text. In `operations`, ' stands for " and ` for '.
  std::string act(const std::string& operations);
  /// Serves `html` and navigates to it.
  std::string open(const std::string& html);
  std::string snapshot() { return call("snapshot").text; }

  /// The ref that follows the first `label` in the snapshot.
  std::string ref(const std::string& label);
  /// An operation on that ref. `more` is further members, written as for act().
  std::string on(const std::string& type, const std::string& label, const std::string& more = "");
  std::string click(const std::string& label) { return on("click_element", label); }
  std::string fill(const std::string& label, const std::string& text);
  /// For an action that should fail: it does not wait out the default timeout.
  std::string refused(const std::string& type, const std::string& label, const std::string& more = "");
  /// The value of a script, as text.
  std::string value_of(const std::string& script);
  /// What the page has passed to log(), joined by commas.
  std::string logged() { return value_of("seen.join()"); }

  /// The loop keeps running meanwhile: once any test has made a mock, Firefox holds each request until tiller lets it
  /// go.
  void await_request(const std::string& path);

  [[nodiscard]] const fs::path& folder() const { return folder_.path(); }
  static io::Loop& loop();

  Site site;
  std::unique_ptr<session::Workspace> workspace;
  std::unique_ptr<tools::Toolbox> toolbox;

 private:
  io::TemporaryFolder folder_;
};

}  // namespace tiller::testing
