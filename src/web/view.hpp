// The current tab, and the way to the in-page runtimes of its frames. The parts of a web surface share one.
#pragma once

#include "web/port.hpp"
#include "web/refs.hpp"

namespace tiller::web {

/// A call to a runtime that is under way.
struct Question {
  DocumentPtr document;
  Future<std::string> reply;
};

struct Answer {
  DocumentPtr document;
  Json value;
};

class View {
 public:
  View(std::unique_ptr<Port> port, Ref first_ref);

  [[nodiscard]] Port& port() const { return *port_; }
  [[nodiscard]] Scene& scene() const { return port_->scene(); }
  [[nodiscard]] const TabPtr& tab() const { return tab_; }
  [[nodiscard]] Ref next_ref() const { return refs_.next(); }
  void show(TabPtr tab) { tab_ = std::move(tab); }

  /// `deadline`, ended also by a dialog, a crash or the closing of the current tab.
  [[nodiscard]] Deadline guarded(const Deadline& deadline) const { return deadline.cancelled_by(tab_->interruption); }

  /// Waits out a navigation that is under way.
  Task<DocumentPtr> main_document(const Deadline& deadline);
  /// Throws unless the element is in the current tab.
  [[nodiscard]] Place place_of(Ref ref) const;

  [[nodiscard]] Question post(const DocumentPtr& document, std::string_view method, const Json& arguments) const;
  /// Throws an Obstacle for the runtime's own failures; one that is `stale` and passing when the document has gone.
  Task<Json> answer(Question question, const Deadline& deadline);
  Task<Json> ask(const DocumentPtr& document, std::string_view method, const Json& arguments,
                 const Deadline& deadline) {
    return answer(post(document, method, arguments), deadline);
  }
  /// Asks the main frame and its frames. A child that goes or does not answer is left out.
  Task<std::vector<Answer>> ask_all(std::string_view method, Json arguments, const Deadline& deadline);
  /// Asks the frames that have a runtime, and awaits nothing.
  void tell_others(const DocumentPtr& skipped, std::string_view method) const;
  /// The answers to questions put to several frames, on the terms of ask_all().
  Task<std::vector<Answer>> gather(std::vector<Question> questions, Millis child_patience, const Deadline& deadline);

  /// The element that holds a child frame.
  Task<Place> owner_of(FramePtr frame, const Deadline& deadline);

  static Node decode_node(const Document& document, Json& wire);
  static Nodes decode_nodes(const Document& document, Json& wire);

  /// Waits for the browser's reply to input. A dialog that the input opens, or its closing the tab, ends the wait.
  Task<> deliver(Future<> input, const Deadline& deadline) const;

  Millis navigation_limit{30'000};

 private:
  Json unpack(const DocumentPtr& document, const std::string& text);

  std::unique_ptr<Port> port_;
  Refs refs_;
  TabPtr tab_;
};

/// The arguments that name an element to the runtime.
Json target_arguments(const Place& place, bool just_found = true);
/// One named argument. Saves a braced list inside co_await.
Json argument(const char* name, Json value);
FramePtr frame_of(const DocumentPtr& document);

/// The page is busy or stuck.
Error unresponsive_page();

}  // namespace tiller::web
