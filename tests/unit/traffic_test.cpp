// What is decided about requests with no browser at hand.
#include "web/traffic.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "io/charset.hpp"
#include "web/interception.hpp"

namespace tiller::web {
namespace {

RC_GTEST_PROP(Traffic, AFloodPushesOutNoFailure, ()) {
  Traffic traffic{AllowedHosts()};
  const int failing = *rc::gen::inRange(0, 700);
  for (int each = 0; each < 700; ++each) {
    const std::string id = std::to_string(each);
    traffic.start(id, "frame", {.method = "GET", .url = "http://shop.example/" + id});
    traffic.answer(id, each == failing ? 500 : 200);
    traffic.end(id, "");
  }
  RC_ASSERT(traffic.requests().size() == 500U);
  RC_ASSERT(std::ranges::any_of(traffic.requests(), [](const auto& each) { return each.entry.status == 500; }));
}

TEST(Interception, AMockAnswersThePreflightOfItsOwnMethodAlone) {
  using Kind = core::RouteAnswer::Kind;
  Interception interception{AllowedHosts(), FileAccess()};
  interception.add(core::Route{.pattern = "*/cards", .method = "PUT", .answer = {Kind::fulfill, 500}});
  const auto asking_for = [&](const std::string& method) {
    core::RouteAnswer answer;
    const io::Headers headers{{"Origin", "http://shop.example"}, {"Access-Control-Request-Method", method}};
    interception.decide({"OPTIONS", "http://api.example/cards", headers}, [&](auto given) { answer = given; });
    return answer;
  };
  EXPECT_EQ(asking_for("PUT").status, 204);
  EXPECT_EQ(io::header_value(asking_for("PUT").headers, "access-control-allow-origin"), "http://shop.example");
  EXPECT_EQ(asking_for("DELETE").kind, Kind::resume);
}

TEST(Charset, ConvertsWhatIsDeclaredAndLosesNothingElse) {
  EXPECT_EQ(io::charset_in("text/html; Charset=\"Windows-1252\"; x=1"), "windows-1252");
  EXPECT_EQ(io::to_utf8("caf\xe9", "windows-1252"), "café");
  EXPECT_EQ(io::to_utf8("café", "no-such-set"), "café");
}

}  // namespace
}  // namespace tiller::web
