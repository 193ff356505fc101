// The model here is scripted: these tests are about what tiller does with its answers, not about their quality.
#include <deque>
#include <mutex>

#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

std::string shop(const text::Strings& products, const std::string& verb = "Remove",
                 const std::string& total = "$8.00") {
  std::string html = "<input aria-label=Note><table>";
  for (const auto& name : products)
    html += fmt::format("<tr><td>{0}<td><button onclick=\"log('{0}')\">{1}</button>", name, verb);
  return html + "</table><p>Total: " + total + "<p>Zip: 00417";
}

class Language : public BrowserTest {
 protected:
  Language() {
    model_.route("*", [this](const Request&) {
      const std::lock_guard lock(mutex_);
      if (answers_.empty()) return Response{"no answer is scripted", 400};
      const Json body = {{"choices", {{{"message", {{"content", answers_.front()}}}, {"finish_reason", "stop"}}}},
                         {"usage", {{"prompt_tokens", 100}, {"completion_tokens", 10}}}};
      answers_.pop_front();
      return Response{io::to_text(body)};
    });
    use_model();
  }

  void use_model(Variables settings = {}) {
    settings.insert({{"llm.endpoint", model_.url()}, {"llm.apiKey", "key"}});
    restart(settings, {{"TILLER_SECRET_PIN", "s3cr3t p!n"}, {"TILLER_SECRET_OTHER", "other-value"}});
  }

  void answer(const std::string& text) {
    const std::lock_guard lock(mutex_);
    answers_.push_back(text::replace_all(text, "'", "\""));
  }
  void plan(const std::string& steps, const std::string& status = "done") {
    answer("{'steps':[" + steps + "],'status':'" + status + "','explanation':'so'}");
  }
  static std::string step(const std::string& type, const std::string& target, const std::string& text = "") {
    return fmt::format("{{'type':'{}','target':'[{}]','text':'{}'}}", type, target, text);
  }

  Json achieve(const std::string& goal) { return call_json("do", {{"goal", goal}}); }
  Json check(const std::string& statement) { return call_json("check", {{"statement", statement}}); }
  Json get(const std::string& data) { return call_json("get", {{"data", data}}); }
  [[nodiscard]] std::size_t calls() const { return model_.requests().size(); }
  [[nodiscard]] std::string last_request() const { return model_.requests().back().body; }
  [[nodiscard]] std::vector<Request> requests() const { return model_.requests(); }

 private:
  std::mutex mutex_;
  std::deque<std::string> answers_;
  Site model_;
};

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

TEST_F(Language, AGoalGoesOnAcrossPagesWithoutRepeatingItself) {
  site.page("/next", "<button onclick=log(2)>Finish</button>");
  open("<button onclick='localStorage.n = +(localStorage.n ?? 0) + 1'>Count</button><a href=/next>Next</a>");
  plan(step("click_element", "e1"), "more");
  plan(step("click_element", "e1") + "," + step("click_element", "e2"), "more");
  plan(step("click_element", "e3"));
  EXPECT_EQ(achieve("Count once and finish")["performed_steps"].size(), 3U);
  EXPECT_EQ(value_of("localStorage.n + seen"), "12");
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
  answer("{'evidence':'','holds':false}");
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
  EXPECT_THAT(all, AllOf(HasSubstr("\"version\": 1"), Not(HasSubstr("s3cr3t")), Not(HasSubstr("sesame"))));
}

TEST_F(Language, AVerdictMustRestOnTextThatIsThere) {
  open(shop({"Tea"}));
  answer("{'evidence':'Total: $9.00','holds':true}");
  answer("{'evidence':'Total: $8.00','holds':true}");
  EXPECT_EQ(check("the total is $9.00")["result"], "failure");
  EXPECT_EQ(calls(), 2U);
}

TEST_F(Language, CachedChecksAndGetsLookAtThePageAgain) {
  open(shop({"Tea"}));
  answer("{'evidence':'Total: $8.00','holds':true}");
  answer("{'evidence':'Total: $8.00','kind':'one','columns':[],'values':['$8.00']}");
  EXPECT_EQ(check("the total is eight dollars")["result"], "success");
  EXPECT_EQ(get("the total")["value"], "$8.00");
  open(shop({"Jam", "Honey"}));
  EXPECT_EQ(check("the total is eight dollars")["resolved_by"], "cache");
  open(shop({"Tea"}, "Remove", "$3.50"));
  EXPECT_EQ(get("the total")["value"], "$3.50");
  answer("{'evidence':'Total: $3.50','holds':false}");
  EXPECT_EQ(check("the total is eight dollars")["result"], "failure");
  EXPECT_EQ(calls(), 3U);
}

