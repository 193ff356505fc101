// Random operations, some of them cancelled, on pages with random awkward habits. Each result is compared with the
// page's own record of its input.
#include <random>

#include "support/browser_test.hpp"
#include "wire/commands.hpp"

namespace tiller::testing {
namespace {

using core::Delivery;

constexpr std::array habits{"stealsFocus",    "stealsFocusLater", "enablesLate",   "reverts", "clearsLater", "shifts",
                            "redrawsOnHover", "redrawsOnInput",   "raisesOverlay", "masks",   "limitsLength"};

class Awkward : public BrowserTest, public ::testing::WithParamInterface<unsigned> {
 protected:
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return *(choices.begin() + below(choices.size()));
  }
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Gives the address, which names the habits.
  std::string open_page() {
    site.page("/form", "<body><script>" + io::read_file("tests/browser/awkward.js") + "</script>");
    std::string address = "/form?";
    for (const char* habit : habits) address += below(4) == 0 ? fmt::format("habit={}&", habit) : "";
    const std::string host = one_of<std::string>({"", site.url(), site.other_url()});
    if (!host.empty()) address = host + address;
    site.page("/", fmt::format("<iframe src='{}' width=900 height=500></iframe>", address));
    EXPECT_THAT(act(fmt::format("{{'type':'navigate','url':'{}'}}", host.empty() ? address : "/")), HasSubstr("Decoy"));
    return address;
  }

  Json any_operation() {
    const auto by_id = [](const char* type, const char* id, Json more = Json::object()) {
      more.update({{"type", type}, {"by", "id"}, {"value", id}});
      return more;
    };
    const char* field = one_of({"city", "street"});
    const char* button = one_of({"save", "erase"});
    return one_of({
        by_id("click_element", button),
        by_id("click_element", button, {{"modifiers", "Shift"}}),
        by_id("send_keys", field, {{"text", one_of({"Oslo", "AB12", "q"})}}),
        by_id("send_keys", field, {{"text", one_of({"Trondheim", "1234567"})}}),
        by_id("set_checked", "gift", {{"checked", below(2) == 0}}),
        by_id("select_option", "size", {{"text", one_of({"S", "M", "L"})}}),
        by_id("drag_and_drop", "card", {{"targetBy", "id"}, {"targetValue", "tray"}}),
    });
  }

  wire::Report run(const Json& operation, std::optional<Millis> cancelled_after = std::nullopt) {
    const auto cancellation = std::make_shared<Cancellation>();
    const auto timer = loop().at(Clock::now() + cancelled_after.value_or(Millis(600'000)),
                                 [&] { cancellation->cancel(Error(Code::cancelled, "enough")); });
    const Deadline deadline = Deadline(loop()).cancelled_by(cancellation);
    const auto session = toolbox->session_of({*toolbox, Json::object(), deadline});
    return io::block_on(loop(), session->driver.try_run(wire::read_command(operation), deadline));
  }

  /// A cancelled operation has not waited for the page, so this lets the page's timers run first.
  Json take_record() {
    const char* script = "() => new Promise(done => setTimeout(() => done(takeRecord()), 100))";
    const wire::Report taken = run({{"type", "evaluate"}, {"by", "id"}, {"value", "decoy"}, {"script", script}});
    EXPECT_TRUE(taken.is_ok()) << taken.describe();
    return taken.value;
  }

 private:
  std::mt19937 random_{GetParam()};
};

void expect_only_its_own_input(const Json& operation, const Json& record) {
  const std::string id = operation["value"];
  const std::string click = id + (operation.contains("modifiers") ? "+Shift" : "");
  for (const auto& [other, times] : record["clicks"].items()) EXPECT_TRUE(other == click && times == 1);
  for (const auto& [other, times] : record["changes"].items()) EXPECT_TRUE(other == id && times == 1);
  for (const auto& [other, keys] : record["typed"].items())
    EXPECT_TRUE(other == id && io::string_member(operation, "text").starts_with(keys.get<std::string>()));
  EXPECT_LE(record["drops"], id == "card" ? 1 : 0);
  EXPECT_EQ(record["held"], Json::array());
}

void expect_it_was_done(const Json& operation, const Json& record) {
  const std::string id = operation["value"];
  const Json value = io::member(record["values"], id);
  if (operation["type"] == "send_keys") {
    EXPECT_EQ(io::member(record["typed"], id), operation["text"]);
    EXPECT_EQ(text::replace_all(value.get<std::string>(), "-", ""), io::string_member(operation, "text"));
  } else if (operation["type"] == "click_element") {
    EXPECT_EQ(record["clicks"].size(), 1U);
  } else if (operation["type"] == "drag_and_drop") {
    EXPECT_EQ(record["drops"], 1);
  } else {
    EXPECT_EQ(value, operation[operation["type"] == "set_checked" ? "checked" : "text"]);
  }
}

TEST_P(Awkward, ResultsAgreeWithThePagesOwnRecord) {
  SCOPED_TRACE(open_page());
  int successes = 0;
  for (int step = 0; step < 10; ++step) {
    const Json operation = any_operation();
    const auto cancelled_after = step % 3 == 1 ? std::optional(Millis(below(60))) : std::nullopt;
    const wire::Report report = run(operation, cancelled_after);
    const Json record = take_record();
    SCOPED_TRACE(fmt::format("{}\n{}\n{}", operation.dump(), report.to_json().dump(), record.dump()));
    expect_only_its_own_input(operation, record);
    if (report.delivery == Delivery::no) {
      EXPECT_TRUE(record["clicks"].empty() && record["typed"].empty() && record["changes"].empty() &&
                  record["drops"] == 0);
    }
    if (report.is_ok()) expect_it_was_done(operation, record);
    successes += report.is_ok() ? 1 : 0;
  }
  EXPECT_GT(successes, 0);
}

unsigned seeds() { return static_cast<unsigned>(text::to_number(process_variables()["TILLER_SEEDS"]).value_or(12)); }

INSTANTIATE_TEST_SUITE_P(Seed, Awkward, ::testing::Range(0U, seeds()));

}  // namespace
}  // namespace tiller::testing
