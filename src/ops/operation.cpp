#include "ops/operation.hpp"

#include <algorithm>
#include <cmath>

#include "ops/vocabulary.hpp"

namespace tiller::ops {
namespace {

using Targets = OperationSpec::Targets;

bool holds(const text::Strings& list, std::string_view item) { return std::ranges::find(list, item) != list.end(); }

[[noreturn]] void refuse(const std::string& name, std::string_view wanted, const Json& value) {
  // A password in the wrong type must not come back in the error.
  const std::string shown =
      name == "password" || name == "text" ? value.type_name() : text::shorten(io::to_text(value), 60);
  throw Error(Code::invalid, "\"{}\" must be {}, not {}", name, wanted, shown);
}

Json as_string(const std::string& name, const FieldSpec& spec, const Json& value) {
  if (value.is_structured()) refuse(name, "a string", value);
  std::string text = io::to_plain_text(value);
  if (spec.choices.empty()) return text;
  text = text::lower(text::trim(text));
  if (!holds(spec.choices, text)) refuse(name, "one of " + text::join(spec.choices, ", "), value);
  return text;
}

Json as_number(const std::string& name, const FieldSpec& spec, const Json& value) {
  const auto number = text::to_number(io::to_plain_text(value));
  const bool is_whole = spec.type == "integer";
  if (!number || *number < spec.min || *number > spec.max || (is_whole && *number != std::floor(*number))) {
    refuse(name, fmt::format("a {}number from {} to {}", is_whole ? "whole " : "", spec.min, spec.max), value);
  }
  return is_whole ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

Json convert(const std::string& type, const std::string& name, const Json& value) {
  const FieldSpec& spec = vocabulary().field(name);
  const auto decoded = [&] {
    return value.is_string() ? io::try_parse_json(value.get<std::string>()).value_or(value) : value;
  };
  if (spec.may_be_several && (type == "select_option" || type == "upload_file")) {
    if (const Json list = decoded(); list.is_array() && !list.empty()) {
      Json items = Json::array();
      for (const Json& item : list) items.push_back(as_string(name, spec, item));
      return items;
    }
  }
  if (spec.type == "string") return as_string(name, spec, value);
  if (spec.type == "body") return value;
  if (spec.type == "object") {
    Json object = decoded();
    if (!object.is_object()) refuse(name, "an object", value);
    return object;
  }
  if (spec.type != "boolean") return as_number(name, spec, value);
  const auto flag = text::to_flag(io::to_plain_text(value));
  if (!flag) refuse(name, "true or false", value);
  return *flag;
}

void split_role(Locator& locator) {
  const std::string_view value = text::trim(locator.value);
  const std::size_t end = std::min(value.find_first_of(" \""), value.size());
  locator.role = text::lower(value.substr(0, end));
  const std::string_view rest = text::trim(value.substr(end));
  if (locator.role.empty()) throw Error(Code::invalid, R"(a role target is written like button "Save")");
  if (rest.empty()) return;
  const auto quoted = io::try_parse_json(rest);
  const bool has_quotes =
      rest.size() >= 2 && rest.front() == rest.back() && (rest.front() == '"' || rest.front() == '\'');
  locator.name = quoted && quoted->is_string() ? quoted->get<std::string>()
                                               : std::string(has_quotes ? rest.substr(1, rest.size() - 2) : rest);
}

std::optional<Target> read_target(const Json& json, const std::array<const char*, 4>& names) {
  const auto& [ref, by, value, within] = names;
  Target target{.locator = {.by = io::string_member(json, by),
                            .value = io::string_member(json, value),
                            .within = io::string_member(json, within)}};
  const bool has_locator = json.contains(by) || json.contains(value);
  if (json.contains(ref)) {
    if (has_locator) throw Error(Code::invalid, R"(give "{}", or "{}" and "{}", but not both)", ref, by, value);
    target.ref = parse_ref(io::string_member(json, ref));
    return target;
  }
  if (!has_locator && !json.contains(within)) return std::nullopt;
  if (!json.contains(by) || text::trim(target.locator.value).empty()) {
    throw Error(Code::invalid, R"(a target needs both "{}" and "{}"; text to type or check goes in "text")", by, value);
  }
  if (target.locator.by == "role") split_role(target.locator);
  return target;
}

const OperationSpec& spec_of(const Json& json) {
  if (!json.is_object() || !io::member(json, "type").is_string()) {
    throw Error(Code::invalid, R"(an operation is an object with a "type", like {"type":"click_element","ref":"e12"})");
  }
  const std::string type = io::string_member(json, "type");
  if (const OperationSpec* spec = vocabulary().find(type)) return *spec;
  static const std::map<std::string, std::string> other_tools{
      {"fill", "send_keys"},      {"type", "send_keys"},    {"goto", "navigate"}, {"open", "navigate"},
      {"click", "click_element"}, {"check", "set_checked"}, {"assert", "expect"}};
  text::Strings types;
  for (const auto& each : vocabulary().operations) types.push_back(each.type);
  throw Error(Code::invalid, "\"{}\" is no operation; did you mean {}?", text::shorten(type, 60),
              other_tools.contains(type) ? other_tools.at(type) : text::nearest(type, types));
}

}  // namespace

bool Target::takes_first() const {
  static const text::Strings selenium{"id", "css", "xpath", "name", "tag", "class"};
  return holds(selenium, locator.by);
}

std::string Target::describe() const {
  if (ref != 0) return fmt::format("e{}", ref);
  const std::string role = locator.role == "any" || locator.role == "control" ? "element" : locator.role;
  std::string text = locator.by != "role" ? role_value(locator.by, locator.value)
                     : locator.name       ? role_value(role, *locator.name)
                                          : role;
  return locator.within.empty() ? text : fmt::format("{} within {}", text, io::to_text(locator.within));
}

Ref parse_ref(std::string_view text) {
  std::string_view bare = text::trim(text);
  if (bare.starts_with('@')) bare.remove_prefix(1);
  if (bare.starts_with('[') && bare.ends_with(']')) bare = bare.substr(1, bare.size() - 2);
  const bool is_ref = bare.size() > 1 && bare.size() < 11 && bare[0] == 'e' && bare[1] != '0' &&
                      std::ranges::all_of(bare.substr(1), text::is_digit);
  if (!is_ref)
    throw Error(Code::invalid, "\"{}\" is no ref; a ref looks like e12, and comes from a snapshot",
                text::shorten(text, 60));
  return static_cast<Ref>(std::stoul(std::string(bare.substr(1))));
}

std::string role_value(std::string_view role, std::string_view name) {
  return fmt::format("{} {}", role, io::to_text(name));
}

Operation::Operation(const Json& json) : json_(Json::object()) {
  const OperationSpec& spec = spec_of(json);
  json_["type"] = type_ = spec.type;
  const text::Strings accepted = spec.accepted_fields();
  for (const auto& [name, value] : json.items()) {
    // Clients that must send every field fill the unused ones with null or "".
    const bool is_blank =
        value.is_null() ||
        (value == Json("") && !(holds(accepted, name) && (name == "text" || name == "hasValue" || name == "title")));
    if (name == "type" || is_blank) continue;
    if (!holds(accepted, name)) {
      throw Error(Code::invalid, R"({} has no field "{}"; did you mean "{}"? It is {})", type_, text::shorten(name, 60),
                  text::nearest(name, accepted), spec.signature());
    }
    json_[name] = convert(type_, name, value);
  }
  target_ = read_target(json_, {"ref", "by", "value", "within"});
  second_target_ = read_target(json_, {"targetRef", "targetBy", "targetValue", "targetWithin"});
  if (target_) target_->locator.includes_hidden = type_ == "upload_file";

  for (const auto& name : spec.required) {
    if (!has(name)) throw Error(Code::invalid, "{} needs \"{}\"", type_, name);
  }
  const bool lacks_target = !target_ && (spec.targets == Targets::required || spec.targets == Targets::both);
  if (lacks_target) throw Error(Code::invalid, R"({} needs a target: "ref", or "by" and "value")", type_);
  if (spec.targets == Targets::both && !second_target_)
    throw Error(Code::invalid, R"({} needs "targetRef", or "targetBy" and "targetValue")", type_);
  if (!spec.one_of.empty() && std::ranges::none_of(spec.one_of, [&](const auto& name) { return has(name); })) {
    throw Error(Code::invalid, "{} needs one of {}", type_, text::join(spec.one_of, ", "));
  }
  for (const auto* name : {"state", "count", "hasValue"}) {
    if (has(name) && !target_ && !has("field")) throw Error(Code::invalid, "\"{}\" needs a target", name);
  }
}

const Target& Operation::first_target() const {
  if (!target_) throw Error(Code::invalid, "{} needs a target", type_);
  return *target_;
}

const Target& Operation::second_target() const {
  if (!second_target_) throw Error(Code::invalid, "{} needs a second target", type_);
  return *second_target_;
}

text::Strings Operation::texts(std::string_view field) const {
  const Json& value = io::member(json_, field);
  return value.is_array() ? value.get<text::Strings>() : text::Strings{text(field)};
}

std::vector<Operation> parse_operations(const Json& json) {
  if (json.is_string()) {
    const Json decoded = io::parse_json(json.get<std::string>(), "the list of operations");
    if (!decoded.is_string()) return parse_operations(decoded);
  }
  if (json.is_object()) return {Operation(json)};
  if (!json.is_array() || json.empty())
    throw Error(Code::invalid, R"(give an array of operations, like [{"type":"navigate","url":"example.com"}])");
  if (json.size() > max_operations)
    throw Error(Code::limit, "{} operations are more than the {} that one call may have", json.size(), max_operations);
  std::vector<Operation> operations;
  for (const Json& item : json) {
    try {
      operations.emplace_back(item);
    } catch (const Error& error) {
      if (json.size() == 1) throw;
      throw error.reworded(fmt::format("operation {}: {} (none was run)", operations.size() + 1, error.what()));
    }
  }
  return operations;
}

}  // namespace tiller::ops
