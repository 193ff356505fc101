#include "core/page_cookies.hpp"

#include <gtest/gtest.h>

#include "web/scene.hpp"

namespace tiller::core {
namespace {

Cookie cookie_for(const std::string& host, const std::string& name, const std::string& same_site = "Lax") {
  return {.name = name, .value = "1", .domain = host, .path = "/", .same_site = same_site};
}

Requester script_on_shop(CredentialsMode mode) { return {mode, "https://shop.test", {"https://shop.test/cart"}}; }

/// The cookies that go with a redirect, or the code of the error.
std::string cookies_after(const Requester& requester, const io::HttpRequest& first, const std::string& next,
                          const std::vector<Cookie>& jar) {
  try {
    return PageCookies(requester, first, jar).follow({.method = "GET", .url = next}, jar);
  } catch (const Error& error) {
    return std::string(name_of(error.code()));
  }
}

TEST(PageCookies, GoWithARedirectAsTheCredentialsModeSays) {
  using enum CredentialsMode;
  const std::vector jar{cookie_for("shop.test", "late")};
  const auto sent = [&](CredentialsMode mode, const std::string& next) {
    return cookies_after(script_on_shop(mode), {.url = "https://shop.test/login"}, next, jar);
  };
  EXPECT_EQ(sent(same_origin, "https://shop.test/home"), "late=1");
  EXPECT_EQ(sent(same_origin, "https://shop.test:8443/home"), "");
  EXPECT_EQ(sent(include, "https://shop.test:8443/home"), "late=1");
  EXPECT_EQ(sent(omit, "https://shop.test/home"), "");
  EXPECT_EQ(sent(unknown, "https://shop.test/home"), "unsupported");
  EXPECT_EQ(sent(unknown, "https://elsewhere.test/"), "");
}

TEST(PageCookies, GoToAnotherHostOnlyIfTheBrowserChoseTheirLike) {
  const Requester script = script_on_shop(CredentialsMode::include);
  const io::HttpRequest first{.url = "https://api.test/a", .headers = {{"cookie", "open=0"}}};
  std::vector jar{cookie_for("api.test", "open", "None"), cookie_for("api.test", "new", "None")};
  EXPECT_EQ(cookies_after(script, first, "https://api.test/b", jar), "open=1; new=1");
  jar.push_back(cookie_for("api.test", "lax"));
  EXPECT_EQ(cookies_after(script, first, "https://api.test/b", jar), "unsupported");
}

TEST(PageCookies, GoWithATabsNavigationUnlessTheyAreStrictAndForAnotherHost) {
  Requester tab{.credentials = CredentialsMode::include, .navigates_tab = true};
  const io::HttpRequest first{.url = "https://id.test/in"};
  const std::vector strict{cookie_for("id.test", "id", "Strict")};
  EXPECT_EQ(cookies_after(tab, first, "https://id.test/", strict), "id=1");
  tab.pages = {"https://shop.test/"};
  EXPECT_EQ(cookies_after(tab, first, "https://id.test/", strict), "unsupported");
  EXPECT_EQ(cookies_after(tab, first, "https://id.test/", {cookie_for("id.test", "id")}), "id=1");
}

TEST(PageCookies, ADoubtAboutStoringIsLeftToTheBrowserOnlyIfItGetsThatResponse) {
  const PageCookies of_worker(Requester(), {.url = "https://shop.test/login"}, {});
  const Cookie session = cookie_for("shop.test", "session");
  EXPECT_FALSE(of_worker.keeps(session, true));
  try {
    ADD_FAILURE() << of_worker.keeps(session, false);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), Code::unsupported);
  }
}

TEST(Requester, HasTheModeThatItsScriptToldUnlessTwoCallsDiffer) {
  const std::string url = "https://shop.test/login";
  web::Scene scene;
  const auto mode_of = [&](const std::string& id, const std::vector<std::string>& told) {
    for (const std::string& mode : told)
      scene.announced("", {{"kind", "request"}, {"credentials", mode}, {"url", url}});
    scene.request_started(id, "", {.method = "GET", .url = url, .type = "Fetch"});
    return scene.requester_of(id).credentials;
  };
  EXPECT_EQ(mode_of("1", {"omit", "omit"}), CredentialsMode::omit);
  EXPECT_EQ(mode_of("1", {}), CredentialsMode::omit) << "a redirect keeps it";
  EXPECT_EQ(mode_of("2", {"include"}), CredentialsMode::unknown);
  EXPECT_EQ(mode_of("3", {"include"}), CredentialsMode::include);
  EXPECT_EQ(mode_of("4", {}), CredentialsMode::unknown);
}

}  // namespace
}  // namespace tiller::core
