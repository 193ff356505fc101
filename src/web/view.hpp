// One tab, and the way to the in-page runtimes of its frames.
#pragma once

#include "core/progress.hpp"
#include "io/task_group.hpp"
#include "web/decoding.hpp"
#include "web/port.hpp"

namespace tiller::web {

using core::Progress;

/// What the pages of one context share.
struct ContextState {
  std::unique_ptr<Port> port;
  Refs refs;
  bool awaits_popups = true;
  bool finishes_animations = false;
  /// Undoes gestures that were cut short. The next action waits for it.
  io::TaskGroup tidying;
};

/// The runtime itself declined a call, and so did nothing.
class Refusal : public Obstacle {
 public:
  using Obstacle::Obstacle;
  std::optional<Point> retreat;  ///< Where the mouse should go, if it is keeping the obstacle there.
};

/// A call to a runtime that is under way.
struct PendingCall {
  DocumentPtr document;
  std::string_view method;
  Future<std::string> reply;
};

template <class T>
struct Answer {
  DocumentPtr document;
  T value;
};

class View {
 public:
  View(ContextState& state, TabPtr tab) : state_(&state), tab_(std::move(tab)) {}

  [[nodiscard]] ContextState& state() const { return *state_; }
  [[nodiscard]] Port& port() const { return *state_->port; }
  [[nodiscard]] Scene& scene() const { return port().scene(); }
  [[nodiscard]] const TabPtr& tab() const { return tab_; }
  void publish(event::Any what) const { scene().publish(std::move(what), tab_->number); }

  /// `deadline`, ended also by a dialog, a crash or the closing of the tab.
  [[nodiscard]] Deadline guarded(const Deadline& deadline) const { return deadline.cancelled_by(tab_->interruption); }

  /// Waits out a navigation that is under way.
  Task<DocumentPtr> main_document(Deadline deadline) const;
  /// The main document, and then those of the frames that can be expected to answer.
  Task<std::vector<DocumentPtr>> documents(Deadline deadline) const;
  /// Throws unless the element is in this tab.
  [[nodiscard]] Place place_of(Ref ref) const;
  /// The target, or else the main document with the id 0.
  Task<Place> place_or_page(std::optional<Handle> target, Progress& progress) const;
  /// The element that holds a child frame.
  Task<Place> owner_of(FramePtr frame, Deadline deadline) const;

  template <class Method>
  [[nodiscard]] PendingCall post(const DocumentPtr& document, const Method& method) const {
    return post(document, Method::method, runtime::encode(method));
  }
  /// Throws a Refusal for the runtime's own failures, and a temporary `stale` Obstacle when the document has gone.
  template <class Result>
  Task<Result> answer(PendingCall call, Deadline deadline) const {
    Json json = co_await receive(call, deadline);
    co_return decoded<Result>(json, *call.document, call.method);
  }
  template <class Method>
  Task<typename Method::Result> ask(const DocumentPtr& document, const Method& method, Deadline deadline) const {
    // Behind a dialog it would fail now, and yet run once that is answered.
    return answer<typename Method::Result>(tab_->dialog ? unsent(document) : post(document, method),
                                           std::move(deadline));
  }
  template <class Method>
  Task<typename Method::Result> ask(const DocumentPtr& document, const Method& method, Progress& progress) const {
    return ask(document, method, progress.for_answer());
  }

  /// The answers to calls to several frames. A child frame that goes, or takes longer than `child_timeout`, is left
  /// out.
  template <class Result>
  Task<std::vector<Answer<Result>>> gather(std::vector<PendingCall> calls, Millis child_timeout,
                                           Deadline deadline) const {
    const std::string_view method = calls.empty() ? "" : calls.front().method;
    std::vector<Answer<Json>> answers = co_await receive_all(std::move(calls), child_timeout, deadline);
    co_return decoded_all<Result>(answers, method);
  }
  /// Asks all documents(), on the terms of gather(), and again if the page goes away under the question.
  template <class Method>
  Task<std::vector<Answer<typename Method::Result>>> ask_all(const Method& method, Deadline deadline) const {
    std::vector<Answer<Json>> answers = co_await ask_all(Method::method, runtime::encode(method), deadline);
    co_return decoded_all<typename Method::Result>(answers, Method::method);
  }
  /// Calls the frames that have a runtime, and awaits nothing.
  template <class Method>
  void tell_all(const Method& method, const DocumentPtr& skipped = nullptr) const {
    tell_all(Method::method, runtime::encode(method), skipped);
  }

  /// For a caller that has met `obstacle` while reading: throws it, unless it only says that the page went away, and
  /// there is time to read its successor.
  Task<> await_successor(Obstacle obstacle, Deadline deadline) const;

 private:
  static PendingCall unsent(const DocumentPtr& document);
  [[nodiscard]] PendingCall post(const DocumentPtr& document, std::string_view method, const Json& arguments) const;
  Task<Json> receive(PendingCall call, Deadline deadline) const;
  Task<std::vector<Answer<Json>>> receive_all(std::vector<PendingCall> calls, Millis child_timeout,
                                              Deadline deadline) const;
  Task<std::vector<Answer<Json>>> ask_all(std::string_view method, Json arguments, Deadline deadline) const;
  void tell_all(std::string_view method, const Json& arguments, const DocumentPtr& skipped) const;
  [[nodiscard]] Json unpack(const DocumentPtr& document, std::string_view method, const std::string& text) const;

  template <class Result>
  static Result decoded(Json& json, const Document& document, std::string_view method) {
    Result result{};
    runtime::decode(json, result, runtime::Decoding(document, method));
    return result;
  }
  template <class Result>
  static std::vector<Answer<Result>> decoded_all(std::vector<Answer<Json>>& answers, std::string_view method) {
    std::vector<Answer<Result>> results;
    for (auto& [document, json] : answers) results.push_back({document, decoded<Result>(json, *document, method)});
    return results;
  }

  ContextState* state_;
  TabPtr tab_;
};

/// How long a child frame may take to answer before it is left out.
constexpr Millis child_frame_timeout{1500};

FramePtr frame_of(const DocumentPtr& document);

/// The page is busy or stuck.
Error unresponsive_page();

/// Whether the error only says that an action took the page elsewhere, or opened a dialog over it.
inline bool has_led_away(const Error& error) { return error.code() == Code::stale || error.code() == Code::dialog; }

}  // namespace tiller::web
