#include "language/rules.hpp"

#include <array>

#include "io/text.hpp"

namespace tiller::language {
namespace {

// clang-format off
constexpr auto steps = std::to_array<Rule>({
  {"navigate|go|browse to {url}", R"({"type":"navigate","url":"$url"})"},
  {"open|visit|load {url}", R"({"type":"navigate","url":"$url"})"},
  {"open {url} in a new tab", R"({"type":"new_tab","url":"$url"})"},
  {"open a? new tab", R"({"type":"new_tab"})"},
  {"go|navigate back", R"({"type":"go_back"})"},
  {"go|navigate forward", R"({"type":"go_forward"})"},
  {"reload|refresh the? page?", R"({"type":"reload"})"},
  {"switch|go to tab {number}", R"({"type":"switch_tab","tab":"$number"})"},
  {"switch to the {name} tab", R"({"type":"switch_tab","text":"$name"})"},
  {"close the|this? current? tab", R"({"type":"close_tab"})"},
  {"close tab {number}", R"({"type":"close_tab","tab":"$number"})"},
  {"list the? tabs", R"({"type":"list_tabs"})"},
  {"set|resize the? viewport|window to {number} by|x|× {number2}", R"({"type":"set_viewport","width":"$number","height":"$number2"})"},
  {"start|open|launch the|a? browser", R"({"type":"start_browser"})"},
  {"close|quit the? browser|session", R"({"type":"close_session"})"},

  {"search for {name} in|using {target}", R"({"type":"send_keys","T":"field","text":"$name"},{"type":"press_key","key":"Enter"})"},
  {"search for {name}", R"({"type":"send_keys","by":"role","value":"field \"search\"","text":"$name"},{"type":"press_key","key":"Enter"})"},
  {"search {\"name}", R"({"type":"send_keys","by":"role","value":"field \"search\"","text":"$name"},{"type":"press_key","key":"Enter"})"},
  {"type|enter|write|input {word} into|in {target} and press|hit {key}", R"({"type":"send_keys","T":"field","text":"$word"},{"type":"press_key","key":"$key"})"},
  {"type|enter|write|input {word} into|in|as {target}", R"({"type":"send_keys","T":"field","text":"$word"})"},
  {"fill in|out? {target} with {word}", R"({"type":"send_keys","T":"field","text":"$word"})"},
  {"set {target} to {word}", R"({"type":"send_keys","T":"field","text":"$word"})"},
  {"clear|empty {target}", R"({"type":"send_keys","T":"field","text":""})"},
  {"type {\"word}", R"({"type":"type_text","text":"$word"})"},
  {"select|choose|pick the? option? {name} from|in|as|for {target}", R"({"type":"select_option","T":"dropdown","text":"$name"})"},
  {"check|tick|enable {target}", R"({"type":"set_checked","T":"toggle","checked":true})"},
  {"turn|switch on {target}", R"({"type":"set_checked","T":"toggle","checked":true})"},
  {"uncheck|untick|disable|deselect {target}", R"({"type":"set_checked","T":"toggle","checked":false})"},
  {"turn|switch off {target}", R"({"type":"set_checked","T":"toggle","checked":false})"},
  {"press|hit the? {key} key?", R"({"type":"press_key","key":"$key"})"},
  {"press|hit the? {word} key", R"({"type":"press_key","key":"$word"})"},
  {"press|hit {key} in|on {target}", R"({"type":"press_key","T":"control","key":"$key"})"},
  {"click at {number} {number2}", R"({"type":"click_at","x":"$number","y":"$number2"})"},
  {"double-click|doubleclick on? {target}", R"({"type":"double_click","T":"control"})"},
  {"double click on? {target}", R"({"type":"double_click","T":"control"})"},
  {"right-click on? {target}", R"({"type":"right_click","T":"control"})"},
  {"right click on? {target}", R"({"type":"right_click","T":"control"})"},
  {"click|tap|press|follow on? {target}", R"({"type":"click_element","T":"control"})"},
  {"select|choose {target}", R"({"type":"click_element","T":"control"})"},
  {"hover over|on? {target}", R"({"type":"hover","T":"any"})"},
  {"drag {target} to|onto|into {target2}", R"({"type":"drag_and_drop","T":"any","T2":"any"})"},
  {"upload|attach the? file? {word} to|into|with|using|in {target}", R"({"type":"upload_file","T":"upload","filePath":"$word"})"},
  {"upload|attach the? file? {\"word}", R"({"type":"upload_file","by":"css","value":"input[type=file]","filePath":"$word"})"},
  {"scroll down", R"({"type":"scroll","direction":"down"})"},
  {"scroll up", R"({"type":"scroll","direction":"up"})"},
  {"scroll left", R"({"type":"scroll","direction":"left"})"},
  {"scroll right", R"({"type":"scroll","direction":"right"})"},
  {"scroll up? to the? top of? the? page?", R"({"type":"scroll","direction":"top"})"},
  {"scroll down? to the? bottom|end of? the? page?", R"({"type":"scroll","direction":"bottom"})"},
  {"scroll up|down? to {target}", R"({"type":"scroll","T":"any"})"},
  {"accept|confirm the? dialog|confirmation|prompt", R"({"type":"handle_dialog","accept":true})"},
  {"dismiss|cancel the? dialog|confirmation|prompt", R"({"type":"handle_dialog","accept":false})"},
  {"answer|accept the? dialog|prompt with {word}", R"({"type":"handle_dialog","accept":true,"text":"$word"})"},

