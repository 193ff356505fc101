// What a check asks. A check is a list of these, and each one is tested.
#pragma once

#include "core/locator.hpp"
#include "io/http_client.hpp"
#include "io/json.hpp"

namespace tiller::condition {

struct Text {
  std::string text;
  bool is_exact = false;  ///< Otherwise it may be a part.
};

/// How the number that is found must stand to the one that is wanted.
enum class Bound : std::uint8_t { exactly, at_least, at_most };

struct PageText {
  Text wanted;
  /// A picture or an icon of that name, a placeholder or a selector's match will do. To be absent, no control may have
  /// the name.
  bool counts_names = false;
};
/// The page shows each text after the one before.
struct Order {
  std::vector<std::string> texts;
};
struct Title {
  Text wanted;
};
/// With a *, a pattern.
struct Url {
  Text wanted;
  bool is_place = false;     ///< A query or an anchor that `wanted` lacks is passed over.
  bool is_redirect = false;  ///< The page was led there, and not just opened at that address.
};
/// A regular expression, as JavaScript has them, is found in the subject.
struct FitsPattern {
  enum class Subject : std::uint8_t { url, title, text };
  Subject subject = Subject::text;
  std::string value;
  std::optional<core::Locator> target;  ///< Whose text it is; else the page's.
};
/// The browser's own dialog is open, or the last action raised an alert.
struct DialogShown {
  std::optional<Text> wanted;
  bool is_open = false;  ///< An alert will not do.
};

/// Some match is visible, or none is.
struct Presence {
  core::Locator target;
  bool is_visible = true;
  bool needs_one = false;  ///< Several matches are `ambiguous`.
};
struct Count {
  core::Locator target;
  int count = 0;
  Bound bound = Bound::exactly;
};
/// Any state but visible and hidden.
struct InState {
  core::Locator target;
  core::State state;
};
struct ElementText {
  core::Locator target;
  Text wanted;
};
/// The whole text of each match, in order.
struct ElementTexts {
  core::Locator target;
  std::vector<std::string> texts;
};
/// Each item or row of a list or table, in order, is that text or has it as one whole line or cell.
struct ItemTexts {
  core::Locator target;
  std::vector<std::string> texts;
};
struct ItemCount {
  core::Locator target;
  int count = 0;
  Bound bound = Bound::exactly;
};
/// There are matches, and each shows the text. Denied, none does.
struct EveryText {
  core::Locator target;
  Text wanted;
};
/// The matches' texts are in order: as numbers, as dates, or else as words.
struct Sorted {
  enum class Way : std::uint8_t { either, ascending, descending };
  core::Locator target;
  Way way = Way::either;
};
/// A table has these rows, of which the first names the columns that are compared.
struct Rows {
  core::Locator target;
  std::vector<std::vector<std::string>> texts;
  bool is_whole = true;  ///< It has no others, and has these in order.
};
/// A table's columns, or a dropdown's options, have these names.
struct Parts {
  enum class Kind : std::uint8_t { columns, options };
  core::Locator target;
  Kind kind = Kind::columns;
  std::vector<std::string> texts;
  bool is_whole = true;  ///< As above.
};
struct Value {
  core::Locator target;
  std::string value;
};
struct Attribute {
  core::Locator target;
  std::string name;
  std::optional<Text> wanted;  ///< Without it, any value will do. A part of `class` is one whole class.
};
/// What a program expects of a value.
struct Expected {
  enum class As : std::uint8_t {
    whole,
    part,     ///< Whole words of it.
    classes,  ///< It has each of these, in any order.
    pattern,
    json,
  };
  std::string text;
  As as = As::whole;
  std::string flags;  ///< Of a pattern. For the others, "i" passes over letter case.
};
/// One of the properties that read_property knows, of the one element or, for a `list`, of each match in order. Without
/// a target it is the page's "url" or "title".
struct Property {
  std::optional<core::Locator> target;
  std::string property;
  std::string name;
  std::vector<Expected> texts;
  bool is_list = false;
  bool allows_others = false;  ///< In a list, between those that are expected.
};
/// It is in the page, whether or not it shows.
struct Attached {
  core::Locator target;
};
struct LooksLike {
  std::optional<core::Locator> target;
  std::string baseline;
  double tolerance = 0;

  /// The baseline is the snapshot's text, and no picture.
  [[nodiscard]] bool is_text() const { return baseline.ends_with(".txt"); }
};

struct Stored {
  core::Storage area;
  std::string key;
  std::optional<Text> wanted;
};
/// Without `wanted`, the script must give true.
struct ScriptValue {
  std::string script;
  std::optional<Text> wanted;
};
struct ConsoleErrors {
  int count = 0;
};
struct PageStatus {
  int status = 0;
};
/// The context's pages made a request whose address has this path or part, or fits this pattern.
struct Requested {
  std::string path;
  std::string method;
  std::optional<int> count;
};
/// `path` is the file's name, in which * is any run of characters. `wanted` is about the newest such file.
struct Downloaded {
  std::string path;
  std::optional<Text> wanted;
};

// These are about the answer to the last http_request.
struct Status {
  int status = 0;
};
struct FieldExists {
  std::string path;
};
struct FieldText {
  std::string path;
  Text wanted;
};
struct FieldCount {
  std::string path;
  int count = 0;
};
struct FieldValue {
  std::string path;
  std::string value;
};

using Any = std::variant<PageText, Order, Title, Url, Presence, Count, InState, ElementText, ElementTexts, ItemTexts,
                         ItemCount, Value, Attribute, Stored, ScriptValue, ConsoleErrors, PageStatus, Requested,
                         Downloaded, LooksLike, Status, FieldExists, FieldText, FieldCount, FieldValue, FitsPattern,
                         DialogShown, EveryText, Sorted, Rows, Parts, Property, Attached>;

}  // namespace tiller::condition

namespace tiller::core {

struct Condition {
  condition::Any test;
  bool negated = false;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&test);
  }
  /// Its target is meant to match several.
  [[nodiscard]] bool is_about_all() const {
    using namespace condition;
    return as<Count>() != nullptr || as<EveryText>() != nullptr || as<Sorted>() != nullptr ||
           as<ElementTexts>() != nullptr;
  }
  [[nodiscard]] bool is_about_response() const {
    using namespace condition;
    return as<Status>() != nullptr || as<FieldExists>() != nullptr || as<FieldText>() != nullptr ||
           as<FieldCount>() != nullptr || as<FieldValue>() != nullptr;
  }
};

}  // namespace tiller::core
