// A goal is met when the page says so.
#include "chat/conversation.hpp"
#include "support/model_test.hpp"

namespace tiller::testing {
namespace {

class Goals : public ModelTest {
 protected:
  void open_sign_up(const std::string& reply) {
    open("<h1>Welcome to the shop</h1><input aria-label=Name><button onclick=\"" + reply +
         "\">Join</button><p id=out>");
  }
  void plan_sign_up() { plan(step("send_keys", ref("Name"), "ann") + "," + step("click_element", ref("Join"))); }
  Json sign_up() { return achieve("Register as ann"); }
};

TEST_F(Goals, TheModelIsShownARefusal) {
  open_sign_up("out.textContent = 'That name is taken'");
  plan_sign_up();
  plan("", "impossible");
  const Json reply = sign_up();
  EXPECT_THAT(last_request(), HasSubstr("+ That name is taken"));
  EXPECT_THAT(reply["explanation"], StartsWith("not_found:"));
  EXPECT_EQ(reply["verified"], false);
}

TEST_F(Goals, NeitherAnInventedNorAnOldLineConfirms) {
  for (const char* evidence : {"Account created", "Welcome to the shop", R"(textbox \'Name\' value=\'ann\')", ""}) {
    open_sign_up("out.textContent = 'That name is taken'");
    plan_sign_up();
    confirm(evidence);
    confirm(evidence);
    EXPECT_THAT(sign_up()["explanation"], StartsWith("model: the model's answer was not used")) << evidence;
  }
}

TEST_F(Goals, AReplayNeedsWhatConfirmedTheGoal) {
  open_sign_up("out.textContent = 'Welcome, member 10482'");
  plan_sign_up();
  confirm("Welcome");
  EXPECT_EQ(sign_up()["verified"], true);
  call("stop_driver", {{"save_cache", true}});

  restart({{"timeout", "2000"}});
  open_sign_up("setTimeout(() => out.textContent = 'Welcome, member 77311', 1200)");
  EXPECT_EQ(sign_up()["verified"], true);
  restart({{"timeout", "200"}});
  site.respond("/join", {"", 409});
  act("{'type':'mock_route','url':'*/lost','abort':true}");
  for (const char* refusal : {"out.textContent = 'That name is taken'", "out.textContent = 'Not Welcome, member 1'", "",
                              "out.textContent = 'Welcome, member undefined'",
                              "out.outerHTML = '<p>Welcome, member 3<p role=alert>Your session has expired'",
                              "out.textContent = 'Welcome, member 4'; fetch('/lost', {method: 'POST'}).catch(() => {})",
                              "out.textContent = 'Welcome, member 2'; fetch('/join', {method: 'POST'})"}) {
    open_sign_up(refusal);
    EXPECT_THAT(sign_up()["explanation"], StartsWith("mismatch: the steps were replayed, but")) << refusal;
  }
}

TEST_F(Goals, ACitedAmountIsNoId) {
  open_sign_up("out.innerHTML = '<p role=alert>Order 48213: paid $1250'");
  plan_sign_up();
  confirm("Order {48213}: paid $1250");
  EXPECT_EQ(sign_up()["verified"], true);
  call("stop_driver", {{"save_cache", true}});
  restart({{"timeout", "200"}});
  open_sign_up("out.innerHTML = '<p role=alert>Order 48214: paid $1250'");
  EXPECT_EQ(sign_up()["verified"], true);
  open_sign_up("out.innerHTML = '<p role=alert>Order 48215: paid $9999'");
  EXPECT_THAT(sign_up()["explanation"], StartsWith("mismatch:"));
}

TEST_F(Goals, WhatThePageDidNotAnswerIsUnverifiedAndReplaysOnlyInSilence) {
  open_sign_up("");
  plan_sign_up();
  const Json reply = sign_up();
  EXPECT_EQ(reply["verified"], false);
  EXPECT_THAT(reply["explanation"], HasSubstr("unverified"));
  call("stop_driver", {{"save_cache", true}});
  restart({{"timeout", "200"}});
  open_sign_up("");
  EXPECT_FALSE(call("do", {{"goal", "Register as ann"}}).is_error);
  open_sign_up("out.textContent = 'That name is taken'");
  EXPECT_THAT(sign_up()["explanation"], StartsWith("mismatch:"));
}

TEST_F(Goals, WithOneCallThePagesAnswerIsStillRequiredOnReplay) {
  call("start_driver", {{"capabilities", {{"planner", false}}}});
  open_sign_up("out.textContent = 'Hello'");
  plan_sign_up();
  EXPECT_EQ(sign_up()["verified"], false);
  open_sign_up("out.textContent = 'That name is taken'");
  EXPECT_THAT(sign_up()["explanation"], StartsWith("mismatch:"));
  EXPECT_EQ(calls(), 1U);
}

TEST_F(Goals, EveryStepRunsThoughItsButtonIsDrawnAgain) {
  open("<p>Quantity: <span id=n>1</span><p><button onclick='n.textContent++; outerHTML = outerHTML'>More</button>");
  plan(step("click_element", "e1") + "," + step("click_element", "e1"), "more");
  const std::string by_name = R"({'type':'click_element','target':'button \'More\'','text':''})";
  plan(by_name + "," + by_name);
  confirm("Quantity: 5");
  EXPECT_EQ(achieve("Raise the quantity to 5")["verified"], true);
  EXPECT_EQ(value_of("n.textContent"), "5");
}

TEST_F(Goals, ASmallModelIsHeldToTheGoalsQuotations) {
  use_model({{"llm.assist", "on"}});
  open("<button onclick='log(1)'>Tea</button><button onclick='log(2)'>Jam</button>");
  plan(step("click_element", ref("Tea")));
  plan(step("click_element", ref("Jam")));
  achieve(R"(Treat yourself to "Jam")");
  EXPECT_EQ(logged(), "2");
}

TEST_F(Goals, ASmallModelsCitationVerifiesNothing) {
  use_model({{"llm.assist", "on"}});
  open_sign_up("out.textContent = 'Start again'");
  plan_sign_up();
  answer("{'status':'done','evidence':'Start again'}");
  const Json reply = sign_up();
  EXPECT_THAT(reply["explanation"], HasSubstr("unverified"));
  EXPECT_EQ(reply["verified"], false);
}

TEST_F(Goals, SentencesThatWereHandedOverTogetherReplayTogether) {
  const std::string page = "<button onclick='log(1)'>ONE</button><button onclick='log(2)'>TWO</button>";
  const std::string goal = "Click Former, then click Latter";
  open(page);
  plan(step("click_element", "e1") + "," + step("click_element", "e2"));
  achieve(goal);
  call("stop_driver", {{"save_cache", true}});
  restart();
  open(page);
  EXPECT_EQ(achieve(goal)["resolved_by"], "cache");
  EXPECT_EQ(logged(), "1,2");
}

TEST_F(Goals, PollingIsAllowedAndALoopEnds) {
  open(
      "<p id=out>Running</p><button onclick=\"log(1); if (seen.length == 3) out.textContent = "
      "'Over'\">Refresh</button>");
  for (int count = 0; count < 3; ++count) plan(step("click_element", "e1"), "more");
  confirm("Over");
  EXPECT_EQ(achieve("Keep refreshing until it is over")["verified"], true);
  for (int count = 0; count < 5; ++count) plan(step("click_element", "e1"), "more");
  EXPECT_THAT(achieve("Keep refreshing until it rains")["explanation"], HasSubstr("same steps on the same page"));
}

TEST_F(Goals, TheModelMayAskForLooksAndPointAtThem) {
  open(
      "<body style='margin:0'><svg><circle cx=40 cy=50 r=10 fill=red /></svg><s>$40</s>"
      "<div style='height:20px;overflow:auto'><p style='margin-top:90px'>Far</div><script>onclick = e => log([e.x, "
      "e.y, e.shiftKey])</script>");
  plan(step("looks", "") + "," + step("screenshot", ""), "more");
  plan(R"({'type':'click_at','target':'','text':'{\'x\':40,\'y\':50,\'modifiers\':[\'Shift\']}'})");
  achieve("Mark the red shape");
  EXPECT_THAT(last_request(), AllOf(HasSubstr("circle box=30,40,20,20 fill=#ff0000"), HasSubstr("image/png"),
                                    HasSubstr(R"(struck through: \"$40\")")));
  EXPECT_THAT(last_request(), Not(HasSubstr(R"(\"Far\" box)")));
  EXPECT_EQ(logged(), "40,50,true");
}

TEST_F(Goals, ALiteralStepWaitsForItsTargetAndThenHandsOver) {
  use_model({{"timeout", "2500"}});
  open(
      "<input aria-label=Name oninput='log(value)'><button onclick='log(`late`)' hidden id=b>Join</button>"
      "<script>setTimeout(() => b.hidden = false, 1200)</script>");
  EXPECT_EQ(achieve("Click Join")["resolved_by"], "literal");
  plan(step("click_element", ref("Join")));
  const Json reply = achieve(R"(Type "a" into Name and click Submit. Click Join)");
  EXPECT_EQ(reply["resolved_by"], "model");
  EXPECT_THAT(last_request(), AllOf(HasSubstr("filled textbox"), HasSubstr("Submit. Click Join")));
  EXPECT_EQ(logged(), "late,a,late") << reply;
}

TEST_F(Goals, AReplayNeitherLosesNorRepeatsTheLiteralStartOfASentence) {
  const std::string goal = R"(Click "Add" and click "Finish")";
  const std::string pay = "<button onclick='log(2)'>Pay</button>";
  open("<button onclick='log(1)'>Add</button>" + pay);
  plan(step("click_element", ref("Pay")));
  achieve(goal);
  call("stop_driver", {{"save_cache", true}});

  restart({{"timeout", "5000"}});
  open("<button id=b hidden onclick='log(1)'>Add</button><script>setTimeout(() => b.hidden = false, 1200)</script>" +
       pay);
  EXPECT_EQ(achieve(goal)["resolved_by"], "cache");
  EXPECT_EQ(logged(), "1,2");
  restart({{"timeout", "100"}});
  open(pay);
  EXPECT_THAT(achieve(goal)["explanation"], HasSubstr("it needs recording again (another part of the sentence"));
  EXPECT_EQ(logged(), "");
}

TEST_F(Goals, ALaterGoalDoesNotVerifyAnEarlierOne) {
  open("<button>Quiet</button><button onclick=\"out.textContent = 'Starred'\">Loud</button><p id=out>");
  plan(step("click_element", ref("Quiet")));
  plan(step("click_element", ref("Loud")));
  confirm("Starred");
  const Json reply = achieve(R"(Archive it. Check that the page shows "Loud". Star the newest)");
  EXPECT_EQ(reply["verified"], false) << reply;
  EXPECT_THAT(reply["explanation"], HasSubstr("unverified"));
}

TEST_F(Goals, ChatShowsTheModelNoPasswordAndRunsNoScriptOfItsChoice) {
  open("<input type=password aria-label=Password oninput='log(value.length)'>");
  answer(R"({'tool':'do','text':'Fill Password with ${secret.STEP_PASSWORD_1}'})");
  answer("{'tool':'check','text':'script `log(0) || true` is true'}");
  std::string shown;
  chat::Conversation conversation(*toolbox, [&](std::string_view line) { shown += line; });
  const Deadline deadline(loop());
  io::block_on(loop(), conversation.respond(R"(get me in, my password is "Hunter2!x")", deadline));
  EXPECT_EQ(logged(), "9") << shown;
  EXPECT_THAT(shown + last_request(), AllOf(HasSubstr("blocked:"), Not(HasSubstr("Hunter2"))));
}

}  // namespace
}  // namespace tiller::testing
