// A secret never comes out, however it was written and whatever was done to the text afterwards.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/event.hpp"
#include "core/matching.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "settings/access_policy.hpp"
#include "settings/credentials.hpp"
#include "wire/events.hpp"
#include "wire/render.hpp"
#include "wire/report.hpp"

namespace tiller {
namespace {

using Encoding = std::function<std::string(const std::string&)>;

std::string without_quotes(const std::string& quoted) { return quoted.substr(1, quoted.size() - 2); }

const std::vector<Encoding> encodings{
    [](const auto& plain) { return plain; },
    io::percent_encode,
    [](const auto& plain) { return text::lower(io::percent_encode(plain)); },
    [](const auto& plain) { return text::replace_all(io::percent_encode(plain), "%20", "+"); },
    [](const auto& plain) { return text::replace_all(text::replace_all(plain, " ", "%20"), "'", "%27"); },
    [](const auto& plain) { return without_quotes(Json(plain).dump(-1, ' ', true)); },
    [](const auto& plain) { return text::replace_all(text::replace_all(plain, "&", "&amp;"), "'", "&#39;"); },
    [](const auto& plain) { return wire::escape(plain); },
    [](const auto& plain) { return text::squeeze(plain); },
};

/// Its pieces are joined by a mark that nothing else in the output has, and that no encoding changes.
std::string any_secret() {
  const std::vector<std::string> pieces{"a",
                                        "P@ss",
                                        "'",
                                        "\"",
                                        "|",
                                        "\\",
                                        " ",
                                        "  ",
                                        "ä",
                                        "😀",
                                        "%41",
                                        "+",
                                        "&",
                                        "/",
                                        "[e1]",
                                        "\n",
                                        std::string(150, 'x')};
  std::string secret = "s3cr3t";
  for (const auto& piece :
       *rc::gen::resize(6, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))))
    secret += piece + "QZ";
  return secret + "QZ";
}

RC_GTEST_PROP(SecretsProperty, NoOutputHoldsAnyOfIt, ()) {
  const std::string secret = any_secret();
  const Secrets secrets({{"TILLER_SECRET_A", secret}});
  const std::string seen =
      "http://shop/?" + (*rc::gen::elementOf(encodings))((*rc::gen::elementOf(encodings))(secret)) + "&next";
  const auto cut = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(20, 500));
  const core::Command listing{command::ListTabs()};
  const auto reported = [&](core::Result result) {
    const wire::Report report = wire::make_report(listing, std::move(result), secrets);
    return report.describe() + io::to_text(report.to_json());
  };
  core::Event failed{event::RequestFailed{"GET", text::shorten(seen, cut), 500}};
  wire::redact(failed, secrets);
  for (const std::string& output :
       {secrets.redact(seen), secrets.redact(wire::quote(seen, cut)), wire::describe(failed),
        reported({.error = Error(Code::navigation, "cannot open " + text::shorten(seen, cut))}),
        reported({.outcome = outcome::TabsListed{{{1, seen, seen}}}}),
        reported({.outcome = outcome::Evaluated{seen}})}) {
    RC_LOG() << output << "\n";
    RC_ASSERT(!text::contains(text::lower(output), "qz"));
    RC_ASSERT(!text::contains(output, "s3cr3t"));
    RC_ASSERT(secrets.redact(output) == output);
  }
}

TEST(SecretsForms, AreFoundWhereACutFallsInsideAnEscape) {
  const Secrets secrets(Variables{{"TILLER_SECRET_A", "s3cr3t😀QZ😀QZ"}});
  EXPECT_EQ(secrets.redact(R"(s3cr3t\\ud83d\\ude00QZ\\u…)"), "${secret.A}…");
}

TEST(SecretsForms, AreMaskedOnBothSidesOfAnotherProgramsCut) {
  Secrets secrets(Variables{});
  secrets.add_password("Loading-correct-horse-ö+Tail21z", Audience::reader);
  EXPECT_EQ(secrets.mask("'Loading-corr...rse-ö+Tail21z' {'an...Tail21z'} p...%B6%2BTail21z"),
            "'***...***' {'an...***'} p...***");
  EXPECT_EQ(secrets.mask("p=Loa...21z p=Load…"), "p=***...*** p=***…");
  EXPECT_EQ(secrets.mask("Loading it... and then Tail21z"), "Loading it... and then Tail21z");
  EXPECT_EQ(secrets.redact("Loading..."), "Loading...");
}

