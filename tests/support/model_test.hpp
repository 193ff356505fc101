// The fixture for plain language. Its model is scripted: these tests are about what tiller does with answers, not about
// their quality.
#pragma once

#include <deque>
#include <mutex>

#include "support/browser_test.hpp"

namespace tiller::testing {

inline std::string shop(const text::Strings& products, const std::string& verb = "Remove",
                        const std::string& total = "$8.00") {
  std::string html = "<input aria-label=Note><table>";
  for (const auto& name : products)
    html += fmt::format("<tr><td>{0}<td><button onclick=\"log('{0}')\">{1}</button>", name, verb);
  return html + "</table><p>Total: " + total + "<p>Zip: 00417";
}

class ModelTest : public BrowserTest {
 protected:
  ModelTest() {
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
    settings.emplace("timeout", "400");
    restart(settings, {{"TILLER_SECRET_PIN", "s3cr3t p!n"}, {"TILLER_SECRET_OTHER", "other-value"}});
  }

  void answer(const std::string& text) {
    const std::lock_guard lock(mutex_);
    answers_.push_back(text::replace_all(text, "'", "\""));
  }
  void plan(const std::string& steps, const std::string& status = "done") {
    answer("{'steps':[" + steps + "],'worked_out':false,'status':'" + status + "','explanation':'so'}");
  }
  void confirm(const std::string& evidence, const std::string& status = "done") {
    answer("{'steps':[],'status':'" + status + "','evidence':['" + evidence + "'],'explanation':'so'}");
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

}  // namespace tiller::testing
