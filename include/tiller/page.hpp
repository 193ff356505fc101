// One tab, and what comes of acting on it.
#pragma once

#include <tiller/input.hpp>
#include <tiller/route.hpp>

namespace tiller {

class Context;

struct Dialog {
  std::string type;  ///< alert, confirm, prompt or beforeunload.
  std::string message;
  std::string default_text;
};

struct DialogAnswer {
  bool accepts = true;
  std::optional<std::string> text = std::nullopt;

  static DialogAnswer accept(std::optional<std::string> prompt_text = std::nullopt) {
    return {true, std::move(prompt_text)};
  }
  static DialogAnswer dismiss() { return {false}; }
};

/// It runs as a RouteHandler does. One that throws dismisses the dialog.
using DialogHandler = std::function<DialogAnswer(const Dialog&)>;

struct Download {
  std::string name;  ///< The one that the page or the server suggested.
  std::filesystem::path path;
  std::uintmax_t bytes = 0;
};

/// A handle to a tab; copies stand for the same one. Once it has closed, calls throw "stale".
class TILLER_API Page : public Scope {
 public:
  // NOLINTBEGIN(modernize-use-nodiscard): an action's result may be ignored
  /// An address without a scheme works, and "/login" is relative to the base URL.
  ActionResult navigate(const std::string& url, const CallOptions& options = {}) const;
  ActionResult reload(const CallOptions& options = {}) const;
  ActionResult go_back(const CallOptions& options = {}) const;
  ActionResult go_forward(const CallOptions& options = {}) const;
  ActionResult set_viewport(int width, int height, const CallOptions& options = {}) const;
  /// These go to whatever has the focus.
  ActionResult press(const std::string& key, const CallOptions& options = {}) const;
  ActionResult type(const std::string& text, const CallOptions& options = {}) const;
  /// For the confirm or prompt that is open.
  ActionResult answer_dialog(const DialogAnswer& answer, const CallOptions& options = {}) const;

  /// Replaces the document, and waits for it to load.
  ActionResult set_content(const std::string& html, const CallOptions& options = {}) const;

  /// Meets a goal in plain language: literal steps need no model.
  ActionResult perform(const std::string& goal, const CallOptions& options = {}) const;
  // NOLINTEND(modernize-use-nodiscard)
  [[nodiscard]] bool check(const std::string& statement, const CallOptions& options = {}) const;
  /// Null when the page lacks the data.
  [[nodiscard]] Value get(const std::string& data, const CallOptions& options = {}) const;

  [[nodiscard]] Keyboard keyboard() const;
  [[nodiscard]] Mouse mouse() const;
  /// Runs before the own scripts of each later document of this tab.
  void add_init_script(const std::string& script) const;
  /// Gives its documents a function that returns a promise. `function` gets the list of arguments, and runs as a
  /// RouteHandler does.
  void expose_function(const std::string& name, std::function<Value(const Value&)> function) const;
  /// Runs `action`, and waits for the first request from then on whose address fits the pattern, as route() has them.
  // NOLINTBEGIN(modernize-use-nodiscard): waiting may be all that is wanted
  Request expect_request(const std::string& pattern, const std::function<void()>& action,
                         const CallOptions& options = {}) const;
  /// As above, and for the whole of its response.
  Response expect_response(const std::string& pattern, const std::function<void()>& action,
                           const CallOptions& options = {}) const;
  // NOLINTEND(modernize-use-nodiscard)

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string title(const CallOptions& options = {}) const;
  /// The page as text, or the lines that have `query`.
  [[nodiscard]] std::string snapshot(const std::string& query = {}, const CallOptions& options = {}) const;
  /// An element by the ref that a snapshot or an ActionResult gave, such as "e12".
  [[nodiscard]] Locator get_by_ref(const std::string& ref) const;
  /// The bytes of a PNG file.
  [[nodiscard]] std::string screenshot(bool full_page = false, const CallOptions& options = {}) const;
  /// Writes failure.txt (the reason, console, requests and snapshot) and failure.jpg into the folder.
  void save_evidence(const std::filesystem::path& folder, const std::string& test, const std::string& reason) const;

  /// Runs an expression, or statements with `return`, and awaits its result.
  template <class T = Value>
  T evaluate(const std::string& script) const {
    return run_script(script, {}, {}).as<T>();
  }
  /// If the script is a function, it is called with `argument`.
  template <class T = Value>
  T evaluate(const std::string& script, const Value& argument, const CallOptions& options = {}) const {
    return run_script(script, argument, options).as<T>();
  }
  /// Any operation of docs/operations.md by its name and fields, such as "get_console", "audit" or "emulate". Gives its
  /// value.
  Value run(const std::string& operation, const Value::Object& fields = {},
            const CallOptions& options = {}) const;  // NOLINT(modernize-use-nodiscard)
  /// A command of the Chrome DevTools Protocol, on this tab's session.
  Value cdp(const std::string& method, const Value& params = {},
            const CallOptions& options = {}) const;  // NOLINT(modernize-use-nodiscard)

  /// For this tab's requests whose address fits the pattern, where * is any run of characters. A later route wins.
  void route(const std::string& pattern, RouteHandler handler) const;
  void unroute(const std::string& pattern) const;
  /// Answers each confirm and prompt from now on, and hears of each alert. Without one, they stay open.
  void on_dialog(DialogHandler handler) const;
  /// The oldest popup of this page, or download of its context, that this has not returned yet. So it may be called
  /// after the action.
  [[nodiscard]] Page wait_for_popup(const CallOptions& options = {}) const;
  [[nodiscard]] Download wait_for_download(const CallOptions& options = {}) const;

  [[nodiscard]] Context context() const;
  [[nodiscard]] bool is_closed() const;
  /// A page from Browser::new_page() takes its context with it.
  void close() const;

 private:
  friend struct detail::Access;
  using Scope::Scope;
  [[nodiscard]] Value run_script(const std::string& script, const Value& argument, const CallOptions& options) const;
};

/// One line of a snapshot.
struct Element {
  std::string role;  ///< "text" for plain text.
  std::string name;
  std::optional<std::string> value;
  std::string states;  ///< Words such as "checked", separated by spaces.
  std::string ref;     ///< "" for what cannot be acted on.
};

struct FailedRequest {
  std::string method;
  std::string url;
  int status = 0;  ///< 0 when there was no response.
};

/// What an action did, and what changed because of it.
struct ActionResult {
  std::string summary;  ///< `clicked button "Save" [e4]`
  std::string changes;  ///< All that follows, as an agent would be told it.
  std::string url;
  bool is_new_page = false;    ///< Then `added` is the whole page.
  std::vector<Element> added;  ///< An element that changed is in both, as it is and as it was.
  std::vector<Element> removed;
  std::optional<Dialog> open_dialog;
  std::vector<Page> popups;
  // Of these, the first five of a kind.
  std::vector<Download> downloads;
  std::vector<std::string> console_errors;
  std::vector<FailedRequest> failed_requests;
  std::vector<std::string> pending;  ///< Work that had not ended when the action returned.
};

}  // namespace tiller
