#include "wire/failures.hpp"

#include <map>

#include "io/text.hpp"
#include "wire/events.hpp"
#include "wire/findings.hpp"
#include "wire/lines.hpp"
#include "wire/targets.hpp"

namespace tiller::wire {
namespace {

using core::Delivery;
using core::FailureContext;

std::string_view verb_for(const core::Command& failed) {
  using namespace command;
  static const std::map<std::string_view, std::string_view> verbs{{ClickElement::type, "click"},
                                                                  {DoubleClick::type, "double-click"},
                                                                  {RightClick::type, "right-click"},
                                                                  {Hover::type, "hover over"},
                                                                  {SendKeys::type, "fill"},
                                                                  {SelectOption::type, "select in"},
                                                                  {SetChecked::type, "set"},
                                                                  {PressKey::type, "press a key on"},
                                                                  {DragAndDrop::type, "drag and drop"},
                                                                  {UploadFile::type, "upload to"},
                                                                  {Scroll::type, "scroll"},
                                                                  {Paste::type, "paste into"},
                                                                  {SelectText::type, "select text in"},
                                                                  {FindElement::type, "find"},
                                                                  {GetElementText::type, "read"},
                                                                  {Expect::type, "check"},
                                                                  {WaitFor::type, "check"},
                                                                  {Evaluate::type, "run a script on"},
                                                                  {TakeScreenshot::type, "take a picture of"}};
  const auto found = verbs.find(failed.type());
  return found == verbs.end() ? "use" : found->second;
}

/// One indented line for each.
std::string list_matches(const std::vector<Match>& matches, std::size_t count) {
  std::string text;
  for (const auto& [node, context] : matches)
    text += fmt::format("\n {}{}", describe(node), context.empty() ? "" : " in " + quote(context));
  return count > matches.size() ? fmt::format("{}\n … and {} more", text, count - matches.size()) : text;
}

std::string describe_obstacle(const Obstacle& obstacle) {
  std::string text = obstacle.what();
  if (obstacle.subject) text += " " + describe(*obstacle.subject);
  text::Strings related;
  for (const Node& node : obstacle.related) related.push_back(describe(node));
  if (related.empty()) return text;
  return fmt::format("{}{} {}", text, obstacle.code() == Code::not_found ? "; it has" : ":", text::join(related, ", "));
}

std::string describe_cause(const core::Command& failed, const FailureContext& failure, const Secrets& secrets) {
  if (failure.unmet) return describe_unmet(*failure.unmet, secrets);
  std::string text = describe_obstacle(*failure.obstacle);
  if (failure.value)
    text += (failed.is<command::SendKeys, command::TypeText, command::TypeKeys>() ? "; its value is now " : ": ") +
            quote(secrets.redact(*failure.value));
  if (failure.ambiguous.count > 0)
    text += "; say which by its row or section, its position (nth, or \"the second …\") or its ref:" +
            list_matches(failure.ambiguous.first, failure.ambiguous.count);
  if (!failure.nearest.empty()) text += "; the nearest are:" + list_matches(failure.nearest, 0);
  if (!failure.target) return text;
  return fmt::format("cannot {} {}: {}", verb_for(failed),
                     failure.located ? identify(*failure.located) : describe(*failure.target), text);
}

}  // namespace

std::string describe_failure(const core::Command& command, const core::Result& result, const Secrets& secrets) {
  const Error& error = *result.error;
  std::string text = result.failure.obstacle ? describe_cause(command, result.failure, secrets) : error.what();
  for (const auto& correction : result.corrections) text += "; " + describe(core::Event{correction});
  const std::string waits = describe_waits(result.waits, Millis(100));
  if (error.code() == Code::timeout && !waits.empty()) text += "\nwaited " + waits;
  // A script that threw has plainly run.
  if (result.delivery == Delivery::no || error.code() == Code::script) return text;
  const bool is_request = command.is<command::HttpRequest, command::Reload, command::GoBack, command::GoForward>();
  const char* sent = is_request ? "request" : command.is<command::Evaluate>() ? "script" : "input";
  const bool is_sure = result.delivery == Delivery::yes && !is_request;
  return text + fmt::format("\nthe {} {} the {}: look before you repeat it", sent,
                            is_sure ? "reached" : "may have reached", is_request ? "server" : "page");
}

std::string describe_waits(const std::vector<core::Wait>& waits, Millis least) {
  constexpr std::array<std::string_view, 5> awaited{"the target", "the page to take the input", "a navigation",
                                                    "the page to settle", "the script"};
  text::Strings parts;
  for (const core::Wait& wait : waits) {
    const double seconds = std::chrono::duration<double>(wait.spent).count();
    if (wait.spent >= least)
      parts.push_back(fmt::format("{:.{}f} s for {}", seconds, seconds < 0.1 ? 3 : 1,
                                  awaited.at(static_cast<std::size_t>(wait.what))));
  }
  return text::join(parts, ", ");
}

}  // namespace tiller::wire
