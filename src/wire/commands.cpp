#include "wire/commands.hpp"

#include <algorithm>
#include <cmath>

#include "wire/conditions.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {
namespace {

using Targets = OperationSpec::Targets;

constexpr std::size_t most_points = 500;
constexpr std::size_t most_headers = 500;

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

Json as_points(const std::string& name, const Json& value) {
  const auto is_point = [](const Json& each) {
    return each.is_array() && each.size() == 2 && each[0].is_number() && each[1].is_number();
  };
  if (!value.is_array() || value.empty() || value.size() > most_points || !std::ranges::all_of(value, is_point))
    refuse(name, fmt::format("a list of 1 to {} points, like [[10,0],[10,40]]", most_points), value);
  return value;
}

Json convert(const OperationSpec& operation, const std::string& name, const Json& value) {
  const FieldSpec& spec = vocabulary().field(name);
  const auto decoded = [&] {
    return value.is_string() ? io::try_parse_json(value.get<std::string>()).value_or(value) : value;
  };
  if (holds(operation.several, name)) {
    if (const Json list = decoded(); list.is_array() && !list.empty()) {
      Json items = Json::array();
      for (const Json& item : list) items.push_back(as_string(name, spec, item));
      return items;
    }
  }
  if (spec.type == "string") return as_string(name, spec, value);
  if (spec.type == "body") return value;
  if (spec.type == "points") return as_points(name, decoded());
  if (spec.type == "object") {
    Json object = decoded();
    if (!object.is_object() || object.size() > most_headers)
      refuse(name, fmt::format("an object of up to {} members", most_headers), value);
    return object;
  }
  if (spec.type != "boolean") return as_number(name, spec, value);
  const auto flag = text::to_flag(io::to_plain_text(value));
  if (!flag) refuse(name, "true or false", value);
  return *flag;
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
  throw Error(Code::invalid, "\"{}\" is not an operation; did you mean {}?", text::shorten(type, 60),
              other_tools.contains(type) ? other_tools.at(type) : text::nearest(type, types));
}

/// Each of these fields would be dropped, given the rest of its operation.
void refuse_unused(const OperationSpec& spec, const Json& fields) {
  const auto refuse_if = [&](bool is_unused, const char* field, std::string_view why) {
    if (is_unused && fields.contains(field))
      throw Error(Code::invalid, "{} has no use for \"{}\" {}", spec.type, field, why);
  };
  const std::string direction = io::string_member(fields, "direction");
  refuse_if(spec.type == "switch_tab" && fields.contains("tab"), "text", R"(beside "tab")");
  refuse_if(!fields.contains("username"), "password", R"(without "username")");
  refuse_if(direction == "top" || direction == "bottom", "amount", "on the way to the " + direction);
  refuse_if(io::member(fields, "accept") == false && !io::string_member(fields, "text").empty(), "text",
            "when it dismisses the dialog");
  for (const char* field : {"status", "headers", "body"})
    refuse_if(io::flag_member(fields, "abort"), field, R"(beside "abort")");
  refuse_if(io::flag_member(fields, "fullPage") && (fields.contains("ref") || fields.contains("by")), "fullPage",
            "beside a target");
}

/// The fields that were given, in their proper types.
Json checked_fields(const Json& json, const OperationSpec& spec) {
  Json checked = Json::object();
  const text::Strings accepted = spec.accepted_fields();
  for (const auto& [name, value] : json.items()) {
    // Clients that must send every field fill the unused ones with null or "".
    const bool is_blank =
        value.is_null() || (value == Json::array() && (name == "modifiers" || name == "through")) ||
        (value == Json("") && !(holds(accepted, name) && (name == "text" || name == "hasValue" || name == "title")));
    if (name == "type" || is_blank) continue;
    if (!holds(accepted, name)) {
      throw Error(Code::invalid, R"({} has no field "{}"; did you mean "{}"? It is {})", spec.type,
                  text::shorten(name, 60), text::nearest(name, accepted), spec.signature());
    }
    checked[name] = convert(spec, name, value);
  }
  const bool has_target = read_target(checked, first_target).has_value();
  for (const auto& name : spec.required) {
    if (!checked.contains(name)) throw Error(Code::invalid, "{} needs \"{}\"", spec.type, name);
  }
  if (!has_target && (spec.targets == Targets::required || spec.targets == Targets::both))
    throw Error(Code::invalid, R"({} needs a target: "ref", or "by" and "value")", spec.type);
  if (!spec.one_of.empty() &&
      std::ranges::none_of(spec.one_of, [&](const auto& name) { return checked.contains(name); }))
    throw Error(Code::invalid, "{} needs one of {}", spec.type, text::join(spec.one_of, ", "));
  refuse_unused(spec, checked);
  return checked;
}

const TargetFields& fields_of(std::string_view target) { return target == "first" ? first_target : second_target; }

/// Fills a command's members from its checked fields.
struct FieldReader {
  const Json& fields;

