// Cases that look like a success from one side, and are none.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using FalseSuccess = BrowserTest;

TEST_F(FalseSuccess, ARequestThatGotNoResponseHasNoStatusToDeny) {
  const std::string closed = Site().url();
  open("<p>Tea");
  act("{'type':'http_request','url':'" + closed + "'}");
  EXPECT_THAT(act("{'type':'expect','status':500,'not':true}"), HasSubstr("no response to check"));
}

TEST_F(FalseSuccess, AnElementInAnotherTabIsNotHidden) {
  open("<button>Stay</button>");
  const std::string button = ref("Stay");
  act("{'type':'new_tab'}");
  EXPECT_THAT(act("{'type':'expect','state':'hidden','ref':'" + button + "'}"), StartsWith("stale"));
}

TEST_F(FalseSuccess, AScriptThatNeverAnsweredGaveNoValue) {
  site.page("/next", "<script>window.state = 'error'</script>");
  open("<p>Tea");
  EXPECT_THAT(
      act("{'type':'expect','script':'window.state || new Promise(() => location = `/next`)','hasValue':'error',"
          "'not':true,'timeout':1500}"),
      ::testing::AnyOf(StartsWith("mismatch"), StartsWith("stale"), StartsWith("timeout: the script")));
}

TEST_F(FalseSuccess, AFieldThatRestoresItsTextWasNotCleared) {
  open("<input aria-label=Name value=Ann oninput=\"value ||= 'Ann'\">");
  EXPECT_THAT(fill("Name", ""), StartsWith("mismatch"));
}

TEST_F(FalseSuccess, ABlockedPasteIsUnverified) {
  open("<input aria-label=Code value=10 onpaste='return false'>");
  EXPECT_THAT(on("paste", "Code", "'text':'1'"), HasSubstr("unverified"));
}

TEST_F(FalseSuccess, WhatADialogRefusedDoesNotRunLater) {
  open("<input aria-label=Name onfocus='log(`focused`)'><button onclick='confirm(1)'>Ask</button>");
  const std::string field = ref("Name");
  click("Ask");
  EXPECT_THAT(act("{'type':'send_keys','text':'x','ref':'" + field + "'}"), StartsWith("dialog"));
  act("{'type':'handle_dialog'}");
  EXPECT_EQ(logged(), "");
}

TEST_F(FalseSuccess, AScopeMatchesANumberWholeAndWithItsSign) {
  open(
      "<ul><li>1,100 <button>Pay</button><li>-100 <button>Pay</button><li>100.50 <button>Pay</button>"
      "<li>0.100 <button>Pay</button><li>Order A-200, paid <button>Pay</button></ul>");
  const std::string pay = "{'type':'click_element','by':'text','value':'Pay','timeout':0,'within':";
  EXPECT_THAT(act(pay + "'100'}"), StartsWith("not_found"));
  for (const std::string scope : {"'1,100'}", "'-100'}", "'100.50'}", "'A-200'}"})
    EXPECT_THAT(act(pay + scope), StartsWith("clicked")) << scope;
}

TEST_F(FalseSuccess, ChecksAndScopesAgreeOnSignsAndGroups) {
  const std::vector<std::array<std::string, 3>> cases{{"CHF 1'900.00", "900.00", "1'900.00"},
                                                      {"-CA$44.00", "$44.00", "-CA$44.00"},
                                                      {"-R$ 33,00", "33,00", "-R$ 33,00"},
                                                      {"-USD 70", "USD 70", "-USD 70"},
                                                      {"–95", "95", "–95"},
                                                      {"−7.50", "7.50", "-7.50"},
                                                      {"-€ 60", "€ 60", "-€ 60"},
                                                      {"Tea - $40, 10–25", "4", "$40"},
                                                      {"Sizes 10–25", "2", "25"}};
  for (const auto& [shown, absent, present] : cases) {
    open("<ul><li>" + shown + " <button>Pay</button><li>Other <button>Pay</button></ul>");
    const auto holds = [&](const Json& operation) { return !call("act", {{"ops", operation}}).is_error; };
    for (const std::string& words : {absent, present}) {
      EXPECT_EQ(holds({{"type", "expect"}, {"text", words}, {"timeout", 0}}), words == present) << words;
      EXPECT_EQ(holds({{"type", "find_element"}, {"by", "text"}, {"value", "Pay"}, {"within", words}, {"timeout", 0}}),
                words == present)
          << words;
    }
  }
}

TEST_F(FalseSuccess, AScopeMatchesAnEmailAddressWhole) {
  open("<ul><li>bo@x.com.au <button>Pay</button><li>jo.bo@x.com <button>Pay</button></ul>");
  EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Pay','timeout':0,'within':'bo@x.com'}"),
              StartsWith("not_found"));
}

