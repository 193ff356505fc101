// A GoogleTest test with a page of its own. Run it with --gtest_also_run_disabled_tests to see a failure's evidence.
#include <tiller/gtest.hpp>

namespace {

class Greeting : public tiller::PageTest {
 protected:
  Greeting() {
    page.route("*", [](const tiller::Route& route) { route.fulfill({200, "<h1>Hello</h1>"}); });
    page.navigate("http://greeting.test/");
  }
};

TEST_F(Greeting, IsShown) { tiller::expect(page.get_by_role("heading")).to_have_text("Hello"); }

TEST_F(Greeting, DISABLED_IsInFrench) {
  tiller::expect(page.get_by_role("heading")).to_have_text("Bonjour", {std::chrono::milliseconds(100)});
}

}  // namespace