TEST(SecretsForms, AreFoundInOlderEncodingsAndAsBytes) {
  const Secrets secrets({{"TILLER_SECRET_A", "Kx7-é!"}, {"TILLER_SECRET_B", "пароль-7é"}});
  EXPECT_EQ(secrets.redact(R"(q=Kx7-%E9%21 b'Kx7-\xc3\xa9!' %EF%E0%F0%EE%EB%FC-7%26%23233%3B)"),
            "q=${secret.A} b'${secret.A}' ${secret.B}");
}

TEST(SecretsForms, AProgramIsToldEachPasswordThatItTypedButNoNamedSecret) {
  Secrets secrets(Variables{{"TILLER_SECRET_A", "named-secret"}});
  secrets.add_password("of-a-proxy");
  for (const char* typed : {"Zq7", "Zq7-Jv", "named", "named-secret!"}) secrets.add_password(typed, Audience::storage);
  EXPECT_EQ(secrets.typed_passwords(), (std::vector<std::string>{"Zq7", "Zq7-Jv"}));
}

TEST(SecretsForms, WhatOnlyResemblesASecretIsLeft) {
  const Secrets secrets(
      {{"TILLER_SECRET_USER", "admin"}, {"TILLER_SECRET_MAIL", "Ann@Example.com"}, {"TILLER_SECRET_B", "secret"}});
  EXPECT_EQ(secrets.redact("Admin, admin, ann@example.com, ann@example.org"),
            "Admin, ${secret.USER}, ${secret.MAIL}, ann@example.org");
  EXPECT_EQ(secrets.redact("${secret.USER} a secret"), "${secret.USER} a ${secret.B}");
}

