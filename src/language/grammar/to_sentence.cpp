#include <map>

#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

std::string phrase_for(const core::Query& locator) {
  static const std::map<std::string, std::string> nouns{
      {"button", "button"},    {"link", "link"},          {"textbox", "field"},      {"searchbox", "field"},
      {"spinbutton", "field"}, {"field", "field"},        {"checkbox", "checkbox"},  {"switch", "switch"},
      {"toggle", "checkbox"},  {"radio", "radio button"}, {"combobox", "dropdown"},  {"dropdown", "dropdown"},
      {"tab", "tab"},          {"option", "option"},      {"menuitem", "menu item"}, {"slider", "slider"},
      {"heading", "heading"}};
  std::string phrase =
      fmt::format("the element with {} {}", name_of(locator.by), to_quotation(wire::written_value(locator)));
  if (locator.name) {
    const auto noun = nouns.find(locator.value);
    if (noun != nouns.end()) phrase = fmt::format("the {} {}", to_quotation(*locator.name), noun->second);
    if (locator.value == "control" || locator.value == "any" || locator.value == "clickable")
      phrase = to_quotation(*locator.name);
  }
  return locator.within.empty() ? phrase
                                : fmt::format("{} in the row containing {}", phrase, to_quotation(locator.within));
}

std::string wording_of(const core::Command& operation) {
  static const std::map<std::string, std::string> forms{{"navigate", "Go to {url}"},
                                                        {"click_element", "Click {target}"},
                                                        {"double_click", "Double-click {target}"},
                                                        {"right_click", "Right-click {target}"},
                                                        {"hover", "Hover over {target}"},
                                                        {"send_keys", "Type {text} into {target}"},
                                                        {"select_option", "Select {text} from {target}"},
                                                        {"press_key", "Press the {key} key"},
                                                        {"type_text", "Type {text}"},
                                                        {"upload_file", "Upload {file} to {target}"},
                                                        {"go_back", "Go back"},
                                                        {"go_forward", "Go forward"},
                                                        {"reload", "Reload"},
                                                        {"close_tab", "Close the tab"},
                                                        {"expect", "Check that the page shows {text}"},
                                                        {"wait_for", "Wait for {text}"}};
  const Json json = wire::to_json(operation);
  const std::string type(operation.type());
  std::string form = forms.contains(type) ? forms.at(type) : "";
  if (const auto* toggle = operation.as<command::SetChecked>())
    form = toggle->checked ? "Check {target}" : "Uncheck {target}";
  if (const auto* answer = operation.as<command::HandleDialog>())
    form = answer->accept == false ? "Dismiss the dialog"
           : answer->text          ? "Answer the prompt with {text}"
                                   : "Accept the dialog";
  if (operation.is<command::Expect>() && io::flag_member(json, "not"))
    form = "Check that the page does not show {text}";
  if (operation.conditions() != nullptr && json.contains("state") && !json.contains("by"))
    form = json["state"] == "visible" ? "Check that {text} is visible" : "Check that {text} is not visible";
  if (operation.is<command::Expect>() && json.contains("by")) {
    form = json.contains("hasValue") ? "Check that {target} has the value {value}"
           : json.contains("state")  ? "Check that {target} is " + io::string_member(json, "state")
                                     : "Check that {target} shows {text}";
  }
  const auto quoted = [&](std::string_view field) { return to_quotation(io::string_member(json, field)); };
  const core::Query* query = operation.target() != nullptr ? operation.target()->query() : nullptr;
  return fmt::format(fmt::runtime(form), fmt::arg("url", quoted("url")), fmt::arg("text", quoted("text")),
                     fmt::arg("key", quoted("key")), fmt::arg("value", quoted("hasValue")),
                     fmt::arg("file", quoted("filePath")),
                     fmt::arg("target", query != nullptr ? phrase_for(*query) : ""));
}

/// Apart from the role, which a sentence says more loosely.
Json meaning_of(core::Command operation) {
  for (core::Locator* target : operation.targets()) {
    if (auto* query = std::get_if<core::Query>(&target->steps.front()); query != nullptr && query->name)
      query->value = "any";
  }
  if (auto* answer = operation.as<command::HandleDialog>()) answer->accept = answer->accept.value_or(true);
  return wire::to_json(operation);
}

}  // namespace

std::string to_sentence(const core::Command& operation) {
  std::string sentence = wording_of(operation);
  // Words are used only when they read back as the same operation.
  const auto parsed = text::contains(sentence, "\n") ? std::nullopt : parse_step(sentence);
  try {
    if (parsed && parsed->size() == 1 && meaning_of(parsed->front()) == meaning_of(operation)) return sentence;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): they read back as what no operation can spell
  }
  return "Run the operation `" + text::replace_all(io::to_text(wire::to_json(operation)), "`", "\\u0060") + "`";
}

}  // namespace tiller::language
