#include <fmt/chrono.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/cookies.hpp"
#include "core/matching.hpp"
#include "io/framing.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "settings/properties.hpp"
#include "settings/secrets.hpp"
#include "settings/settings.hpp"
#include "web/keys.hpp"

namespace tiller {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

rc::Gen<std::string> text_of(const text::Strings& parts) {
  return rc::gen::map(rc::gen::container<text::Strings>(rc::gen::elementOf(parts)),
                      [](const text::Strings& chosen) { return text::join(chosen, ""); });
}

RC_GTEST_PROP(Framer, GivesTheSameMessagesHoweverTheBytesArrive, ()) {
  const std::string stream = *text_of({"a", "bcdefgh", "\n"});
  io::Framer whole('\n', 12);
  io::Framer pieces('\n', 12);
  std::vector<io::Framer::Message> collected;
  for (std::size_t at = 0, length = 0; at < stream.size(); at += length) {
    length = *rc::gen::inRange<std::size_t>(1, 9);
    for (auto& message : pieces.feed(stream.substr(at, length))) collected.push_back(message);
  }
  RC_ASSERT(collected == whole.feed(stream));
  const auto lines = text::split(stream, '\n');
  for (std::size_t index = 0; index < collected.size(); ++index)
    RC_ASSERT(collected[index].oversized == (lines[index].size() > 12));
}

RC_GTEST_PROP(Json, AnyRunOfEscapesParsesAndValidTextIsUntouched, ()) {
  const std::string literal = '"' + *text_of({"\\ud83c", "\\udf75", "\\\\", "ud83c", "\\u0041", "\\\""}) + '"';
  const Json parsed = io::parse_json(literal, "it");
  if (Json::accept(literal)) RC_ASSERT(parsed == Json::parse(literal));
  std::string repaired = literal;
  io::repair_surrogates(repaired);
  RC_ASSERT(!Json::accept(literal) || repaired == literal);
}

TEST(Json, DoesNotEndAtAZeroByte) {
  EXPECT_THAT([] { io::parse_json(std::string("[1]") + '\0' + "[2]", "it"); },
              ThrowsMessage<Error>(HasSubstr("zero byte")));
}

TEST(Json, RefusesDeepNestingAndNamesThePlaceOfAMistake) {
  EXPECT_THAT([] { io::parse_json(std::string(100'000, '['), "it"); }, ThrowsMessage<Error>(HasSubstr("deeper than")));
  EXPECT_THAT([] { io::parse_json("{\n  oops", "ops.json"); },
              ThrowsMessage<Error>(HasSubstr("ops.json is not JSON: parse error at line 2")));
}

RC_GTEST_PROP(Properties, ReadsBackWhatJavaWouldWrite, ()) {
  const text::Strings alphabet{"a", " ", "=", ":", "#", "\\", "é", "\n"};
  const std::string key = "k" + *text_of(alphabet);
  const std::string value = *text_of(alphabet);
  const auto stored = [](std::string text) {
    for (const std::string mark : {"\\", " ", "=", ":", "#"}) text = text::replace_all(text, mark, "\\" + mark);
    return text::replace_all(text::replace_all(text, "\n", "\\n"), "é", "\\u00E9");
  };
  const auto read = parse_properties(
      "! comment\\\n" + stored(key) + *rc::gen::element<std::string>("=", " : ", " ", "=\\\n  ") + stored(value), "f");
  RC_ASSERT(read.size() == 1U);
  RC_ASSERT(read[0].key == key);
  RC_ASSERT(read[0].value == value);
}

TEST(Settings, FlagsBeatVariablesWhichBeatFiles) {
  const io::TemporaryFolder folder;
  const fs::path file = folder.path() / "tiller.properties";
  io::write_file(file, "\xEF\xBB\xBFtimeout = 1\r\nmodel=a\r\nllm.apiKey=a\r\n");
  const Settings settings =
      Settings::load({{"model", "c"}}, {{"TILLER_MODEL", "b"}, {"TILLER_LLM_API_KEY", "b"}}, {file});
  EXPECT_EQ(std::tie(settings.timeout_ms, settings.llm_api_key, settings.model), std::make_tuple(1, "b", "c"));
  io::write_file(file, "\ntimout=1");
  EXPECT_THAT([&] { Settings::load({}, {}, {file}); },
              ThrowsMessage<Error>(HasSubstr(":2: timout is not a setting; did you mean timeout?")));
  EXPECT_THAT([] { Settings::load({}, {{"TILLER_HEADLESS", "maybe"}}, {}); },
              ThrowsMessage<Error>(HasSubstr("TILLER_HEADLESS must be true or false")));
}

TEST(Text, IsDecodedAsPeopleSaveIt) {
  using namespace std::string_literals;
  for (const std::string& bytes :
       {"é\n"s, "\xEF\xBB\xBFé\r\n"s, "\xFF\xFE\xE9\0\r\0\n\0"s, "\xFE\xFF\0\xE9\0\n"s, "\xE9\r"s})
    EXPECT_EQ(io::decode_text(bytes), "é\n");
}

TEST(Addresses, AreCompletedAsAnAddressBarWould) {
  const std::map<std::string, std::string> cases{{"localhost:3000", "http://localhost:3000"},
                                                 {"en.wikipedia.org/wiki/A", "https://en.wikipedia.org/wiki/A"},
                                                 {"127.0.0.1/x", "http://127.0.0.1/x"},
                                                 {"shop.test:8080", "http://shop.test:8080"},
                                                 {"about:blank", "about:blank"},
                                                 {"/login?a=1", "http://base:81/login?a=1"},
                                                 {"cart.html?a=b.c", "http://base:81/a/cart.html?a=b.c"},
                                                 {"example.com/cart.html", "https://example.com/cart.html"},
                                                 {"[::1]:9", "http://[::1]:9"}};
  for (const auto& [written, whole] : cases) EXPECT_EQ(io::complete_url(written, "http://base:81/a/b"), whole);
  EXPECT_THROW(io::complete_url("two words", ""), Error);
}

TEST(AllowedHosts, MatchHostsSubdomainsAndPorts) {
  const AllowedHosts hosts({"*.example.com", "localhost:3000"});
  for (const auto* url : {"https://a.b.example.com:8/", "ws://LOCALHOST:3000", "about:blank"})
    EXPECT_TRUE(hosts.allows(url)) << url;
  for (const auto* url : {"https://example.com", "https://badexample.com", "http://localhost",
                          "http://a.example.com@evil.test", "http://evil.test\\@a.example.com", "chrome://gpu"}) {
    EXPECT_FALSE(hosts.allows(url)) << url;
  }
  EXPECT_THROW(AllowedHosts({"a.com;*"}), Error);
}

RC_GTEST_PROP(Secrets, LeaveNoFormOfAValueBehind, ()) {
  const std::string value = "Zq" + *text_of({"x", " ", "\"", "&", "é", "!"}) + "7";
  const Secrets secrets(Variables{{"TILLER_SECRET_KEY", value}});
  RC_ASSERT(secrets.expand("<${secret.KEY}>") == "<" + value + ">");
  // A short one inside a longer word is taken for chance.
  const std::string gap = text::squeeze(value).size() < 8 ? " " : "";
  const std::string redacted = secrets.redact(value + gap + io::percent_encode(value) + gap + io::to_text(value));
  RC_ASSERT(!text::contains(redacted, "Zq"));
  RC_ASSERT(secrets.redact(redacted) == redacted);
}

TEST(Secrets, ReadNoOtherVariableAndMaskCredentialFields) {
  EXPECT_THROW(std::ignore = Secrets(Variables{{"HOME", "/root"}}).expand("${secret.HOME}"), Error);
  EXPECT_EQ(Secrets({}).mask(R"({"Password": "a\"b","name":"token"} ?access_token=x&y=1)"),
            R"({"Password": "***","name":"token"} ?access_token=***&y=1)");
}

RC_GTEST_PROP(Keys, TypeExactlyTheText, ()) {
  const std::string wanted = *text_of({"a", "Z", "~", " ", "7", "你", "👍🏽"});
  std::string typed;
  for (const auto& event : web::typing_events(wanted)) typed += event.text;
  RC_ASSERT(typed == wanted);
}

TEST(Keys, ChordsPressInOrderAndReleaseInReverse) {
  text::Strings events;
  for (const auto& event : web::chord_events("ctrl+Shift++"))
    events.push_back(fmt::format("{}{}{}", event.key, event.modifiers, event.text));
  EXPECT_EQ(text::join(events, " "), "Control2 Shift10 +10 +10 Shift2 Control0");
}

TEST(Cookies, GoOnlyWhereABrowserWouldSendThem) {
  const io::Url origin = io::parse_url("https://shop.example.com/a/b").value_or(io::Url());
  std::vector<core::Cookie> jar;
  for (const auto* header : {"own=1", "wide=2; Domain=example.com; Path=/; Secure", "foreign=3; Domain=other.com"}) {
    if (const auto cookie = core::parse_set_cookie(header, origin)) jar.push_back(*cookie);
  }
  const auto sent_to = [&](const char* url) {
    return core::cookie_header(jar, io::parse_url(url).value_or(io::Url()));
  };
  EXPECT_EQ(sent_to("https://shop.example.com/a/c"), "own=1; wide=2");
  EXPECT_EQ(sent_to("https://x.shop.example.com/a"), "wide=2");
  EXPECT_EQ(sent_to("http://shop.example.com/ab"), "");
}

RC_GTEST_PROP(Cookies, ExpireOnADateInAnyOfItsForms, ()) {
  const io::Url origin = io::parse_url("https://shop.example.com").value_or(io::Url());
  const std::time_t time = *rc::gen::inRange(1, 2'000'000'000);
  for (const char* form : {"{:%a, %d %b %Y %H:%M:%S} GMT", "{:%A, %d-%b-%y %H:%M:%S} GMT", "{:%a %b %d %H:%M:%S %Y}"}) {
    const std::string header = "a=1; Expires=" + fmt::format(fmt::runtime(form), fmt::gmtime(time));
    RC_ASSERT(core::parse_set_cookie(header, origin).value_or(core::Cookie()).expires == static_cast<double>(time));
  }
}

TEST(Files, AFailedWriteLeavesTheOldContent) {
  const io::TemporaryFolder folder;
  io::write_file(folder.path() / "file", "old");
  EXPECT_THAT([&] { io::write_file(folder.path() / "file/below", "new"); },
              ::testing::Throws<Error>(::testing::Property(&Error::code, Code::storage)));
  if (!io::on_windows) {
    EXPECT_THAT([] { io::write_file("/dev/full", "new"); }, ThrowsMessage<Error>(HasSubstr("No space left")));
  }
  EXPECT_EQ(io::read_file(folder.path() / "file"), "old");
}

}  // namespace
}  // namespace tiller
