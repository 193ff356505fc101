// tiller as a library: a small, blocking way to drive a browser. docs/library.md has an example.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#define TILLER_API __attribute__((visibility("default")))

namespace tiller {

/// A step failed. what() reads "code: message".
class TILLER_API Failure : public std::runtime_error {
 public:
  Failure(std::string code, const std::string& message)
      : std::runtime_error(code + ": " + message), code_(std::move(code)) {}
  /// One of the codes in docs/operations.md, such as "not_found".
  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  std::string code_;
};

/// One browser session, which starts on first use and ends with this object. Use it from one thread at a time.
/// Every member throws Failure.
class TILLER_API Browser {
 public:
  /// `settings` are by key, such as {"base.url", "localhost:3000"}. They win over variables and tiller.properties.
  explicit Browser(const std::map<std::string, std::string>& settings = {});
  ~Browser();
  Browser(Browser&&) noexcept;
  Browser& operator=(Browser&&) noexcept;

  void navigate(const std::string& url);
  /// Runs one operation or an array of them, given as JSON. Returns their results as a JSON array.
  std::string act(const std::string& operations);
  std::string snapshot(const std::string& query = {});
  /// The bytes of a PNG file.
  std::string screenshot(bool full_page = false);

  /// Meets a goal in plain language, and returns what changed on the page.
  std::string perform(const std::string& goal);
  bool check(const std::string& statement);
  /// Text as it is, other values as JSON, and nothing when the page lacks the data.
  std::optional<std::string> get(const std::string& data);
  /// Writes what the model has worked out, so that later runs need no model for it.
  void save_cache();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tiller
