#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Targets : public BrowserTest {
 protected:
  std::string click_by(const std::string& by, const std::string& value, const std::string& within = "") {
    return call(
               "act",
               {{"ops", {{"type", "click_element"}, {"by", by}, {"value", value}, {"within", within}, {"timeout", 0}}}})
        .text;
  }
  std::string expect(const std::string& fields) { return act("{'type':'expect','timeout':0," + fields + "}"); }
};

TEST_F(Targets, AreFoundByEveryStrategy) {
  open(
      R"(<label>Your name <input id='a"b' name=who class='big wide' placeholder='First and last' data-testid=t1 onclick=log(1)></label>)");
  const std::vector<std::pair<std::string, std::string>> targets{{"id", "a\"b"},
                                                                 {"CSS", "label > input"},
                                                                 {"xpath", "//input[@Name='who']"},
                                                                 {"name", "who"},
                                                                 {"tag", "input"},
                                                                 {"class", "big wide"},
                                                                 {"label", "your name"},
                                                                 {"placeholder", "First and last"},
                                                                 {"testid", "t1"},
                                                                 {"role", "textbox \"Your name\""},
                                                                 {"text", "Your name"}};
  for (const auto& [by, value] : targets) EXPECT_THAT(click_by(by, value), StartsWith("clicked")) << by;
  EXPECT_EQ(value_of("seen.length"), std::to_string(targets.size()));
}

TEST_F(Targets, OfSeleniumTakeTheFirstVisibleWhileOthersMustBeAlone) {
  open(
      "<button hidden>Buy</button><ul><li>Tea <button onclick=log(1)>Buy</button><li>Jam <button "
      "onclick=log(2)>Buy</button></ul>");
  EXPECT_THAT(click_by("tag", "button"), HasSubstr("(the first of 2 matches)"));
  EXPECT_THAT(click_by("text", "Buy"), AllOf(StartsWith("ambiguous:"), HasSubstr("button \"Buy\" [e1] in \"Tea\""),
                                             HasSubstr("[e2] in \"Jam\"")));
  EXPECT_EQ(logged(), "1");
}

TEST_F(Targets, ThatOnlyWrapOneOfTheSameNameAreThatOne) {
  open(R"(<ul role=tablist><li role=tab tabindex=0> <a href=#a onclick=log(1)>Prices</a></ul>
    <div role=button aria-label=Open>Report <button onclick=log(2)>Open</button></div>)");
  EXPECT_THAT(click_by("role", "control \"Prices\""), StartsWith("clicked link"));
  EXPECT_THAT(click_by("role", "button \"Open\""), StartsWith("ambiguous:"));
  EXPECT_EQ(logged(), "1");
}

TEST_F(Targets, AreNarrowedToTheirOwnRowCardOrSection) {
  open(
      R"(<table><tr><td>Green tea latte<td><button onclick=log(1)>Remove</button><tr><td>Green tea<td><button onclick=log(2)>Remove</button><tr><td>Sold out<td></table>
    <div><div class=c><h3>Jam</h3><button onclick=log(3)>Buy</button></div><div class=c><h3>Honey</h3><p>Gone</p></div></div>
    <fieldset><legend>Billing</legend><button onclick=log(4)>Edit</button></fieldset><fieldset><legend>Shipping</legend><button onclick=log(5)>Edit</button></fieldset>)");
  click_by("text", "Remove", "Green tea");
  click_by("role", "button \"Buy\"", "Jam");
  click_by("css", "button", "Shipping");
  EXPECT_THAT(click_by("text", "Remove", "Sold out"), StartsWith("not_found:"));
  EXPECT_THAT(click_by("text", "Buy", "Honey"), StartsWith("not_found:"));
  EXPECT_EQ(logged(), "2,3,5");
}

TEST_F(Targets, ThatAreMissingComeWithTheNearest) {
  open("<button>Delete account</button><button hidden id=h>Save</button>");
  EXPECT_THAT(click_by("role", "button \"Delete\""),
              AllOf(StartsWith("not_found:"), HasSubstr("the nearest are:\n button \"Delete account\" [e1]")));
  EXPECT_THAT(click_by("id", "h"), HasSubstr("it is hidden"));
  EXPECT_THAT(click_by("css", "a[["), StartsWith("invalid:"));
  EXPECT_THAT(click_by("xpath", "//["), StartsWith("invalid:"));
}

TEST_F(Targets, AreCheckedByExpect) {
  open(
      "<p style='text-transform:uppercase'>15 items</p><p hidden>Error</p><input aria-label=Zip value=007><input "
      "type=checkbox aria-label=Gift><button disabled>Pay</button><li>a<li>b");
  for (const auto* fields :
       {"'text':'15 items'", "'text':'15 ITEMS'", "'text':'Error','not':true",
        "'by':'label','value':'Zip','hasValue':'007'", "'by':'tag','value':'li','count':2",
        "'by':'text','value':'Pay','state':'disabled'", "'by':'label','value':'Gift','state':'unchecked'",
        "'by':'text','value':'Error','state':'hidden'", "'title':'Test','url':'127.0.0.1'"}) {
    EXPECT_THAT(expect(fields), StartsWith("found")) << fields;
  }
  for (const auto* fields : {"'text':'5 items'", "'text':'Error'", "'by':'label','value':'Zip','hasValue':'7'",
                             "'by':'tag','value':'li','count':3", "'title':'Te','exact':true"}) {
    EXPECT_THAT(expect(fields), StartsWith("mismatch: expected")) << fields;
  }
  EXPECT_THAT(expect("'by':'id','value':'typo','text':'x','not':true"), StartsWith("not_found:"));
}

TEST_F(Targets, AreAwaitedByWaitFor) {
  open("<p id=p></p><script>setTimeout(() => p.textContent = 'Late', 1050)</script>");
  EXPECT_THAT(act("{'type':'wait_for','text':'Late'}"), StartsWith("found"));
  EXPECT_THAT(act("{'type':'wait_for','text':'Never','timeout':'50'}"), StartsWith("timeout:"));
}

TEST_F(Targets, StopACallAtTheFirstFailureSayingWhatRan) {
  open("<button onclick=log(1)>One</button>");
  EXPECT_THAT(
      act("{'type':'click_element','ref':'e1'},{'type':'hover','ref':'e9'},{'type':'click_element','ref':'e1'}"),
      AllOf(StartsWith("not_found:"), HasSubstr("operation 2 of 3"), HasSubstr("clicked button \"One\"")));
  EXPECT_THAT(act("{'type':'click_element','ref':'e1'},{'type':'clik'}"), HasSubstr("none was run"));
  EXPECT_EQ(logged(), "1");
}

TEST_F(Targets, AreNarrowedByTheirPlaceInThePageAcrossFrames) {
  site.page("/inner", "<button onclick=parent.seen.push(2)>Buy</button>");
  open("<button onclick=log(1)>Buy</button><iframe src=/inner></iframe><button onclick=log(3)>Buy</button>");
  const auto click_nth = [&](int nth) {
    return act(fmt::format("{{'type':'click_element','by':'text','value':'Buy','nth':{},'timeout':0}}", nth));
  };
  for (const int nth : {2, -1, 1}) EXPECT_THAT(click_nth(nth), StartsWith("clicked")) << nth;
  EXPECT_THAT(click_nth(4), StartsWith("not_found:"));
  EXPECT_EQ(logged(), "2,3,1");
}

TEST_F(Targets, ACheckTestsEachOfItsConditions) {
  open("<ul><li>Tea<li>Jam</ul><button>Pay</button>");
  const std::string items = "'by':'css','value':'li','count':2,";
  EXPECT_THAT(expect(items + "'state':'enabled','title':'Test'"), StartsWith("found"));
  for (const auto* wrong : {"'text':'Coffee'", "'state':'disabled'", "'url':'/done'", "'title':'Other'"})
    EXPECT_THAT(expect(items + wrong), StartsWith("mismatch:")) << wrong;
  for (const auto* state : {"'state':'unchecked'", "'state':'checked','not':true"})
    EXPECT_THAT(expect(std::string("'by':'text','value':'Pay',") + state), StartsWith("mismatch:")) << state;
}

}  // namespace
}  // namespace tiller::testing
