#include "web/keyboard.hpp"

namespace tiller::web {
namespace {

using runtime::Standing;
using Stroke = std::vector<KeyEvent>;

constexpr Millis typing_timeout{20'000};
/// A page that takes the focus back this often in a row means to keep it.
constexpr int most_refusals = 3;

/// Each ends with no key down.
std::vector<Stroke> strokes_of(const std::vector<KeyEvent>& events) {
  std::vector<Stroke> strokes;
  int down = 0;
  for (const KeyEvent& event : events) {
    if (down == 0) strokes.emplace_back();
    strokes.back().push_back(event);
    down += event.kind == KeyEvent::Kind::down ? 1 : event.kind == KeyEvent::Kind::up ? -1 : 0;
  }
  return strokes;
}

bool is_insertion(const Stroke& stroke) { return stroke.front().kind == KeyEvent::Kind::insert; }

}  // namespace

Task<bool> send_unguarded(Action& action, DocumentPtr document, std::vector<KeyEvent> events, Millis delay) {
  const std::vector<Stroke> batches = delay > Millis(0) ? strokes_of(events) : std::vector<Stroke>{events};
  for (const Stroke& batch : batches) {
    if (&batch != batches.data()) {
      co_await action.pause(delay);
      if (document->is_gone() || action.view.tab()->dialog) co_return false;
    }
    co_await action.keys(frame_of(document), batch, typing_timeout);
  }
  co_return true;
}

/// Nothing when the keys led elsewhere, or opened a dialog.
Task<std::optional<runtime::KeysTaken>> Keyboard::ask_guard(bool has_more) {
  const runtime::CountKeys asking{has_more};
  try {
    co_return co_await action_.ask(document_, asking);
  } catch (const Error& error) {
    if (!has_led_away(error)) throw;
  }
  co_return std::nullopt;
}

Task<> Keyboard::send(std::vector<KeyEvent> events, bool is_paced) {
  const std::vector<Stroke> strokes = strokes_of(events);
  if (std::exchange(has_sent_, true) && standing_ == Standing::ready) {
    const auto taken = co_await ask_guard(true);
    standing_ = taken ? taken->standing : Standing::lost;
  }
  bool goes_singly = is_paced || delay_ > Millis(0);
  int refusals = 0;
  for (std::size_t next = 0; next < strokes.size() && standing_ == Standing::ready;) {
    // The guard counts keys, and so an insertion goes alone.
    const bool inserts = is_insertion(strokes[next]);
    Stroke batch;
    std::size_t end = next;
    do {
      batch.insert(batch.end(), strokes[end].begin(), strokes[end].end());
      ++end;
    } while (end < strokes.size() && !goes_singly && !inserts && !is_insertion(strokes[end]));
    co_await action_.keys(frame_of(document_), std::move(batch), typing_timeout);
    if (is_paced) co_await io::failure_of(action_.await_frames(document_, 2));
    if (delay_ > Millis(0) && end < strokes.size()) co_await action_.pause(delay_);

    const auto taken = co_await ask_guard(end < strokes.size());
    if (!taken) {
      if (end < strokes.size()) standing_ = Standing::lost;
      co_return;
    }
    // Keys that the guard did not see have gone somewhere, and are not sent again.
    const std::size_t passed = !taken->were_withheld ? end - next : inserts ? 0 : taken->passed;
    goes_singly |= taken->were_withheld;
    refusals = passed == 0 ? refusals + 1 : 0;
    next += passed;
    if (next < strokes.size()) standing_ = refusals == most_refusals ? Standing::lost : taken->standing;
  }
}

Task<> Keyboard::insert(std::string text) {
  std::vector<KeyEvent> events{{.kind = KeyEvent::Kind::insert, .text = std::move(text)}};
  co_await send(std::move(events));
  // For pages that listen to keyup.
  if (standing_ == Standing::ready && !document_->is_gone() && !action_.view.tab()->dialog)
    co_await action_.keys(frame_of(document_), chord_events("Shift"));
}

Task<> Keyboard::paste(std::string text) {
  co_await send(std::vector<KeyEvent>());
  if (standing_ != Standing::ready) co_return;
  const runtime::Paste pasting{text};
  const auto pasted = co_await action_.ask_as_input(document_, pasting);
  if (pasted && !pasted->is_taken) co_await insert(std::move(text));
}

}  // namespace tiller::web
