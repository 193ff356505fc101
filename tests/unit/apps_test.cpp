// Apps, through a scripted Appium server whose page sources are in the forms of UiAutomator2 and XCUITest.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <mutex>
#include <pugixml.hpp>

#include "appium/finder.hpp"
#include "io/image.hpp"
#include "support/site.hpp"
#include "tools/toolbox.hpp"

namespace tiller::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

struct Dialect {
  const char* platform;
  const char* screen;
  const char* login;
  const char* row;
  const char* list;
  const char* value_attribute;
};

const Dialect android{
    "Android",
    R"(<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy index="0" class="hierarchy" rotation="0" width="1080" height="2000">
       <android.widget.FrameLayout package="shop.tea" class="android.widget.FrameLayout" text="" bounds="[0,0][1080,2000]" displayed="true">INSIDE</android.widget.FrameLayout></hierarchy>)",
    R"(<android.widget.TextView class="android.widget.TextView" text="Log in" bounds="[0,0][1080,100]"/>
       <android.widget.EditText class="android.widget.EditText" text="Email" hint="Email" resource-id="shop.tea:id/email" clickable="true" bounds="[0,100][1080,200]"/>
       <android.widget.EditText class="android.widget.EditText" text="" hint="Password" password="true" clickable="true" bounds="[0,200][1080,300]"/>
       <android.widget.Switch class="android.widget.Switch" text="Remember me" checkable="true" checked="true" bounds="[0,300][1080,400]"/>
       <android.widget.Button class="android.widget.Button" text="Register" enabled="false" bounds="[0,500][1080,600]"/>
       <android.view.ViewGroup class="android.view.ViewGroup" clickable="true" resource-id="submit" bounds="[0,400][1080,500]">
         <android.widget.TextView class="android.widget.TextView" text="Log in" bounds="[10,410][200,490]"/></android.view.ViewGroup>)",
    R"(<android.widget.LinearLayout class="android.widget.LinearLayout" clickable="true" bounds="[0,0][1080,100]">
       <android.widget.TextView class="android.widget.TextView" text="NAME" bounds="[0,0][900,100]"/>
       <android.widget.ImageButton class="android.widget.ImageButton" content-desc="Remove" clickable="true" bounds="[900,0][1080,100]"/></android.widget.LinearLayout>)",
    "androidx.recyclerview.widget.RecyclerView",
    "text"};

const Dialect ios{
    "iOS",
    R"(<?xml version="1.0" encoding="UTF-8"?><AppiumAUT><XCUIElementTypeApplication type="XCUIElementTypeApplication" name="Tea" label="Tea" bundleId="shop.tea" visible="true" x="0" y="0" width="390" height="844">
       <XCUIElementTypeOther type="XCUIElementTypeOther" visible="false" x="0" y="0" width="390" height="844">INSIDE</XCUIElementTypeOther>
       <XCUIElementTypeKeyboard><XCUIElementTypeButton name="shift" label="shift"/></XCUIElementTypeKeyboard></XCUIElementTypeApplication></AppiumAUT>)",
    R"(<XCUIElementTypeStaticText value="Log in" name="Log in" label="Log in" visible="true" x="0" y="0" width="390" height="40"/>
       <XCUIElementTypeTextField value="Email" placeholderValue="Email" name="email" label="" visible="true" x="0" y="40" width="390" height="40"/>
       <XCUIElementTypeSecureTextField value="Password" placeholderValue="Password" visible="true" x="0" y="80" width="390" height="40"/>
       <XCUIElementTypeSwitch value="1" label="Remember me" visible="true" x="0" y="120" width="390" height="40"/>
       <XCUIElementTypeButton name="Register" label="Register" enabled="false" visible="true" x="0" y="200" width="390" height="40"/>
       <XCUIElementTypeButton name="submit" label="Log in" visible="true" x="0" y="160" width="390" height="40">
         <XCUIElementTypeStaticText value="Log in" label="Log in" visible="true"/></XCUIElementTypeButton>)",
    R"(<XCUIElementTypeCell visible="true" x="0" y="0" width="390" height="40"><XCUIElementTypeStaticText value="NAME" label="NAME" visible="true"/>
       <XCUIElementTypeButton name="Remove" label="Remove" visible="true" x="300" y="0" width="90" height="40"/></XCUIElementTypeCell>)",
    "XCUIElementTypeTable",
    "value"};

