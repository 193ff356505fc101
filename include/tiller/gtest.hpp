// A GoogleTest fixture. This is the only header that needs more than the standard library.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <tiller/tiller.hpp>

namespace tiller {

/// Gives each test a `page` in a new `context` of a shared browser. When the test fails, it saves a screenshot, the
/// snapshot, the console and the requests of each page.
class PageTest : public ::testing::Test {
 protected:
  explicit PageTest(const ContextSettings& settings = {}) : PageTest(shared_browser(), settings) {}
  explicit PageTest(Browser& browser, const ContextSettings& settings = {})
      : context(browser.new_context(settings)), page(context.new_page()) {}

  // Not TearDown(), which a derived fixture could replace without calling this one.
  ~PageTest() override {
    try {
      if (HasFailure()) save_evidence();
      if (!HasFailure()) context.save_cache();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    try {
      context.close();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }

  static Browser& shared_browser() {
    static Browser browser;
    return browser;
  }

  Context context;
  Page page;
  /// Evidence goes into a folder under this one, named after the test.
  std::filesystem::path evidence_folder = ".tiller/evidence";

 private:
  void save_evidence() const {
    const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
    std::string name = std::string(test.test_suite_name()) + "." + test.name();
    std::replace(name.begin(), name.end(), '/', '-');
    std::string reason;
    for (int index = 0; index < test.result()->total_part_count(); ++index) {
      const ::testing::TestPartResult& part = test.result()->GetTestPartResult(index);
      if (part.failed()) reason += std::string(part.message()) + "\n";
    }
    const std::filesystem::path folder = std::filesystem::absolute(evidence_folder / name);
    int count = 0;
    for (const Page& each : context.pages())
      each.save_evidence(++count == 1 ? folder : folder / ("page-" + std::to_string(count)), name, reason);
    if (count == 0) return;
    RecordProperty("evidence", folder.string());
    std::cout << "Evidence: " << folder.string() << "\n";
  }
};

}  // namespace tiller