TEST_F(FalseSuccess, ADropdownsValueIsTheChoiceThatItDraws) {
  open(
      "<style>div { border: 1px solid } div input { border: 0 } .placeholder { color: #aaa }</style>"
      "<div><span>Red</span> <span>Blue</span><input role=combobox aria-label=Tags><button>Clear</button></div>"
      "<div><span class=placeholder>Choose</span><input role=combobox aria-label=Size></div>"
      "<p><input role=combobox aria-label=City> Start typing");
  EXPECT_THAT(on("expect", "Tags", "'hasValue':'Red, Blue'"), Not(StartsWith("mismatch")));
  EXPECT_THAT(on("expect", "Tags", "'hasValue':'Red','not':true,'timeout':0"), StartsWith("mismatch"));
  EXPECT_THAT(on("expect", "Tags", "'text':'Red, Blue','exact':true,'not':true,'timeout':0"), StartsWith("mismatch"));
  EXPECT_THAT(fill("Tags", ""), StartsWith("mismatch"));
  for (const char* empty : {"Size", "City"}) EXPECT_THAT(on("get_element_text", empty), HasSubstr(": \"\"")) << empty;
}

TEST_F(FalseSuccess, ASwitchMayKeepItsStateInAria) {
  open(
      "<input type=checkbox role=switch aria-label=Live aria-checked=false "
      "onclick=\"ariaChecked = ariaChecked != 'true'; return false\">"
      "<input type=checkbox role=switch aria-label=Stale aria-checked=false>");
  for (const char* name : {"Live", "Stale"}) {
    EXPECT_THAT(on("set_checked", name, "'checked':true"), StartsWith("checked")) << name;
    EXPECT_THAT(on("set_checked", name, "'checked':false"), StartsWith("unchecked")) << name;
  }
}

TEST_F(FalseSuccess, APasteThatLostItsSignFailed) {
  open("<input aria-label=Amount oninput=\"value = value.replace('-', '')\">");
  EXPECT_THAT(on("paste", "Amount", "'text':'-5'"), StartsWith("mismatch"));
}

TEST_F(FalseSuccess, AChoiceThatIsPartOfTheOldOneMayStillBeUndone) {
  open(
      "<div role=combobox aria-label=Status tabindex=0 aria-controls=list onclick='list.hidden = false'>Not "
      "active</div>"
      "<div role=listbox id=list hidden onclick='hidden = true'><div role=option>Active</div>"
      "<div role=option>Not active</div></div>");
  EXPECT_THAT(on("select_option", "Status", "'text':'Active'"), HasSubstr("undid the choice"));
}

TEST_F(FalseSuccess, WhatIsHiddenCannotBeScrolledTo) {
  open("<button id=b>Far</button>");
  const std::string button = ref("Far");
  value_of("b.hidden = true");
  EXPECT_THAT(act("{'type':'scroll','timeout':0,'ref':'" + button + "'}"), HasSubstr("hidden"));
}

TEST_F(FalseSuccess, ARequestObjectThatIsSentAgainIsAwaitedAgain) {
  site.respond("/one", {"first"});
  site.respond("/two", {.never_comes = true});
  open(
      "<button onclick=\"const r = new XMLHttpRequest; r.onload = () => { r.onload = () => out.append(r.response);"
      "r.open('GET', '/two'); r.send() }; r.open('GET', '/one'); r.send()\">Load</button><p id=out>");
  EXPECT_THAT(click("Load"), HasSubstr("still pending"));
}

TEST_F(FalseSuccess, ABodyIsFoundBehindManyLaterRequests) {
  site.respond("/order", {"Order 7"});
  site.respond("/poll", {"no"});
  open("<p>Tea");
  value_of(
      "(async () => { for (const path of ['/order', ...Array(25).fill('/poll')]) await (await fetch(path)).text() "
      "})()");
  EXPECT_THAT(act("{'type':'get_network','url':'/order'}"), HasSubstr(is_firefox() ? "/order" : "Order 7"));
}

TEST_F(FalseSuccess, BracketsOfThePagesOwnAreNoRef) {
  open("<p id=p>History [edit]</p><button onclick=\"p.textContent = 'Usage [edit]'\">Next</button>");
  EXPECT_THAT(click("Next"), AllOf(HasSubstr("- History [edit]"), HasSubstr("+ Usage [edit]")));
}

TEST_F(FalseSuccess, InsertedTextFollowsNoStolenFocus) {
  restart({}, {{"TILLER_SECRET_PIN", "s3cr3t p!n"}});
  open("<input aria-label=Pin onfocus='setTimeout(() => other.focus())'><input id=other aria-label=Other>");
  fill("Pin", "${secret.PIN}");
  EXPECT_EQ(value_of("other.value.length"), "0");
}

}  // namespace
}  // namespace tiller::testing
