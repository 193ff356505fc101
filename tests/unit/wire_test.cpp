// Commands as JSON, and results and snapshots as text.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "io/files.hpp"
#include "wire/commands.hpp"
#include "wire/render.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Vocabulary, EveryOperationHasItsLineInTheDocs) {
  EXPECT_THAT(io::read_file("docs/operations.md"), HasSubstr(vocabulary().reference_table()));
}

TEST(Vocabulary, ConvertsStringsAndSuggestsNames) {
  const Json loose =
      Json::parse(R"({"type":"start_browser","headless":"true","timeout":"10000","browser":"Chrome","url":null})");
  EXPECT_EQ(nlohmann::json(to_json(read_command(loose))),
            nlohmann::json::parse(R"({"type":"start_browser","headless":true,"timeout":10000,"browser":"chrome"})"));
  const std::map<std::string, std::string> mistakes{
      {R"({"type":"navigat"})", "did you mean navigate?"},
      {R"({"type":"navigate","ulr":"x"})", "did you mean \"url\"?"},
      {R"({"type":"hover"})", "needs a target"},
      {R"({"type":"hover","ref":"12"})", "is not a ref"},
      {R"({"type":"hover","by":"link","value":"x"})", "must be one of id, css"},
      {R"({"type":"reload","timeout":-1})", "whole number from 0"},
      {R"({"type":"expect"})", "needs one of"},
      {"[]", "give an array"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { read_commands(Json::parse(mistake.first)); }, ThrowsMessage<Error>(HasSubstr(mistake.second)));
  EXPECT_THAT([] { read_commands(Json(501, Json{{"type", "reload"}})); },
              ThrowsMessage<Error>(HasSubstr("more than the 500")));
}

Json any_value_of(const FieldSpec& field) {
  if (!field.choices.empty()) return *rc::gen::elementOf(field.choices);
  if (field.type == "boolean") return *rc::gen::arbitrary<bool>();
  if (field.type == "integer" || field.type == "number") return field.min + *rc::gen::inRange(0, 2);
  if (field.type == "object") return {{"a", "b"}};
  return *rc::gen::element<std::string>("e7", "button \"A \\\"b\\\"\"", "é [x]", "/a");
}

RC_GTEST_PROP(Commands, AreReadBackAsTheyWereWritten, ()) {
  const OperationSpec spec = *rc::gen::elementOf(vocabulary().operations);
  Json written = {{"type", spec.type}};
  for (const std::string& name : spec.accepted_fields()) {
    const bool is_needed = std::ranges::count(spec.required, name) > 0 || name == "by" || name == "value";
    if (is_needed || *rc::gen::inRange(0, 4) == 0) written[name] = any_value_of(vocabulary().field(name));
  }
  std::optional<core::Command> command;
  try {
    command = read_command(written);
  } catch (const Error& error) {
    RC_ASSERT(error.code() == Code::invalid);
    return;
  }
  const std::string once = to_json(*command).dump();
  RC_ASSERT(to_json(read_command(Json::parse(once))).dump() == once);
}

TEST(Commands, KeepEveryConditionOfACheck) {
  const core::Command check = read_command(Json::parse(
      R"({"type":"expect","by":"css","value":"li","count":2,"text":"a","state":"enabled","url":"/b","title":"c"})"));
  EXPECT_EQ(check.conditions()->size(), 5U);
}

RC_GTEST_PROP(Rendering, PageTextNeverPassesForARefOrALine, ()) {
  const text::Strings parts{"[e7]", "[e", "7", "]", "\"", "\\", "\n", " | ", "x"};
  const std::string words = text::join(*rc::gen::container<text::Strings>(rc::gen::elementOf(parts)), "");
  const Nodes cells{{.role = "text", .name = words.substr(0, 99)},
                    {.role = "link", .name = words.substr(0, 99), .ref = 1}};
  for (const Line& line : to_lines({{.role = "row", .children = cells}}, {.unfolds = true})) {
    RC_ASSERT(!text::contains(line.text, "[e7]"));
    RC_ASSERT(!text::contains(line.text, "\n"));
    RC_ASSERT(line.text.find(" | ") == line.text.rfind(" | "));
  }
}

RC_GTEST_PROP(Rendering, CursorsReachEveryLineOnce, ()) {
  Snapshot page;
  const auto count = *rc::gen::inRange<std::size_t>(1, 60);
  for (std::size_t index = 0; index < count; ++index)
    page.nodes.push_back({.role = "link", .ref = static_cast<Ref>(index + 1)});
  SnapshotRequest request{.max_tokens = *rc::gen::inRange<std::size_t>(1, 200)};
  std::size_t links = 0;
  for (bool goes_on = true; goes_on;) {
    const std::string text = render_snapshot(page, request);
    links += static_cast<std::size_t>(std::ranges::count(text, '['));
    goes_on = text::contains(text, "cursor=");
    if (goes_on) request.cursor = std::stoul(text.substr(text.find("cursor=") + 8));
  }
  RC_ASSERT(links == count);
}

}  // namespace
}  // namespace tiller::wire
