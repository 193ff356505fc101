#include <map>

#include "language/grammar.hpp"
#include "language/sentences.hpp"

namespace tiller::language {
namespace {

std::string phrase_for(const ops::Target& target) {
  static const std::map<std::string, std::string> nouns{
      {"button", "button"},    {"link", "link"},          {"textbox", "field"},      {"searchbox", "field"},
      {"spinbutton", "field"}, {"field", "field"},        {"checkbox", "checkbox"},  {"switch", "switch"},
      {"toggle", "checkbox"},  {"radio", "radio button"}, {"combobox", "dropdown"},  {"dropdown", "dropdown"},
      {"tab", "tab"},          {"option", "option"},      {"menuitem", "menu item"}, {"slider", "slider"},
      {"heading", "heading"}};
  const Locator& locator = target.locator;
  std::string phrase = fmt::format("the element with {} {}", locator.by, to_quotation(locator.value));
  if (locator.by == "role" && locator.name) {
    const auto noun = nouns.find(locator.role);
    if (noun != nouns.end()) phrase = fmt::format("the {} {}", to_quotation(*locator.name), noun->second);
    if (locator.role == "control" || locator.role == "any" || locator.role == "clickable")
      phrase = to_quotation(*locator.name);
  }
  return locator.within.empty() ? phrase
                                : fmt::format("{} in the row containing {}", phrase, to_quotation(locator.within));
}

std::string wording_of(const ops::Operation& operation) {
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
  std::string form = forms.contains(operation.type()) ? forms.at(operation.type()) : "";
  if (operation.type() == "set_checked") form = operation.flag("checked") ? "Check {target}" : "Uncheck {target}";
  if (operation.type() == "handle_dialog")
    form = operation.has("accept") && !operation.flag("accept") ? "Dismiss the dialog" : "Accept the dialog";
  if (operation.type() == "expect" && operation.flag("not")) form = "Check that the page does not show {text}";
  const auto quoted = [&](std::string_view field) { return to_quotation(operation.text(field)); };
  return fmt::format(fmt::runtime(form), fmt::arg("url", quoted("url")), fmt::arg("text", quoted("text")),
                     fmt::arg("key", quoted("key")), fmt::arg("file", quoted("filePath")),
                     fmt::arg("target", operation.target() ? phrase_for(*operation.target()) : ""));
}

/// Apart from the role, which a sentence says more loosely.
Json gist(const ops::Operation& operation) {
  Json json = operation.json();
  if (const auto& target = operation.target(); target && target->locator.name) json["value"] = *target->locator.name;
  if (operation.type() == "handle_dialog" && !operation.has("accept")) json["accept"] = true;
  std::map<std::string, Json> sorted;
  for (const auto& [key, value] : json.items()) sorted[key] = value;
  return sorted;
}

}  // namespace

std::string to_sentence(const Json& json) {
  const ops::Operation operation(json);
  std::string sentence = wording_of(operation);
  // Words are used only when they read back as the same operation.
  const auto parsed = text::contains(sentence, "\n") ? std::nullopt : parse_step(sentence);
  if (parsed && parsed->size() == 1 && gist(parsed->front()) == gist(operation)) return sentence;
  return "Run the operation `" + text::replace_all(io::to_text(operation.json()), "`", "\\u0060") + "`";
}

}  // namespace tiller::language
