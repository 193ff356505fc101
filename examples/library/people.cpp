// Drives a page through locators. A route serves the page, so nothing else has to run.
#include <iostream>
#include <tiller/tiller.hpp>

namespace {

constexpr const char* people = R"html(<label>Email <input></label>
  <table onclick="event.target.closest('tr').remove(); this.after('Removed')">
    <tr><td>Ann<td><button>Remove</button>
    <tr><td>Bo<td><button>Remove</button>
  </table>)html";

}  // namespace

int main() {
  try {
    tiller::Browser browser;
    const tiller::Page page = browser.new_page();
    page.route("*", [](const tiller::Route& route) { route.fulfill({.body = people}); });

    page.navigate("http://people.test/");
    page.get_by_label("Email").fill("ann@example.com");
    page.get_by_role("row").filter({.has_text = "Bo"}).get_by_role("button", "Remove").click();
    tiller::expect(page.get_by_text("Removed")).to_be_visible();
    const int sum = page.evaluate<int>("1 + 1");

    std::cout << page.get_by_role("cell").first().text() << " is left, and the sum is " << sum << '\n';
  } catch (const tiller::Failure& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