void PrintTo(const Dialect& dialect, std::ostream* out) { *out << dialect.platform; }  // NOLINT: GoogleTest's name

std::string list_of(const Dialect& dialect, const text::Strings& names) {
  std::string rows;
  for (const auto& name : names) rows += text::replace_all(dialect.row, "NAME", name);

  return text::replace_all(dialect.screen, "INSIDE", fmt::format("<{0}>{1}</{0}>", dialect.list, rows));
}

class Apps : public ::testing::TestWithParam<Dialect> {
 protected:
  Apps() {
    screen_.load_string(text::replace_all(GetParam().screen, "INSIDE", GetParam().login).c_str());
    appium_.route("*", [this](const Request& request) {
      const std::lock_guard lock(mutex_);
      if (is_gone_) return Response{R"({"value":{"error":"invalid session id","message":"it timed out"}})", 404};
      return Response{io::to_text({{"value", answer(request)}})};
    });
    const Json capabilities = {
        {"platformName", GetParam().platform}, {"appium:udid", "7"}, {"appium:settings", {{"a", 1}}}};
    call("start_driver", {{"capabilities", capabilities}, {"server_url", appium_.url()}});
  }
  void TearDown() override { io::block_on(loop_, toolbox_.close()); }

  std::string call(const std::string& tool, const Json& arguments = Json::object()) {
    return io::block_on(loop_, toolbox_.call(*tools::Toolbox::find(tool), arguments, Deadline(loop_), nullptr)).text;
  }
  std::string achieve(const std::string& goal) { return call("do", {{"goal", goal}}); }
  std::string act(const Json& operation) { return call("act", {{"ops", operation}}); }
  std::string log_in() {
    return achieve(R"(Type "ann@example.com" into Email. Fill Password with "tea-42". Click "Log in")");
  }

  /// The bodies of the requests whose path ends so.
  std::string sent(std::string_view ending) {
    std::string bodies;
    for (const Request& request : appium_.requests())
      bodies += request.target.ends_with(ending) ? request.method + request.body : "";
    return bodies;
  }

  void show(const std::string& inside) {
    const std::lock_guard lock(mutex_);
    screen_.load_string(text::replace_all(GetParam().screen, "INSIDE", inside).c_str());
  }
  std::string server_url() { return appium_.url(); }
  static bool is_android() { return std::string_view(GetParam().platform) == "Android"; }

  std::mutex mutex_;
  bool is_gone_ = false;
  std::string after_swipe_;
  text::Strings products_{"Ann's tea", "Green tea", "Mint"};

 private:
  Json answer(const Request& request) {
    const std::string& path = request.target;
    const Json body = io::try_parse_json(request.body).value_or(Json());
    if (path.ends_with("/actions") && !after_swipe_.empty()) screen_.load_string(after_swipe_.c_str());
    if (path == "/session") return {{"sessionId", "s"}, {"capabilities", Json::object()}};
    if (path.ends_with("/rect")) return {{"width", 400}, {"height", 800}};
    if (path.ends_with("/screenshot")) return text::to_base64(io::Image({40, 80}).to_png());
    if (path.ends_with("/source")) {
      std::ostringstream xml;
      screen_.save(xml);
      return xml.str();
    }
    if (path.ends_with("/elements")) {
      found_ = screen_.select_node(io::string_member(body, "value").c_str()).node();
      return Json::array({{{"element-6066-11e4-a52e-4f735466cecf", "e"}}});
    }
    if (path.ends_with("/value"))
      found_.attribute(GetParam().value_attribute) = io::string_member(body, "text").c_str();
    if (path.ends_with("/text")) return found_.attribute(GetParam().value_attribute).value();
    if (path.ends_with("/click")) {
      std::erase(products_, found_.previous_sibling().attribute(GetParam().value_attribute).value());
      screen_.load_string(list_of(GetParam(), products_).c_str());
    }
    return nullptr;
  }

  pugi::xml_document screen_;
  pugi::xml_node found_;
  Site appium_;
  io::TemporaryFolder home_;
  io::Loop loop_;
  session::Workspace workspace_{loop_, Settings::load({{"home", home_.path().string()}, {"timeout", "0"}}, {}, {}),
                                false};
  tools::Toolbox toolbox_{workspace_};
};

