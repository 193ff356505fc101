#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "language/questions/formula.hpp"
#include "language/view/quantity.hpp"

namespace tiller::language {
namespace {

using ::testing::HasSubstr;

Node row_of(const text::Strings& cells) {
  Node row{.role = "row"};
  for (const auto& cell : cells) row.children.push_back({.role = "cell", .children = {{.role = "text", .name = cell}}});
  return row;
}

/// Line 2 is the header, and line 6 the text.
std::string worked_out(const std::string& formula) {
  const Node table{.role = "table",
                   .children = {row_of({"Name", "Team", "Pay", "Size"}), row_of({"Ada", "Eng", "$1,200.10", "900"}),
                                row_of({"Bo", "Ops", "$98.20", "1.2k"}), row_of({"Cy", "Eng", "-$4.00", "7"})}};
  const PageView view(Snapshot{.nodes = {table, {.role = "text", .name = "Am 9. März 2026: 1.234,50 €"}}});
  const Parameters none;
  const PageReader source(view, none);
  try {
    return io::to_text(work_out(formula, source).value);
  } catch (const Error& error) {
    return error.describe();
  }
}

TEST(Formula, CountsAddsComparesAndPicks) {
  const std::map<std::string, std::string> results{
      {"sum(column(2, 3))", "1294.3"},
      {"sum(column(2, 3, 5))", "1298.3"},
      {"count(column(2, 2) == 'eng')", "2"},
      {"column(2, 1)[column(2, 3) < 0 or column(2, 2) == 'Ops']", R"(["Bo","Cy"])"},
      {"max(column(2, 3))", R"("$1,200.10")"},
      {"sorted(column(2, 1)) and not sorted(column(2, 3)) and sorted(reverse(column(2, 3)))", "true"},
      {"round(average(column(2, 3)), 2)", "431.43"},
      {"1 + 2 * -number(text(6, '1.234,50 €'), ',')", "-2468"},
      {"date(text(6, '2026'), 3, text(6, '9')) + 30", R"("2026-04-08")"},
      {"date(text(6, '2026'), 3, text(6, '9')) - date('2026-02-27')", "10"},
      {"table('n', column(2, 1), 't', column(2, 2))[-1]", R"({"n":"Cy","t":"Eng"})"},
      {"join(column(2, 1), ', ')", R"("Ada, Bo, Cy")"},
      {"count(lines('eng'))", "2"}};
  for (const auto& [formula, result] : results) EXPECT_EQ(worked_out(formula), result) << formula;
}

TEST(Formula, RefusesWhatWouldBeAGuess) {
  const std::map<std::string, std::string> refusals{{"sum(column(2, 4))", "another unit"},
                                                    {"text(6, '1.234,50') > 1", "decimal mark"},
                                                    {"text(5, '$4.00')", "does not have"},
                                                    {"all(column(2, 1)[column(2, 2) == 'HR'] == 'x')", "empty list"},
                                                    {"join([text(3, 'Ada'), 'Smith'], ' ')", "does not come from"},
                                                    {"column(2, 9)", "does not fit"},
                                                    {"text(3, '900') / 0", "divides by zero"},
                                                    {std::string(500, '('), "less nesting"}};
  for (const auto& [formula, why] : refusals) EXPECT_THAT(worked_out(formula), HasSubstr(why)) << formula;
}

RC_GTEST_PROP(Formula, AnyRunOfItsWordsGivesAValueOrIsInvalid, ()) {
  const text::Strings words{"column(2, 3)",
                            "column(2, 1)",
                            "text(3, '900')",
                            "lines('x')",
                            "(",
                            ")",
                            "[",
                            "]",
                            ",",
                            "-",
                            "+",
                            "==",
                            "<",
                            " and ",
                            " not ",
                            "1",
                            "1e308",
                            "'",
                            "sum(",
                            "table(",
                            "date(",
                            "round(",
                            "min("};
  const std::string result =
      worked_out(text::join(*rc::gen::resize(8, rc::gen::container<text::Strings>(rc::gen::elementOf(words))), ""));
  RC_ASSERT(result.starts_with("invalid:") || io::try_parse_json(result).has_value());
}

RC_GTEST_PROP(Quantity, ReadsAnAmountHoweverItIsGrouped, ()) {
  const int cents = *rc::gen::inRange(1, 2'000'000'000);
  const auto [group, mark] =
      *rc::gen::element(std::pair{",", '.'}, std::pair{".", ','}, std::pair{"\u202f", ','}, std::pair{"'", '.'});
  std::string whole = std::to_string(cents / 100);
  for (auto at = std::ssize(whole) - 3; at > 0; at -= 3) whole.insert(static_cast<std::size_t>(at), group);
  const auto quantity = quantity_in(fmt::format("−€{}{}{:02}", whole, mark, cents % 100), mark);
  RC_ASSERT(quantity.has_value());
  RC_ASSERT(std::lround(quantity.value_or(Quantity()).number * 100) == -cents);
  RC_ASSERT(quantity.value_or(Quantity()).unit == "€");
}

TEST(Quantity, IsNothingWhereItCouldBeReadTwoWays) {
  for (const char* text : {"1.234", "1,5", "2 of 3", "12:30", "none"}) EXPECT_FALSE(quantity_in(text)) << text;
}

RC_GTEST_PROP(Parameters, APatternMadeWithOneValueFitsTheTextOfAnotherAndNoOther, ()) {
  const auto value = [] { return *rc::gen::container<std::string>(8, rc::gen::elementOf(std::string("xyz19"))); };
  const std::string first = value();
  const std::string second = value();
  RC_PRE(first != second);
  Parameters recorded;
  Parameters replayed;
  recorded.add({.name = "unique", .value = first, .varies = true});
  replayed.add({.name = "unique", .value = second, .varies = true});
  const std::string pattern = recorded.abstract(fmt::format("Saved Ann {} (2 of 3)", first));
  RC_ASSERT(pattern == "Saved Ann ${unique} (2 of 3)");
  RC_ASSERT(replayed.fit(pattern, fmt::format("Saved Ann {} (2 of 3)", second)).has_value());
  RC_ASSERT(!replayed.fit(pattern, fmt::format("Saved Ann {} (2 of 3)", first)));
  RC_ASSERT(!replayed.fit(pattern, fmt::format("Saved Ann {} (2 of 4)", second)));
}

TEST(Parameters, AFigureIsOpenToFiguresAlone) {
  const Parameters none;
  EXPECT_EQ(none.fit("Order ${figure} costs ${value}", "Order A-17 costs $4.20"), "$4.20");
  EXPECT_EQ(none.fit("Order ${figure} costs ${value}", "Order cancelled costs $4.20"), std::nullopt);
}

}  // namespace
}  // namespace tiller::language