TEST(SecretsForms, AreFoundInCapitalsAndAtTheEndOfANameThatThePageCut) {
  const Secrets secrets({{"TILLER_SECRET_K", "sk-Zqx81LmPa77GhTy02WeRt55"}, {"TILLER_SECRET_S", "Straße-42x"}});
  EXPECT_EQ(secrets.redact("STRASSE-42X"), "${secret.S}");
  EXPECT_THAT(secrets.redact(R"(element "Your new key has been made, keep it safe: sk-Zqx81LmPa77Gh" [e2])"),
              ::testing::EndsWith(R"(safe: ${secret.K}" [e2])"));
}

TEST(SecretsForms, AreFoundInTheKeysOfJson) {
  Json value = Json::parse(R"([{"session:zq7-token": 1, "other": 2}])");
  Secrets(Variables{{"TILLER_SECRET_T", "zq7-token"}}).redact_all(value);
  EXPECT_EQ(io::to_text(value), R"([{"session:${secret.T}":1,"other":2}])");
}

TEST(SecretsForms, AShortOneIsNoPartOfALongerNumberOrWord) {
  Secrets secrets(Variables{{"TILLER_SECRET_USER", "admin"}});
  secrets.add_password("123456");
  EXPECT_EQ(secrets.redact("91234567, 123456.50, administrator, pin=123456&x"),
            "91234567, 123456.50, administrator, pin=***&x");
}

TEST(SecretsForms, EachAudienceLosesWhatIsHiddenFromThoseBeforeIt) {
  Secrets secrets(Variables{{"TILLER_SECRET_KEY", "named-1"}});
  secrets.add_password("Typed-123", Audience::reader);
  secrets.add_password("Typed-1", Audience::storage);
  const std::string text = "named-1, Typed-123, Typed-1";
  EXPECT_EQ(secrets.redact(text, Audience::program), "${secret.KEY}, Typed-123, Typed-1");
  EXPECT_EQ(secrets.redact(text), "${secret.KEY}, ***, Typed-1");
  EXPECT_EQ(secrets.mask(text), "${secret.KEY}, ***, ***");
}

TEST(Credentials, AreMaskedByNameAndByShape) {
  const std::map<std::string, std::string> masked{
      {"user=ann&pwd=tea&next=1", "user=ann&pwd=***&next=1"},
      {R"({"a":{"accessToken":{"value":"tea","pin":1}},"b":2})",
       R"({"a":{"accessToken":{"value":"***","pin":***}},"b":2})"},
      {R"({"body":"{\"password\":\"tea\"}"})", R"({"body":"{\"password\":\"***\"}"})"},
      {"/in?next=%2Fa%3Ftoken%3Dtea", "/in?next=%2Fa%3Ftoken%3D***"},
      {"name=\"pwd\"\r\n\r\ntea\r\n--", "name=\"pwd\"\r\n\r\n***\r\n--"},
      {R"(<meta name="_csrf" content="tea">)", R"(<meta name="_csrf" content="***">)"},
      {R"({"recovery_codes":["rc77"]})", R"({"recovery_codes":["***"]})"},
      {"/back?code=tea&state=1", "/back?code=***&state=1"},
      {"X-Api-Key: tea", "X-Api-Key: ***"},
      {"http://ann:tea@shop/", "http://ann:***@shop/"},
      {"got eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln today", "got *** today"},
      {"/reset/0123456789abcdef0123456789abcdef", "/reset/***"}};
  for (const auto& [text, wanted] : masked) EXPECT_EQ(Secrets({}).mask(text), wanted);
  for (const std::string plain :
       {"Password: required", R"({"token_type":"Bearer","max_tokens":5})", "pwd=${secret.A}", "/shop?code=TEA10",
        "/a/0123456789abcdef0123456789abcdef.css", "123e4567-e89b-12d3-a456-426614174000"})
    EXPECT_EQ(Secrets({}).mask(plain), plain);
}

TEST(Credentials, AreMaskedByTheirOriginButLeftInReplies) {
  Secrets secrets({});
  secrets.learn_from("/a?token=quiet-42-fox", {{"Authorization", "Basic dGVhOnRlYQ"}, {"Accept", "text/plain"}});
  EXPECT_EQ(secrets.mask("quiet-42-fox dGVhOnRlYQ text/plain"), "*** *** text/plain");
  EXPECT_EQ(secrets.redact("quiet-42-fox"), "quiet-42-fox");
}

RC_GTEST_PROP(Credentials, SpansStayInsideAnyText, ()) {
  const std::vector<std::string> pieces{"token",     "\"",  "'", ":",       "=",     "{", "[", "}",       "\\",
                                        " value=\"", "://", "@", "Bearer ", "eyJa.", "1", " ", "\r\n\r\n"};
  const std::string text = text::join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)), "");
  for (const CredentialSpan& span : find_credentials(text)) RC_ASSERT(span.start < span.end && span.end <= text.size());
}

TEST(Reach, AnAllowedDomainIsTestedOnTheHostAlone) {
  const NavigationPolicy policy({"localhost", R"(^https://.*\.shop\.test/app)", "a.b.test"}, {}, {});
  for (const char* url :
       {"http://localhost:3000/", "http://app.localhost/", "https://www.shop.test/app/1", "http://a.b.test/"})
    EXPECT_TRUE(policy.allows(url)) << url;
  for (const char* url : {"http://other.test/?localhost", "http://localhost.other.test/",
                          "http://localhost@other.test/", "http://notlocalhost/", "https://other.test/x.shop.test/app",
                          "https://www.shop.test/admin", "http://a-b.test/"})
    EXPECT_FALSE(policy.allows(url)) << url;
}

TEST(Reach, LinkLocalAddressesAreDeniedWithNoPolicy) {
  for (const char* url : {"http://169.254.0.9/", "http://[fe80::1]/", "http://2851995657/"})
    EXPECT_FALSE(NavigationPolicy().allows(url)) << url;
  EXPECT_TRUE(NavigationPolicy().allows("http://localhost/?from=169.254.0.9"));
  EXPECT_TRUE(NavigationPolicy({"169.254.0.9"}, {}, {}).allows("http://169.254.0.9/"));
}

TEST(JsonWithManyKeys, KeepsTheirOrderAndTheLastOfATwin) {
  std::string json = "{";
  for (int key = 0; key < 50'000; ++key) json += fmt::format(R"("k{0}":{0},)", key);
  const Json parsed = io::parse_json(json + R"("k1":"last"})", "it");
  EXPECT_EQ(parsed.size(), 50'000U);
  EXPECT_EQ(std::next(parsed.begin()).value(), "last");
}

}  // namespace
}  // namespace tiller
