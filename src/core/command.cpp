#include "core/command.hpp"

#include "io/overloaded.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Reaches every locator and text in a command's fields.
struct FieldWalker {
  std::function<void(Locator&)> on_target;
  std::function<void(std::string&)> on_text;

  template <class Field>
  void operator()(std::string_view /*name*/, Field& field) {
    walk(field);
  }

  void walk(command::Any& any) {
    std::visit([&]<class Kind>(Kind& action) { Kind::for_each_field(action, *this); }, any);
  }
  void walk(std::string& text) const {
    if (on_text) on_text(text);
  }
  void walk(condition::Text& wanted) const { walk(wanted.text); }
  void walk(condition::Expected& wanted) const { walk(wanted.text); }
  void walk(std::pair<std::string, std::string>& header) const { walk(header.second); }
  static void walk(std::array<double, 2>& /*point*/) {}
  void walk(Json& json) {
    if (json.is_string()) walk(json.get_ref<std::string&>());
    if (!json.is_structured()) return;
    for (Json& item : json) walk(item);
  }
  template <class T>
  void walk(std::optional<T>& value) {
    if (value) walk(*value);
  }
  template <class T>
  void walk(std::vector<T>& values) {
    for (T& value : values) walk(value);
  }
  template <class T>
    requires std::is_scalar_v<T>
  static void walk(T& /*value*/) {}

  void walk(Locator& locator) {
    if (on_target) return on_target(locator);
    for (Locator::Step& step : locator.steps) {
      std::visit(Overloaded{[&](Query& query) {
                              walk(query.value);
                              walk(query.name);
                              walk(query.within);
                            },
                            [&](Locator::HasText& filter) { walk(filter.text); },
                            [&](Locator::Has& filter) { walk(filter.inner); },
                            [&](Locator::Combined& pair) { walk(pair.other); }, [](auto&) {}},
                 step);
    }
  }

  void walk(Condition& condition) {
    std::visit(
        [&](auto& test) {
          if constexpr (requires { test.target; }) walk(test.target);
          if constexpr (requires { test.wanted; }) walk(test.wanted);
          if constexpr (requires { test.texts; }) walk(test.texts);
          if constexpr (requires { test.value; }) walk(test.value);
          if constexpr (requires { test.path; }) walk(test.path);
          if constexpr (requires { test.baseline; }) walk(test.baseline);
        },
        condition.test);
  }
};

}  // namespace

std::string_view Command::type() const {
  return std::visit([](const auto& kind) { return kind.type; }, action);
}

std::vector<Locator*> Command::targets() {
  std::vector<Locator*> found;
  FieldWalker{.on_target = [&](Locator& target) { found.push_back(&target); }}.walk(action);
  return found;
}

const Locator* Command::target() const {
  const auto found = const_cast<Command*>(this)->targets();  // Walking changes nothing.
  return found.empty() ? nullptr : found.front();
}

const std::vector<Condition>* Command::conditions() const {
  if (const auto* check = as<command::Expect>()) return &check->conditions;
  if (const auto* wait = as<command::WaitFor>()) return &wait->conditions;
  return nullptr;
}

std::string Command::entered_text() const {
  if (const auto* fill = as<command::SendKeys>()) return fill->text;
  if (const auto* typing = as<command::TypeText>()) return typing->text;
  if (const auto* typing = as<command::TypeKeys>()) return typing->text;
  if (const auto* insertion = as<command::InsertText>()) return insertion->text;
  if (const auto* pasting = as<command::Paste>()) return pasting->text.value_or("");
  if (const auto* choice = as<command::SelectOption>()) return text::join(choice->text, ", ");
  if (const auto* answer = as<command::HandleDialog>()) return answer->text.value_or("");
  return {};
}

void Command::for_each_text(const std::function<void(std::string&)>& visit) {
  FieldWalker{.on_text = visit}.walk(action);
}

void for_each_text(Locator& locator, const std::function<void(std::string&)>& visit) {
  FieldWalker{.on_text = visit}.walk(locator);
}
void for_each_text(Json& json, const std::function<void(std::string&)>& visit) {
  FieldWalker{.on_text = visit}.walk(json);
}

}  // namespace tiller::core
