// What operations ask of a surface, and what they get back.
#pragma once

#include "io/http_client.hpp"
#include "io/json.hpp"
#include "settings/reach.hpp"
#include "surface/node.hpp"

namespace tiller {

struct Point {
  double x = 0;
  double y = 0;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

struct Locator {
  std::string by;
  std::string value;
  std::string within;
  std::string role;  ///< For `by: role`, the two parts of `value`.
  std::optional<std::string> name;
  bool includes_hidden = false;
};

struct Match {
  Node node;
  std::string context;  ///< The text of its row or card, when that is what tells it from the others.
};

struct Matches {
  std::vector<Match> first;  ///< The first few, in the page's order.
  std::size_t count = 0;
  std::size_t hidden = 0;  ///< Elements that would match if they were visible.
};

struct Handle {
  Ref ref = 0;
  bool just_found = false;  ///< By a locator, so it cannot have changed since the caller saw it.
};

/// Visible text as the page wrote it and, where a style changes its letter case, as it is drawn.
struct ShownText {
  std::string written;
  std::string drawn;
};

struct ElementState {
  Node node;
  ShownText text;
  std::optional<std::string> value;
  bool is_secret = false;
  bool is_visible = true;
  bool is_enabled = true;
  bool is_read_only = false;
  bool is_focused = false;
  std::optional<bool> is_checked;
  bool is_mixed = false;
};

enum class Gesture : std::uint8_t { click, double_click, right_click, hover };

/// A field after typing or choosing.
struct Entered {
  Node node;
  std::optional<std::string> value;  ///< Nothing when the field is gone, or passed the text on to others.
  bool is_secret = false;
  std::string loss;  ///< Why the value is not what was asked for, if it is not.
};

struct ScrollPosition {
  double at = 0;
  double end = 0;
};

struct CaptureRequest {
  Ref ref = 0;
  bool full_page = false;
  bool with_refs = false;
  bool as_jpeg = false;
};

struct Capture {
  struct Mark {
    Ref ref = 0;  ///< 0 for a field that shows a secret.
    Rect box;     ///< In CSS pixels from the corner of `area`.
  };
  std::vector<std::string> tiles;  ///< Base64 images, top to bottom.
  Rect area;                       ///< In the page's coordinates.
  bool is_cut = false;
  std::vector<Mark> marks;
};

struct TabInfo {
  int number = 0;
  std::string url;
  std::string title;
  bool is_current = false;
};

struct ConsoleEntry {
  std::string level;
  std::string text;
};

struct NetworkEntry {
  std::string method;
  std::string url;
  std::string type;
  int status = 0;
  std::string failure;
  std::string request_body;
  std::string response_body;
};

struct Route {
  std::string pattern;  ///< With * for any run of characters.
  std::string method;
  int status = 200;
  io::Headers headers;
  std::string body;
  bool aborts = false;
};

struct Credentials {
  std::string origin;  ///< "" for the proxy.
  std::string username;
  std::string password;
};

struct Viewport {
  int width = 1280;
  int height = 720;
  double scale = 1;
  bool is_mobile = false;
  bool has_touch = false;
};

/// How a driver wants its surface.
struct SurfaceOptions {
  std::string platform;  ///< chrome, firefox, android or ios; "" leaves it to the settings.
  std::string server_url;
  Json server_capabilities = Json::object();  ///< For a Grid or an Appium server, as the caller wrote them.
  bool headless = true;
  fs::path profile;
  Viewport viewport;
  std::string user_agent;
  io::Headers headers;
  Json cookies = Json::array();
  std::vector<std::string> permissions;
  std::string proxy;
  std::string proxy_bypass;
  std::optional<Credentials> proxy_credentials;
  bool follows_new_tabs = true;
  Ref first_ref = 1;  ///< A driver's second surface goes on from its first, so that old refs stay stale.
  fs::path downloads;
  AllowedHosts allowed_hosts;
  FileAccess files;
};

}  // namespace tiller