  void operator()(std::string_view name, core::Locator& target) const {
    target = *read_target(fields, fields_of(name));
  }
  void operator()(std::string_view name, std::optional<core::Locator>& target) const {
    target = read_target(fields, fields_of(name));
  }
  void operator()(std::string_view /*name*/, std::vector<core::Condition>& conditions) const {
    conditions = read_conditions(fields);
  }
  template <class T>
  void operator()(std::string_view name, std::optional<T>& member) const {
    if (fields.contains(name)) (*this)(name, member.emplace());
  }
  template <class T>
  void operator()(std::string_view name, T& member) const {
    const Json& value = io::member(fields, name);
    if constexpr (std::is_enum_v<T>) {
      member = choice_named<T>(value.get<std::string>());
    } else if constexpr (std::is_same_v<T, io::Headers>) {
      for (const auto& [key, each] : value.items()) member.emplace_back(key, io::to_plain_text(each));
    } else if constexpr (std::is_same_v<T, text::Strings>) {
      member = value.is_array() ? value.get<T>() : T{value.get<std::string>()};
    } else {
      member = value.get<T>();
    }
  }
};

struct FieldWriter {
  Json& fields;

  void operator()(std::string_view name, const core::Locator& target) const {
    write_target(target, fields_of(name), fields);
  }
  void operator()(std::string_view /*name*/, const std::vector<core::Condition>& conditions) const {
    write_conditions(conditions, fields);
  }
  template <class T>
  void operator()(std::string_view name, const std::optional<T>& member) const {
    if (member) (*this)(name, *member);
  }
  template <class T>
  void operator()(std::string_view name, const T& member) const {
    Json& value = fields[std::string(name)];
    if constexpr (std::is_enum_v<T>) {
      value = name_of(member);
    } else if constexpr (std::is_same_v<T, io::Headers>) {
      value = Json::object();
      for (const auto& [key, each] : member) value[key] = each;
    } else if constexpr (std::is_same_v<T, text::Strings>) {
      value = member.size() == 1 ? Json(member.front()) : Json(member);
    } else {
      value = member;
    }
  }
};

template <class... Kinds>
void become(std::variant<Kinds...>& action, std::string_view type) {
  ((Kinds::type == type ? void(action.template emplace<Kinds>()) : void()), ...);
}

}  // namespace

core::Command read_command(const Json& json) {
  const OperationSpec& spec = spec_of(json);
  const Json fields = checked_fields(json, spec);
  core::Command command;
  become(command.action, spec.type);
  const FieldReader reader{fields};
  std::visit([&]<class Kind>(Kind& action) { Kind::for_each_field(action, reader); }, command.action);
  if (fields.contains("timeout")) command.timeout = Millis(fields["timeout"].get<int>());
  return command;
}

Json to_json(const core::Command& command) {
  Json json = {{"type", command.type()}};
  const FieldWriter writer{json};
  std::visit([&]<class Kind>(const Kind& action) { Kind::for_each_field(action, writer); }, command.action);
  if (command.timeout) json["timeout"] = command.timeout->count();
  return json;
}

std::vector<core::Command> read_commands(const Json& json) {
  if (json.is_string()) {
    const Json decoded = io::parse_json(json.get<std::string>(), "the list of operations");
    if (!decoded.is_string()) return read_commands(decoded);
  }
  if (json.is_object()) return {read_command(json)};
  if (!json.is_array() || json.empty())
    throw Error(Code::invalid, R"(give an array of operations, like [{"type":"navigate","url":"example.com"}])");
  if (json.size() > max_operations)
    throw Error(Code::limit, "{} operations are more than the {} that one call may have", json.size(), max_operations);
  std::vector<core::Command> operations;
  for (const Json& item : json) {
    try {
      operations.push_back(read_command(item));
    } catch (const Error& error) {
      if (json.size() == 1) throw;
      throw error.reworded(fmt::format("operation {}: {} (none was run)", operations.size() + 1, error.what()));
    }
  }
  return operations;
}

}  // namespace tiller::wire