TEST_P(Apps, AnEmptyFieldIsNotItsPlaceholderAndKeysFollowTheText) {
  show(is_android()
           ? R"(<android.widget.EditText content-desc="Query" text="Tea" hint="Tea" bounds="[0,0][90,90]"/>)"
           : R"(<XCUIElementTypeTextField label="Query" value="Tea" placeholderValue="Tea" width="9" height="9"/>)");
  EXPECT_THAT(call("get", {{"data", "the value of Query"}}), HasSubstr(R"("value":"")"));
  achieve(R"(Type "mint" into Query. Press Enter)");
  EXPECT_EQ(sent("/click").empty(), !is_android());
}

TEST_P(Apps, WhatIsOffTheScreenIsScrolledTo) {
  const std::string distant = text::replace_all(GetParam().row, "NAME", "Far");
  show(fmt::format("<{0}>{1}{2}</{0}>", GetParam().list, text::replace_all(GetParam().row, "NAME", "Near"),
                   is_android() ? "" : text::replace_all(distant, R"(visible="true")", R"(visible="false")")));
  after_swipe_ = list_of(GetParam(), {"Far"});
  EXPECT_THAT(act({{"type", "find_element"}, {"by", "text"}, {"value", "Far"}, {"timeout", 0}}), StartsWith("found"));
}

TEST_P(Apps, ShowsASlidersValueAndTheChosenTab) {
  show(is_android() ? R"(<android.widget.SeekBar content-desc="Heat" text="50.0" bounds="[0,0][90,90]"/>)"
                    : R"(<XCUIElementTypeButton label="Home" value="1"/>)");
  EXPECT_THAT(call("snapshot"),
              HasSubstr(is_android() ? R"(slider "Heat" value="50.0")" : R"(button "Home" selected)"));
  if (is_android()) {
    EXPECT_THAT(act({{"type", "send_keys"}, {"by", "label"}, {"value", "Heat"}, {"text", "70"}}),
                HasSubstr(R"(value="70")"));
  }
}

TEST_P(Apps, AlumniumsOptionsBecomeAppiums) {
  const Json options = {{"app", "com.example.app"}, {"device", "Phone 16"}, {"appReset", false}};
  call("start_driver", {{"capabilities", {{"platformName", GetParam().platform}, {"alumnium:options", options}}},
                        {"server_url", server_url()}});
  EXPECT_THAT(sent("/session"),
              AllOf(HasSubstr(is_android() ? R"("appium:appPackage":"com.example.app")"
                                           : R"("appium:bundleId":"com.example.app")"),
                    HasSubstr(R"("appium:deviceName":"Phone 16")"), HasSubstr(R"("appium:noReset":true)")));
}

TEST_P(Apps, ASessionGetsItsCapabilitiesAndSettingsAndIsDeleted) {
  EXPECT_THAT(sent("/session"),
              AllOf(HasSubstr(R"("appium:udid":"7")"), HasSubstr("automationName"), Not(HasSubstr("settings"))));
  EXPECT_EQ(sent("/appium/settings"), R"(POST{"settings":{"a":1}})");
  call("stop_driver");
  EXPECT_EQ(sent("/session/s"), "DELETE");
}

TEST_P(Apps, BothFormsGiveOneSnapshot) {
  EXPECT_EQ(call("snapshot"), R"(page "" app://shop.tea
Log in
textbox "Email" [e1]
textbox "Password" password [e2]
switch "Remember me" checked [e3]
button "Register" disabled [e4]
button "Log in" [e5])");
}

TEST_P(Apps, ALoginIsDoneAndChecked) {
  EXPECT_THAT(achieve("Click Register"), HasSubstr("disabled"));
  EXPECT_THAT(log_in(), AllOf(HasSubstr("Green tea"), Not(HasSubstr("tea-42"))));
  EXPECT_THAT(call("check", {{"statement", R"(the page shows "Mint")"}}), HasSubstr(R"("result":"success")"));
  EXPECT_THAT(call("check", {{"statement", R"(the page shows "Log in")"}}), HasSubstr(R"("result":"failure")"));
}

