// A model's answer to a check or a get counts only if it follows from the page.
#include "support/model_test.hpp"

namespace tiller::testing {
namespace {

/// Lines: 1 heading, 2 number, 3 table, 4 header, 5 and 6 rows, 7 "Total", 8 its value.
std::string order(const std::string& pot = "$49.90", const std::string& total = "$65.90",
                  const std::string& more = "") {
  return fmt::format(
      "<h1>Thank you</h1><p>Order ZK-{} is placed<table><tr><th>Item<th>Price<tr><td>Tea<td>$16.00"
      "<tr><td>Pot<td>{}{}</table><dl><dt>Total<dd>{}</dl>",
      total.size() * 1111, pot, more, total);
}

class Questions : public ModelTest {
 protected:
  void formula(const std::string& text) {
    answer(text::replace_all(io::to_text({{"basis", "derived"}, {"formula", text}, {"holds", true}, {"kind", "one"}}),
                             "'", "\\u0027"));
  }
  void go_on_without_a_model() {
    call("stop_driver", {{"save_cache", true}});
    restart({{"timeout", "100"}});
  }
  /// "success", "failure", or the error.
  std::string verdict(const std::string& statement) {
    const Json reply = check(statement);
    return reply.value("result", reply.value("error", ""));
  }
};

TEST_F(Questions, NothingInventedIsAccepted) {
  open(order());
  const auto copy = [](const char* line, const char* value) {
    return fmt::format("{{'basis':'copied','evidence':['{}'],'kind':'one','values':['{}']}}", line, value);
  };
  const std::vector<std::pair<std::string, std::string>> values{
      {"the order number", copy("2: Order ZK-6666 is placed", "12345")},
      {"the order number", copy("2: Order ZK-6666 is placed", "ZK-66")},
      {"the tax", copy("7: Tax: $5.00", "$5.00")},
      {"how many items there are", copy("5: Tea | $16.00", "3")},
      {"the sum of the prices", "{'basis':'derived','formula':'60 + 5.9','kind':'one'}"},
      {"the prices", "{'basis':'derived','formula':'[column(4, 2)[1], 7]','kind':'list'}"}};
  for (const auto& [request, given] : values) {
    answer(given);
    answer(given);
    EXPECT_THAT(io::to_text(get(request)), HasSubstr("the model's answer was not used")) << given;
  }
  const std::vector<std::pair<std::string, std::string>> verdicts{
      {"the order was refunded", "'basis':'copied','evidence':[]"},
      {"the order was refunded", "'basis':'copied','evidence':['1: Refunded']"},
      {"the order comes to $56.90", "'basis':'copied','evidence':['8: $65.90']"},
      {"the order comes to $659", "'basis':'copied','evidence':['8: $65.90']"},
      {"we ordered 3 things", "'basis':'page','evidence':[]"},
      {"we ordered 3 things", "'basis':'derived','formula':'count(column(4, 1)) == 2'"},
      {"all is well", "'basis':'derived','formula':'true'"}};
  for (const auto& [statement, given] : verdicts) {
    answer("{'holds':true," + given + "}");
    answer("{'holds':true," + given + "}");
    EXPECT_THAT(verdict(statement), HasSubstr("the model's answer was not used")) << given;
  }
  formula(R"(text(8, "$65.90") > 100)");
  EXPECT_EQ(verdict("it costs over $100"), "failure");
}

TEST_F(Questions, FormulasReplayOnNewFiguresAndFailWhenFalse) {
  const std::string cheap = "it costs under $100";
  const std::string adds_up = "die Posten ergeben die Summe";
  open(order());
  formula(R"(text(8, "$65.90") < 100)");
  formula(R"(sum(column(4, 2)) == text(8, "$65.90"))");
  formula("column(4, 1)[column(4, 2) == max(column(4, 2))]");
  answer("{'basis':'copied','evidence':['2: Order ZK-6666 is placed'],'kind':'one','values':['ZK-6666']}");
  EXPECT_EQ(verdict(cheap), "success");
  EXPECT_EQ(verdict(adds_up), "success");
  EXPECT_EQ(get("the dearest item")["value"], "Pot");
  EXPECT_EQ(get("the order number")["value"], "ZK-6666");
  go_on_without_a_model();

  open(order("$4.00", "$20.00"));
  EXPECT_EQ(verdict(cheap) + verdict(adds_up), "successsuccess");
  EXPECT_EQ(get("the dearest item")["value"], "Tea");
  open(order("$149.90", "$165.90"));
  EXPECT_EQ(verdict(cheap) + verdict(adds_up), "failuresuccess");
  EXPECT_EQ(get("the order number")["value"], "ZK-7777");
  open(order("$49.90", "$65.90", "<tr><td>Jam<td>$3.00"));
  EXPECT_EQ(verdict(adds_up), "failure");
  for (const char* total : {"$6.5k", "65.90 €", "unknown"}) {
    open(order("$49.90", total));
    EXPECT_EQ(verdict(cheap), "failure") << total;
  }
}

TEST_F(Questions, ASumOfSingleRowsDoesNotOverlookANewRow) {
  open(order());
  formula(R"(text(5, "$16.00") + text(6, "$49.90") == text(8, "$65.90"))");
  EXPECT_EQ(verdict("it adds up"), "success");
  go_on_without_a_model();
  open(order("$49.90", "$65.90", "<tr><td>Jam<td>$3.00"));
  EXPECT_THAT(verdict("it adds up"), HasSubstr("it depends on the whole page, which has changed"));
}

TEST_F(Questions, AGuessAtThePagesWordsDoesNotReplayOnNewOnes) {
  const auto bills = [](const std::string& last) {
    return "<table><tr><th>Bill<th>State<tr><td>B1<td>Paid<tr><td>B2<td>" + last + "</table>";
  };
  open(bills("Paid"));
  formula(R"(count(column(2, 2) == "Overdue") == 0)");
  EXPECT_EQ(verdict("no bill is late"), "success");
  go_on_without_a_model();
  open(bills("Paid<tr><td>B3<td>Paid"));
  EXPECT_EQ(verdict("no bill is late"), "success");
  open(bills("Overdue"));
  EXPECT_EQ(verdict("no bill is late"), "failure");
  open(bills("Past due"));
  EXPECT_THAT(verdict("no bill is late"), HasSubstr("now also shows Past due"));
}

TEST_F(Questions, AJudgementHoldsJustWhileItsLinesAreThere) {
  open(order());
  answer("{'basis':'copied','evidence':['1: Thank you'],'holds':true}");
  EXPECT_EQ(verdict("it went through"), "success");
  go_on_without_a_model();
  open(order("$1.00", "$17.00", "<tr><td>Jam<td>$0.00"));
  EXPECT_EQ(verdict("it went through"), "success");
  open("<p>We are closed on Sunday" + order());
  EXPECT_EQ(verdict("it went through"), "success");
  open(text::replace_all(order(), "Thank you", "Your card was declined"));
  EXPECT_EQ(verdict("it went through"), "failure");
}

TEST_F(Questions, AJudgementDoesNotOutliveASwapOfItsNeighbours) {
  open("<h2>Ann</h2><p>Active<h2>Bo</h2><p>Suspended");
  answer("{'basis':'copied','evidence':['1: Ann','2: Active'],'holds':true}");
  EXPECT_EQ(verdict("Ann may log in"), "success");
  go_on_without_a_model();
  open("<h2>Ann</h2><p>Suspended<h2>Bo</h2><p>Active");
  EXPECT_EQ(verdict("Ann may log in"), "failure");
}

TEST_F(Questions, AFormulaDoesNotReadWhatHasTakenAnotherMeaning) {
  const auto parcels = [](const std::string& weight, const std::string& more = "") {
    return "<p>Weight: " + weight +
           "<table><tr><th>Parcel<th>State<th>Fee<tr><td>P1<td>Late<td>$2<tr><td>P2<td>Sent<td>$5" + more + "</table>";
  };
  open(parcels("20 kg"));
  formula(R"(text(1, "20 kg") > 10)");
  formula(R"(count(column(3, 2) == "Late") == 1)");
  formula("sum(column(3, 3)) > 6");
  const text::Strings statements{"it weighs over 10 kg", "only 1 is late", "fees come to over $6"};
  for (const auto& each : statements) EXPECT_EQ(verdict(each), "success");
  go_on_without_a_model();
  open(parcels("30 kg", "<tr><td>P3<td>Sent<td>$1"));
  for (const auto& each : statements) EXPECT_EQ(verdict(each), "success");
  open(parcels("<s>20 kg</s>", "<tr><td>P3<td>Delayed<td>$1"));
  EXPECT_THAT(io::to_text(check(statements[0])), AllOf(HasSubstr("failure"), HasSubstr("struck through")));
  EXPECT_THAT(verdict(statements[1]), HasSubstr("now also shows Delayed"));
  open(parcels("1,250 kg", "<tfoot><tr><td>All<td><td>$7"));
  EXPECT_THAT(verdict(statements[0]), HasSubstr("decimal mark"));
  EXPECT_THAT(verdict(statements[2]), HasSubstr("may be a total"));
}

TEST_F(Questions, NothingIsAbsentFromANarrowedPage) {
  text::Strings products(3000, "Filler");
  products[2500] = "Saffron";
  open(shop(products));
  answer("{'basis':'page','kind':'absent'}");
  answer("{'basis':'page','evidence':['Saffron'],'kind':'one','values':['Saffron']}");
  EXPECT_EQ(get("a spice")["value"], "Saffron");
  EXPECT_THAT(requests().front().body, Not(HasSubstr("Saffron")));
  formula(R"(count(column(2, 1) == "Pepper") == 0)");
  formula(R"(count(column(2, 1) != "Filler") == 0)");
  EXPECT_EQ(verdict("we sell no spice"), "failure");
  EXPECT_THAT(last_request(), HasSubstr("Saffron"));
}

TEST_F(Questions, ValuesKeepTheirTypesAndAbsenceIsNull) {
  open("<table><tr><td>00417<td>-3.5<tr><td>12<td>4.50</table>");
  answer(
      "{'evidence':['2: 00417','3: 12'],'kind':'table','columns':['id','sum'],'values':['00417','-3.5','12','4.50']}");
  EXPECT_EQ(io::to_text(get("the table")["value"]), R"([{"id":"00417","sum":-3.5},{"id":12,"sum":"4.50"}])");
  answer("{'evidence':[],'kind':'absent','columns':[],'values':[]}");
  const Json absent = call_json("get", {{"data", "the owner"}, {"vision", true}});
  EXPECT_TRUE(absent["value"].is_null());
  EXPECT_EQ(absent["explanation"], "the page does not have it");
  EXPECT_THAT(last_request(), HasSubstr("data:image/png;base64,"));
}

}  // namespace
}  // namespace tiller::testing
