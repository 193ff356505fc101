#include "wire/vocabulary.hpp"

#include <algorithm>

#include "io/error.hpp"

namespace tiller::wire {

extern const char* const vocabulary_json;

namespace {

using Targets = OperationSpec::Targets;

text::Strings strings(const Json& object, std::string_view key) {
  const Json& list = io::member(object, key);
  return list.is_array() ? list.get<text::Strings>() : text::Strings();
}

Vocabulary load() {
  const Json source = Json::parse(vocabulary_json);
  Vocabulary loaded;
  for (const auto& [name, field] : source["fields"].items()) {
    loaded.fields.emplace_back(
        name, FieldSpec{.type = io::string_member(field, "type"),
                        .choices = strings(source["fields"][field.value("choices_of", name)], "choices"),
                        .min = io::number_member(field, "min"),
                        .max = io::number_member(field, "max"),
                        .is_for_programs = field.contains("program")});
  }
  for (const auto& [type, operation] : source["operations"].items()) {
    const std::string target = io::string_member(operation, "target");
    auto& list = operation.contains("program") ? loaded.for_programs : loaded.operations;
    list.push_back({.type = type,
                    .summary = io::string_member(operation, "summary"),
                    .targets = target.empty()         ? Targets::none
                               : target == "optional" ? Targets::optional
                               : target == "both"     ? Targets::both
                                                      : Targets::required,
                    .required = strings(operation, "required"),
                    .optional = strings(operation, "optional"),
                    .one_of = strings(operation, "one_of"),
                    .several = strings(operation, "several"),
                    .verb = operation.value("verb", text::replace_all(type, "_", "-")),
                    .words = strings(operation, "words"),
                    .named = operation.value("named", "any")});
    if (operation.contains("model")) list.back().model_field = io::string_member(operation, "model");
  }
  return loaded;
}

text::Strings parameters(const OperationSpec& spec, const std::string& target, const std::string& second) {
  text::Strings all;
  if (spec.targets != Targets::none) all.push_back(spec.targets == Targets::optional ? target + "?" : target);
  if (spec.targets == Targets::both) all.push_back(second + "?");
  all.insert(all.end(), spec.required.begin(), spec.required.end());
  for (const auto& name : spec.optional) all.push_back(name + "?");
  return all;
}

}  // namespace

const Vocabulary& vocabulary() {
  static const Vocabulary instance = load();
  return instance;
}

text::Strings OperationSpec::accepted_fields() const {
  text::Strings names = required;
  names.insert(names.end(), optional.begin(), optional.end());
  if (targets != Targets::none) names.insert(names.end(), {"ref", "by", "value", "within", "nth"});
  if (targets == Targets::both)
    names.insert(names.end(), {"targetRef", "targetBy", "targetValue", "targetWithin", "targetNth"});
  names.emplace_back("timeout");
  return names;
}

std::string OperationSpec::signature() const {
  const auto all = parameters(*this, "T", "targetRef");
  return all.empty() ? type : fmt::format("{}({})", type, text::join(all, ","));
}

const FieldSpec& Vocabulary::field(std::string_view name) const {
  return std::ranges::find(fields, name, &std::pair<std::string, FieldSpec>::first)->second;
}

const OperationSpec* Vocabulary::find(std::string_view type) const {
  for (const auto* list : {&operations, &for_programs}) {
    if (const auto found = std::ranges::find(*list, type, &OperationSpec::type); found != list->end()) return &*found;
  }
  return nullptr;
}

Json Vocabulary::operation_schema() const {
  Json properties = {{"type", {{"type", "string"}, {"enum", Json::array()}}}};
  for (const auto& operation : operations) properties["type"]["enum"].push_back(operation.type);
  for (const auto& [name, spec] : fields) {
    if (spec.is_for_programs) continue;
    properties[name] = {{"type", spec.type == "body" ? "string" : spec.type}};
    const auto list_of = [](Json items) { return Json{{"type", "array"}, {"items", std::move(items)}}; };
    if (name == "modifiers") properties[name] = list_of({{"type", "string"}});
    if (spec.type == "points") properties[name] = list_of(list_of({{"type", "number"}}));
    if (!spec.choices.empty() && name != "targetBy") properties[name]["enum"] = spec.choices;
  }
  return {{"type", "object"}, {"properties", properties}, {"required", {"type"}}};
}

std::string Vocabulary::reference_table() const {
  std::string table = "| Operation | Fields | What it does |\n|---|---|---|\n";
  for (const auto& operation : operations) {
    table += fmt::format("| `{}` | {} | {} |\n", operation.type,
                         text::join(parameters(operation, "target", "second target"), ", "), operation.summary);
  }
  return table;
}

}  // namespace tiller::wire