  {"wait for the? text? {\"word} to? appear?", R"({"type":"wait_for","text":"$word"})"},
  {"wait for the? text? {\"word} to disappear", R"({"type":"wait_for","text":"$word","not":true})"},
  {"wait for {target} to disappear", R"({"type":"wait_for","T":"any","state":"hidden"})"},
  {"wait for {target} to appear", R"({"type":"wait_for","T":"any"})"},
  {"find {target}", R"({"type":"find_element","T":"any"})"},

  {"take|capture a? screenshot of? the? page?", R"({"type":"take_screenshot"})"},
  {"take|capture a? full|full-page page? screenshot", R"({"type":"take_screenshot","fullPage":true})"},
  {"take|capture|save a? screenshot as|to|named {word}", R"({"type":"take_screenshot","outputPath":"$word"})"},
  {"take|capture|save a? full|full-page page? screenshot as|to|named {word}", R"({"type":"take_screenshot","outputPath":"$word","fullPage":true})"},
  {"take|capture a? screenshot of {target}", R"({"type":"take_screenshot","T":"any"})"},
  {"save|print the? page? as|to? a? pdf", R"({"type":"save_pdf"})"},
  {"save|print the? page? as|to? a? pdf as|to|named? {word}", R"({"type":"save_pdf","outputPath":"$word"})"},
  {"save the? state|session|login as|to {word}", R"({"type":"save_state","path":"$word"})"},
  {"load|restore the? state|session|login from? {word}", R"({"type":"load_state","path":"$word"})"},
  {"show|get the? console messages|log?", R"({"type":"get_console"})"},
  {"show|get the? network requests|log?", R"({"type":"get_network"})"},
  {"run|evaluate|execute the? script|javascript {\"word}", R"({"type":"evaluate","script":"$word"})"},
  {"run the? operation {json}", R"({"operation":"$json"})"},
  {"send|call? a? {method} request? to? {url}", R"({"type":"http_request","method":"$method","url":"$url"})"},
  {"send|call? a? {method} request? to? {url} with the? headers {json2} and the? json? body? {json}", R"({"type":"http_request","method":"$method","url":"$url","headers":"$json2","body":"$json"})"},
  {"send|call? a? {method} request? to? {url} with the? json? body? {json} and the? headers {json2}", R"({"type":"http_request","method":"$method","url":"$url","headers":"$json2","body":"$json"})"},
  {"send|call? a? {method} request? to? {url} with the? headers {json}", R"({"type":"http_request","method":"$method","url":"$url","headers":"$json"})"},
  {"send|call? a? {method} request? to? {url} with the? json? body? {json}", R"({"type":"http_request","method":"$method","url":"$url","body":"$json"})"},
  {"mock {word} with status {number}", R"({"type":"mock_route","url":"$word","status":"$number"})"},
  {"mock {word} with {json}", R"({"type":"mock_route","url":"$word","body":"$json"})"},
  {"block requests to {word}", R"({"type":"mock_route","url":"$word","abort":true})"},
});

