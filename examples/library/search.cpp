// Searches the demo shop, whose address is the first argument.
#include <iostream>
#include <tiller/tiller.hpp>

int main(int count, char** arguments) {
  try {
    tiller::Browser browser;
    browser.navigate(count > 1 ? arguments[1] : "localhost:3000");
    browser.perform("Search for espresso");
    if (browser.check(R"(the page shows "$2.75")"))
      std::cout << browser.get("the page title").value_or("") << " has it\n";
  } catch (const tiller::Failure& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