TEST_P(Apps, RowsAreToldApartAndARefNeverMovesToAnother) {
  log_in();
  EXPECT_THAT(achieve("Click Remove"), HasSubstr("ambiguous"));
  const std::string page = call("snapshot");
  const std::size_t start = page.find("[e", page.find("Remove"));
  const Json first = {{"type", "click_element"}, {"ref", page.substr(start, page.find(']', start) - start + 1)}};
  EXPECT_THAT(act(first), StartsWith("clicked"));
  EXPECT_THAT(act(first), StartsWith("stale:"));
  achieve(R"(Click Remove in the row containing "Mint")");
  const std::lock_guard lock(mutex_);
  EXPECT_EQ(products_, text::Strings{"Green tea"});
}

TEST_P(Apps, GesturesAndKeysAreSentAndWhatIsLackingIsSaid) {
  act({{"type", "scroll"}, {"direction", "down"}});
  EXPECT_THAT(sent("/actions"), AllOf(HasSubstr(R"("duration":0,"x":200,"y":640)"), HasSubstr(R"("x":200,"y":160)")));
  EXPECT_THAT(act({{"type", "drag_and_drop"}, {"ref", "e1"}, {"targetRef", "e5"}}),
              AllOf(StartsWith("sent a drag"), HasSubstr("unverified, since the screen did not change")));
  achieve("Press Enter. Go back");
  EXPECT_THAT(sent("/actions") + sent("/execute/sync"),
              ::testing::AnyOf(HasSubstr(R"("keycode":66)"), HasSubstr(R"("value":"\n")")));
  EXPECT_EQ(sent("/back"), "POST{}");
  EXPECT_THAT(act({{"type", "take_screenshot"}, {"annotate", true}}), StartsWith("saved a screenshot of 40 by 80"));
  EXPECT_THAT(act({{"type", "save_pdf"}}),
              StartsWith(std::string("unsupported: printing to PDF is not available on ") + GetParam().platform));
}

TEST_P(Apps, ALostSessionIsSaid) {
  {
    const std::lock_guard lock(mutex_);
    is_gone_ = true;
  }
  EXPECT_THAT(call("snapshot"), StartsWith("crashed: the server's session is lost"));
}

INSTANTIATE_TEST_SUITE_P(Each, Apps, ::testing::Values(android, ios));

TEST(Screen, AFieldThatIsOffTheScreenIsNotTakenForAnotherThatShows) {
  appium::Screen screen(1);
  screen.update(R"(<hierarchy><android.widget.EditText hint="Backup email"/>
    <android.widget.EditText hint="Email" displayed="false"/></hierarchy>)");
  const Matches matches =
      appium::find_on(screen, core::Locator::of(core::Query{.by = core::Strategy::label, .value = "Email"}), {});
  EXPECT_EQ(matches.count, 0U);
  EXPECT_EQ(matches.hidden, 1U);
}

TEST(Screen, ANearNameOrAPartOfANumberIsNoMatch) {
  appium::Screen screen(1);
  screen.update(R"(<hierarchy><android.widget.EditText hint="Confirm password"/>
    <android.widget.EditText hint="Your email address"/><android.widget.TextView text="Total: 1,100"/></hierarchy>)");
  const auto count = [&](core::Strategy by, const char* words) {
    return appium::find_on(screen, core::Locator::of(core::Query{.by = by, .value = words}), {}).count;
  };
  EXPECT_EQ(count(core::Strategy::label, "Password"), 0U);
  EXPECT_EQ(count(core::Strategy::label, "Email"), 1U);
  EXPECT_EQ(count(core::Strategy::text, "100"), 0U);
  EXPECT_EQ(count(core::Strategy::text, "1,100"), 1U);
}

RC_GTEST_PROP(Screen, ARefStaysWithItsRowOrGoesStale, ()) {
  const auto names = rc::gen::container<text::Strings>(rc::gen::element<std::string>("A", "B", "C's", "D"));
  appium::Screen screen(1);
  std::map<Ref, std::string> rows;
  for (int round = 0; round < 3; ++round) {
    screen.update(list_of(android, *rc::gen::resize(6, names)));
    for (const appium::Element& element : screen.source().elements) {
      if (element.node.name != "Remove") continue;
      const std::string row = screen.describe(element).within;
      RC_ASSERT(rows.emplace(element.node.ref, row).first->second == row);
      RC_ASSERT(&screen.source().elements.at(appium::select_by_xpath(screen.source(), element.path).at(0)) == &element);
    }
  }
}

}  // namespace
}  // namespace tiller::testing