constexpr auto statements = std::to_array<Rule>({
  {"the? page shows|contains|says|displays|has|includes the? text? {\"word}", R"({"type":"expect","text":"$word"})"},
  {"the? page does not show|contain|say|display|have|include the? text? {\"word}", R"({"type":"expect","text":"$word","not":true})"},
  {"the? page doesn't|doesn’t show|contain|say|display|have|include the? text? {\"word}", R"({"type":"expect","text":"$word","not":true})"},
  {"the? page no longer shows|contains|says|displays {\"word}", R"({"type":"expect","text":"$word","not":true})"},
  {"the? text? {\"word} is visible|shown|displayed|present on? the? page?", R"({"type":"expect","text":"$word"})"},
  {"the? text? {\"word} is not visible|shown|displayed|present on? the? page?", R"({"type":"expect","text":"$word","not":true})"},
  {"the? page? title is|equals {\"word}", R"({"type":"expect","title":"$word","exact":true})"},
  {"the? page? title contains|includes {word}", R"({"type":"expect","title":"$word"})"},
  {"the? page? title does not contain|include {word}", R"({"type":"expect","title":"$word","not":true})"},
  {"the? current|page? url is|equals {url}", R"({"type":"expect","url":"$url","exact":true})"},
  {"the? current|page? url contains|includes|matches {word}", R"({"type":"expect","url":"$word"})"},
  {"the? current|page? url does not contain|include|match {word}", R"({"type":"expect","url":"$word","not":true})"},
  {"the? response? status code? is {number}", R"({"type":"expect","status":"$number"})"},
  {"the? response field? {\"word} is|equals {word2}", R"({"type":"expect","field":"$word","hasValue":"$word2"})"},
  {"the? response field? {\"word} contains|includes {word2}", R"({"type":"expect","field":"$word","text":"$word2"})"},
  {"the? response field? {\"word} has {number} item|items", R"({"type":"expect","field":"$word","count":"$number"})"},
  {"the? response field? {\"word} exists", R"({"type":"expect","field":"$word"})"},
  {"the? response contains|includes {\"word}", R"({"type":"expect","field":"$","text":"$word"})"},
  {"the? response does not contain|include {\"word}", R"({"type":"expect","field":"$","text":"$word","not":true})"},
  {"the? page looks like {\"word}", R"({"type":"expect","baseline":"$word"})"},
  {"{target} looks like {\"word}", R"({"type":"expect","T":"any","baseline":"$word"})"},
  {"the? value of {target} is|equals {word}", R"({"type":"expect","T":"field","hasValue":"$word"})"},
  {"{target} has the? value {word}", R"({"type":"expect","T":"field","hasValue":"$word"})"},
  {"{target} is empty", R"({"type":"expect","T":"field","hasValue":""})"},
  {"the? text of {target} is|equals {\"word}", R"({"type":"expect","T":"any","text":"$word","exact":true})"},
  {"{target} does not show|contain|say {\"word}", R"({"type":"expect","T":"any","text":"$word","not":true})"},
  {"{target} shows|contains|says {\"word}", R"({"type":"expect","T":"any","text":"$word"})"},
  {"{target} is not visible|shown|displayed|present", R"({"type":"expect","T":"any","state":"hidden"})"},
  {"{target} is hidden|gone", R"({"type":"expect","T":"any","state":"hidden"})"},
  {"{target} is visible|shown|displayed|present", R"({"type":"expect","T":"any","state":"visible"})"},
  {"{target} is not checked|ticked", R"({"type":"expect","T":"toggle","state":"unchecked"})"},
  {"{target} is unchecked|unticked|off", R"({"type":"expect","T":"toggle","state":"unchecked"})"},
  {"{target} is checked|ticked|on", R"({"type":"expect","T":"toggle","state":"checked"})"},
  {"{target} is {state}", R"({"type":"expect","T":"control","state":"$state"})"},
  {"{target} is not {state}", R"({"type":"expect","T":"control","state":"$state","not":true})"},
  {"{target} appears {number} time|times", R"({"type":"expect","T":"any","count":"$number"})"},
});

constexpr auto lookups = std::to_array<Rule>({
  {"the? text of|in {target}", R"({"type":"get_element_text","T":"any"})"},
  {"the? value of|in {target}", R"({"type":"get_element_text","T":"field"})"},
});
// clang-format on

}  // namespace

std::span<const Rule> step_rules() { return steps; }
std::span<const Rule> statement_rules() { return statements; }
std::span<const Rule> lookup_rules() { return lookups; }

bool is_key_name(std::string_view word) {
  constexpr std::string_view names =
      " enter return tab escape esc backspace delete space home end up down left right pageup pagedown arrowup "
      "arrowdown arrowleft arrowright"
      " f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 ";
  return text::contains(word, "+") || text::contains(names, " " + text::join(text::words(word), "") + " ");
}

}  // namespace tiller::language
