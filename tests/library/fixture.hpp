// The library as its users have it: the public headers and the shared object, on a real browser.
#pragma once

#include <gmock/gmock.h>

#include <tiller/gtest.hpp>

#include "support/site.hpp"

namespace tiller {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Library : public PageTest {
 protected:
  Library() { evidence_folder = std::filesystem::path(::testing::TempDir()) / "tiller-evidence"; }

  void open(const std::string& html) {
    site.page("/", html);
    page.navigate(site.url());
  }

  /// What `call` throws. Its code is "nothing" if it does not.
  template <class Call>
  static Failure failure_of(Call call) {
    try {
      call();
    } catch (const Failure& failure) {
      return failure;
    }
    return {"nothing", "was thrown"};
  }

  testing::Site site;
  const CallOptions at_once{.timeout = 0ms};
};

}  // namespace tiller