TEST_F(Language, ValuesKeepTheirTypesAndAbsenceIsNull) {
  open("<table><tr><td>00417<td>-3.5<tr><td>12<td>4.50</table>");
  answer("{'evidence':'00417','kind':'table','columns':['id','sum'],'values':['00417','-3.5','12','4.50']}");
  EXPECT_EQ(io::to_text(get("the table")["value"]), R"([{"id":"00417","sum":-3.5},{"id":12,"sum":"4.50"}])");
  answer("{'evidence':'','kind':'absent','columns':[],'values':[]}");
  const Json absent = call_json("get", {{"data", "the owner"}, {"vision", true}});
  EXPECT_TRUE(absent["value"].is_null());
  EXPECT_EQ(absent["explanation"], "the page does not have it");
  EXPECT_THAT(last_request(), HasSubstr("data:image/png;base64,"));
}

TEST_F(Language, ALargePageIsNarrowedToTheGoal) {
  text::Strings products(3000, "Filler");
  products[2500] = "Saffron";
  open(shop(products));
  plan("", "impossible");
  achieve("Get rid of the saffron");
  EXPECT_THAT(last_request(), AllOf(HasSubstr("Saffron | button"), HasSubstr("lines are left out")));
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

TEST_F(Language, ATinyModelIsHeldToTheWords) {
  use_model({{"model", "llamacpp/any-1.5b"}});
  open(shop({"Jam", "Tea"}));
  EXPECT_THAT(io::to_text(achieve("Get rid of the bicycle")), HasSubstr("its words point to nothing on the page"));
  plan(step("click_element", "e2"));
  EXPECT_THAT(io::to_text(achieve("Get rid of the jam for Bob")), HasSubstr(R"(nothing was done with \"Bob\")"));
  answer("{'evidence':'Total: $8.00','holds':true}");
  EXPECT_EQ(check("the total is overdue")["result"], "failure");
  answer("{'evidence':'Zip: 00417','kind':'one','columns':[],'values':['00417']}");
  EXPECT_EQ(get("the phone")["value"], nullptr);
}

TEST_F(Language, ATinyModelGetsOnlyTheCellsThatWereAskedFor) {
  use_model({{"model", "llamacpp/any-1.5b"}});
  open("<table><thead><tr><th>Town<th>Height<tbody><tr><td>Bern<td>540<tr><td>Quito<td>2850</table>");
  answer("{'evidence':'Quito | 2850','kind':'list','columns':[],'values':['Quito','2850']}");
  answer("{'evidence':'Quito | 2850','kind':'one','columns':[],'values':['2850']}");
  EXPECT_EQ(get("the height of Quito")["value"], 2850);
  answer("{'evidence':'Bern | 540','kind':'list','columns':[],'values':['Bern','Quito']}");
  answer("{'evidence':'Bern | 540','kind':'list','columns':[],'values':['540','2850']}");
  EXPECT_EQ(get("all heights")["value"], Json::array({540, 2850}));
}

TEST_F(Language, ATinyModelMustDoEachPartOfAGoalInTurn) {
  use_model({{"model", "llamacpp/any-1.5b"}});
  open("<button onclick=log(1)>Preview</button><button onclick=log(2)>Publish</button>");
  EXPECT_THAT(io::to_text(achieve("Mend the spelling and publish it")), HasSubstr("its words point to nothing"));
  plan(step("click_element", "e1"));
  EXPECT_THAT(io::to_text(achieve("Preview it and mend the spelling")),
              HasSubstr(R"(nothing was done about \"mend the spelling\")"));
  plan(step("click_element", "e1"));
  plan(step("click_element", "e2"));
  EXPECT_EQ(achieve("Preview it and then publish it")["performed_steps"].size(), 2);
  EXPECT_EQ(logged(), "1,1,2");
}

}  // namespace
}  // namespace tiller::testing
