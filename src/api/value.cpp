#include "api/handles.hpp"
#include "io/overloaded.hpp"

namespace tiller {

Json detail::Access::to_json(const Value& value) {
  return std::visit<Json>(Overloaded{[](double number) {
                                       constexpr double largest_exact = 9'007'199'254'740'992;
                                       if (!std::isfinite(number))
                                         throw Failure("invalid", "JSON has no NaN or infinity");
                                       // The protocol refuses 2.0 where it wants an integer.
                                       return number == std::floor(number) && std::abs(number) <= largest_exact
                                                  ? Json(static_cast<std::int64_t>(number))
                                                  : Json(number);
                                     },
                                     [](const Value::ArrayPtr& items) {
                                       Json array = Json::array();
                                       for (const Value& item : *items) array.push_back(to_json(item));
                                       return array;
                                     },
                                     [](const Value::ObjectPtr& members) {
                                       Json object = Json::object();
                                       // The keys are distinct already, and looking each one up would take quadratic
                                       // time.
                                       for (const auto& [key, member] : *members)
                                         object.get_ref<Json::object_t&>().emplace_back(key, to_json(member));
                                       return object;
                                     },
                                     [](const auto& scalar) -> Json { return scalar; }},
                          value.data_);
}

Value api::to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null()) return nullptr;
  if (json.is_array()) {
    Value::Array items;
    for (const Json& item : json) items.push_back(to_value(item));
    return items;
  }
  Value::Object members;
  for (const auto& [key, member] : json.items()) members.emplace(key, to_value(member));
  return members;
}

Value Value::parse(const std::string& json) {
  try {
    return api::to_value(io::parse_json(json, "the text"));
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
}

std::string Value::to_json() const { return io::to_text(detail::Access::to_json(*this)); }

const Value& Value::operator[](const std::string& key) const {
  const Object& members = *held<ObjectPtr>("an object");
  if (!members.contains(key)) refuse("an object with " + io::to_text(key));
  return members.at(key);
}

const Value& Value::operator[](std::size_t index) const {
  const Array& items = *held<ArrayPtr>("an array");
  if (index >= items.size()) refuse("an array of more than " + text::counted(index, "item"));
  return items[index];
}

void Value::refuse(const std::string& wanted) const {
  throw Failure("mismatch", fmt::format("expected {}, but the value is {}", wanted, text::shorten(to_json(), 200)));
}

}  // namespace tiller
