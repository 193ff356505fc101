// Literal steps, the replay cache and secrets, with a model at hand.
#include "support/model_test.hpp"

namespace tiller::testing {
namespace {

using Language = ModelTest;

TEST_F(Language, LiteralStepsNeedNoModel) {
  restart();
  site.page("/", shop({"Tea", "Jam"}));
  const Json reply = achieve(
      R"(Go to /. Type "a. b" into the Note field, then click "Remove" in the row containing "Jam". Check that the page shows "Total")");
  EXPECT_EQ(reply["resolved_by"], "literal");
  EXPECT_EQ(reply["performed_steps"].size(), 4U);
  EXPECT_EQ(logged(), "Jam");
  EXPECT_EQ(get("the value of \"Note\"")["value"], "a. b");
  EXPECT_EQ(get("the page title")["value"], "Test");
  EXPECT_EQ(check("the page does not show \"Error\"")["result"], "success");
  EXPECT_THAT(achieve("Buy something nice")["explanation"], AllOf(StartsWith("model:"), HasSubstr("TILLER_MODEL")));
  EXPECT_TRUE(call("check", {{"statement", "the error is not shown"}}).is_error);
}

TEST_F(Language, ASimpleGoalCostsOneCallAndThenNone) {
  open(shop({"Tea", "Jam"}));
  plan(step("click_element", "e3"));
  EXPECT_EQ(achieve("Get rid of the jam")["resolved_by"], "model");
  EXPECT_THAT(last_request(), HasSubstr("Jam | button"));
  EXPECT_EQ(call_json("stop_driver", {{"save_cache", true}})["token_usage"]["total"]["total_tokens"], 110);

  restart();
  open(shop({"Jam", "Honey", "Tea"}));
  EXPECT_EQ(achieve("Get rid of the jam")["resolved_by"], "cache");
  EXPECT_EQ(logged(), "Jam");
  for (const std::string& changed :
       {shop({"Tea"}), shop({"Jam tart"}), shop({"Jam", "Jam"}), shop({"Jam"}, "Remove all")}) {
    open(changed);
    EXPECT_TRUE(call("do", {{"goal", "Get rid of the jam"}}).is_error);
    EXPECT_EQ(logged(), "");
  }
  EXPECT_EQ(calls(), 1U);
}

TEST_F(Language, AChoiceByPositionReplaysOnlyOnTheSamePage) {
  open(shop({"Tea", "Jam"}));
  plan(step("click_element", "e2"));
  achieve("Drop the first product");
  open(shop({"Tea", "Jam"}));
  EXPECT_EQ(achieve("Drop the first product")["resolved_by"], "cache");
  open(shop({"Jam", "Tea"}));
  plan(step("click_element", ref("Jam")));
  EXPECT_THAT(achieve("Drop the first product")["explanation"], HasSubstr("healed"));
  EXPECT_EQ(logged(), "Jam");
}

TEST_F(Language, AFrozenCacheNeverAsks) {
  use_model({{"frozen", "true"}});
  open(shop({"Tea"}));
  EXPECT_THAT(achieve("Get rid of the tea")["explanation"], HasSubstr("frozen"));
  EXPECT_EQ(calls(), 0U);
}

TEST_F(Language, InvalidOutputIsSentBackOnceAndNeverRun) {
  open(shop({"Tea"}));
  plan(step("click_element", "e2") + "," + step("click_element", "e77"));
  answer("I would rather not");
  EXPECT_THAT(achieve("Get rid of the tea")["explanation"], StartsWith("model: the model's answer was not used"));
  EXPECT_THAT(last_request(), HasSubstr("e77 is not on the page"));
  EXPECT_EQ(logged(), "");
  EXPECT_EQ(calls(), 2U);
}

TEST_F(Language, AnUnmetGoalIsAnErrorAndIsNotCached) {
  open(shop({"Tea"}));
  plan("", "impossible");
  plan("");
  EXPECT_TRUE(call("do", {{"goal", "Fly to Paris"}}).is_error);
  EXPECT_TRUE(call("do", {{"goal", "Fly to Paris"}}).is_error);
  call("stop_driver", {{"save_cache", true}});
  EXPECT_FALSE(fs::exists(folder() / "home/cache"));
}

TEST_F(Language, WithoutThePlannerAGoalGetsOneCall) {
  call("start_driver", {{"capabilities", {{"planner", false}}}});
  open(shop({"Tea"}));
  plan(step("click_element", "e2"), "more");
  EXPECT_THAT(achieve("Get rid of the tea and pay")["explanation"], HasSubstr("not met in 1 model call"));
}

TEST_F(Language, TheModelCannotReachBeyondWhatTheStepNames) {
  open(shop({"Tea"}));
  for (const std::string& forbidden :
       {step("evaluate", "e1", "log(1)"), step("send_keys", "e1", "${secret.OTHER}"),
        step("upload_file", "e1", "notes.txt"), step("navigate", "e1", "file:///etc/passwd"),
        step("navigate", "e1", site.url() + "/?${secret.PIN}")}) {
    plan(forbidden);
    plan(forbidden);
    EXPECT_THAT(achieve("Put ${secret.PIN} where it belongs")["explanation"],
                StartsWith("model: the model's answer was not used"))
        << forbidden;
  }
}

TEST_F(Language, ASecretAppearsInNoRequestReplyOrFile) {
  open(
      "<input id=i aria-label=Pin oninput='out.textContent = value; console.error(value); history.replaceState(0, ``, "
      "`?` + new URLSearchParams({ value }))'>"
      "<input type=password aria-label=Password><p id=out>");
  plan(step("send_keys", "e1", "${secret.PIN}") + "," + step("send_keys", "e2", "${secret.STEP_PASSWORD_1}"));
  confirm("${secret.PIN}");
  answer("{'evidence':[],'basis':'page','holds':false}");
  std::string all = io::to_text(achieve("Sign in with the pin ${secret.PIN} and the password \"open-sesame\""));
  all += io::to_text(check("all is well")) + snapshot() +
         act("{'type':'get_console'},{'type':'evaluate','script':'i.value'}") + call("fetch_accessibility_tree").text;
  EXPECT_EQ(value_of("[...document.querySelectorAll('input')].map(field => field.value.length).join()"), "10,11");
  EXPECT_EQ(io::Image::decode(text::from_base64(call("get_screenshot").image_base64)).at(20, 18),
            (io::Image::Colour{60, 60, 60}));
  call("stop_driver", {{"save_cache", true}});
  for (const Request& request : requests()) all += request.body;
  for (const auto& file : fs::recursive_directory_iterator(folder()))
    all += file.path().string() + (file.is_regular_file() ? io::read_file(file) : "");
  EXPECT_THAT(all, AllOf(HasSubstr("\"version\": 3"), Not(HasSubstr("s3cr3t")), Not(HasSubstr("sesame"))));
}

TEST_F(Language, ALargePageIsNarrowedToTheGoal) {
  text::Strings products(3000, "Filler");
  products[2500] = "Saffron";
  open(shop(products));
  plan("", "impossible");
  achieve("Get rid of the saffron");
  EXPECT_THAT(last_request(), AllOf(HasSubstr("Saffron | button"), HasSubstr("lines left out")));
}

TEST_F(Language, ADamagedCacheIsReportedAndLeftAlone) {
  open(shop({"Tea"}));
  plan(step("click_element", "e2"));
  achieve("Get rid of the tea");
  call("stop_driver", {{"save_cache", true}});
  const fs::path file = *fs::directory_iterator(folder() / "home/cache/localhost");
  io::write_file(file, "<<<<<<< HEAD");
  open(shop({"Tea"}));
  EXPECT_THAT(achieve("Get rid of the tea")["explanation"], AllOf(StartsWith("storage:"), HasSubstr(file.string())));
  EXPECT_EQ(io::read_file(file), "<<<<<<< HEAD");
}

TEST_F(Language, OnlyASmallModelIsOfferedThePagesOwnElements) {
  const auto is_assisted = [&](const Variables& settings) {
    use_model(settings);
    open(shop({"Jam"}));
    plan("", "impossible");
    achieve("Get rid of the bicycle");
    return text::contains(last_request(), "anyOf");
  };
  EXPECT_TRUE(is_assisted({{"model", "llamacpp/any-1.5b"}}));
  EXPECT_FALSE(is_assisted({{"model", "llamacpp/any-70b"}}));
  EXPECT_FALSE(is_assisted({{"model", "llamacpp/any-1.5b"}, {"llm.assist", "off"}}));
  EXPECT_TRUE(is_assisted({{"llm.assist", "on"}}));
}

}  // namespace
}  // namespace tiller::testing
