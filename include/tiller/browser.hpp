// A browser, and its isolated contexts.
#pragma once

#include <tiller/page.hpp>

namespace tiller {

struct Cookie {
  std::string name;
  std::string value;
  std::string url = {};  ///< In place of `domain` and `path`, for add_cookies().
  std::string domain = {};
  std::string path = {};
  std::optional<std::chrono::system_clock::time_point> expires = std::nullopt;
  bool http_only = false;
  bool secure = false;
  std::string same_site = {};  ///< Strict, Lax or None.
};

/// What is left empty is as the Browser's settings have it.
struct ContextSettings {
  std::string base_url = {};
  std::optional<std::chrono::milliseconds> timeout = std::nullopt;  ///< For a call that gives none.
  /// Anything else that start_driver takes, such as Value::Object{{"device", "Pixel 7"}}. One that tiller does not
  /// support throws "unsupported".
  Value::Object capabilities = {};
};

/// A handle to pages that share cookies, storage and routes. It lasts until close(), or until its Browser ends. Its
/// calls run one at a time, whichever threads make them.
class TILLER_API Context {
 public:
  [[nodiscard]] Page new_page() const;
  /// Oldest first, popups too.
  [[nodiscard]] std::vector<Page> pages() const;

  /// As Page::route(), for every page.
  void route(const std::string& pattern, RouteHandler handler) const;
  void unroute(const std::string& pattern) const;

  [[nodiscard]] std::vector<Cookie> cookies() const;
  void add_cookies(const std::vector<Cookie>& cookies) const;
  /// Cookies and local storage, as a Playwright storage-state file.
  void save_state(const std::filesystem::path& file) const;
  void load_state(const std::filesystem::path& file) const;

  /// Writes what the model has worked out, so that later runs need no model for it.
  void save_cache() const;
  /// Calls that are under way in other threads throw "stale". Closing twice does nothing.
  void close() const;

 private:
  friend struct detail::Access;
  explicit Context(std::shared_ptr<const detail::Target> target) : target_(std::move(target)) {}

  std::shared_ptr<const detail::Target> target_;
};

/// One browser, which starts on first use and ends with this object. It has a thread of its own, so pages keep loading
/// and routes keep answering between calls. Any thread may call it. Every member throws Failure.
class TILLER_API Browser {
 public:
  /// A key and a value.
  struct Setting {
    template <
        class Key, class Text,
        std::enable_if_t<std::is_convertible_v<Key, std::string> && std::is_convertible_v<Text, std::string>, int> = 0>
    Setting(Key&& name, Text&& text) : key(std::forward<Key>(name)), value(std::forward<Text>(text)) {}
    std::string key;
    std::string value;
  };

  /// `settings` are by key, such as {"base.url", "localhost:3000"}. They win over variables and tiller.properties.
  explicit Browser(const std::map<std::string, std::string>& settings = {});
  Browser(std::initializer_list<Setting> settings);
  ~Browser();
  Browser(Browser&&) noexcept;
  Browser& operator=(Browser&&) noexcept;

  Context new_context(const ContextSettings& settings = {});
  /// A page in a new context of its own.
  Page new_page(const ContextSettings& settings = {});

  // The rest drive one more context, as an agent does: through its current tab, which follows popups.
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
