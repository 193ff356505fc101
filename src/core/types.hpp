// What commands ask of a page or a context, and what they get back.
#pragma once

#include <functional>
#include <limits>
#include <map>

#include "core/debugging.hpp"
#include "core/evidence.hpp"
#include "core/locator.hpp"
#include "io/http_client.hpp"
#include "io/json.hpp"
#include "io/observers.hpp"
#include "settings/access_policy.hpp"

namespace tiller::core {

enum class Platform : std::uint8_t { chromium, firefox, android, ios };
constexpr auto names_of(Platform /*any*/) {
  return std::to_array<std::string_view>({"Chromium", "Firefox", "Android", "iOS"});
}
constexpr bool is_app(Platform platform) { return platform == Platform::android || platform == Platform::ios; }

struct Cookie {
  std::string name;
  std::string value;
  std::string url;  ///< In place of `domain` and `path`, for one that is to be set.
  std::string domain;
  std::string path;
  double expires = -1;  ///< Seconds since 1970; -1 for the session.
  bool is_http_only = false;
  bool is_secure = false;
  std::string same_site;      ///< Strict, Lax, None, or "" for the browser's default.
  std::string partition;      ///< The top-level site of a partitioned cookie, else "".
  bool is_cross_site = true;  ///< A partitioned cookie is for frames inside another site's.
};

struct OriginStorage {
  std::string origin;
  Json content;  ///< Its localStorage, sessionStorage and indexedDB, as a storage-state file has them.
};

struct PausedRequest {
  std::string method;
  std::string url;
  io::Headers headers;
  std::string body;
  int tab = 0;
  bool is_navigation = false;
  std::string type;         ///< As a NetworkEntry has it.
  bool lacks_body = false;  ///< It has one, which the browser does not give.
  std::string id;           ///< Its NetworkEntry's, which the steps of a redirect share.
};

/// As the Fetch standard has it. Browsers do not tell it, so it is known only where a page's script does.
enum class CredentialsMode : std::uint8_t { unknown, omit, same_origin, include };

/// What decides which cookies a page's request has, and how far it goes.
struct Requester {
  CredentialsMode credentials = CredentialsMode::unknown;
  std::string origin;              ///< Of the script that made it.
  std::vector<std::string> pages;  ///< The addresses of its frame and those above it, but for blank ones.
  bool navigates_tab = false;
  bool follows_redirects = true;
  bool operator==(const Requester&) const = default;
};

struct RouteAnswer {
  /// `deny` is the access policy's own way to abort.
  enum class Kind : std::uint8_t { fulfill, abort, deny, resume };
  Kind kind = Kind::fulfill;
  int status = 200;
  io::Headers headers;
  std::string body;
  // For a request that is resumed, what replaces its own.
  std::optional<std::string> url;
  std::optional<std::string> method;
  std::optional<std::string> request_body;
  std::optional<io::Headers> request_headers;

  /// Throws `invalid` for what the browser would refuse, leaving the request to wait for ever.
  void require_valid() const {
    if (status < 200 || status > 599) throw Error(Code::invalid, "a status is from 200 to 599");
    for (const auto& [name, value] : request_headers.value_or(headers)) io::require_valid_header(name, value);
  }
};

struct Route {
  using Respond = std::function<void(RouteAnswer)>;

  std::string pattern;  ///< With * for any run of characters.
  std::string method;
  int tab = 0;  ///< 0 for every tab.
  RouteAnswer answer;
  /// Decides in place of `answer`. It must call back once, on the loop, and may take its time.
  std::function<void(const PausedRequest&, Respond)> handler;
  bool is_from_file = false;    ///< Then it is a mock, though it has a handler.
  bool is_last_resort = false;  ///< Every other route wins over it.
};

}  // namespace tiller::core

namespace tiller {

/// Later changes are measured from the last reading that was `seen` whole. An `unseen` one is the driver's own,
/// and so are two that list other nodes: the texts that are `struck` through, and the `looks` of what is in view.
enum class Reading : std::uint8_t { seen, searched, unseen, struck, looks };

struct ReadRequest {
  Ref under = 0;
  Reading reading = Reading::seen;
  bool from_viewport = false;  ///< The snapshot's `start` is what is in view, rather than the address's fragment.
  bool with_links = false;     ///< A link's value is its address.
};

struct Point {
  double x = 0;
  double y = 0;
};

struct FindOptions {
  static constexpr std::size_t all = std::numeric_limits<int>::max();

  bool includes_hidden = false;
  std::size_t most = 8;       ///< How many to list. With `all` they are in the page's order across frames too.
  bool with_texts = false;    ///< Each one's `context` is its own text.
  bool is_for_check = false;  ///< What is transparent does not count, and what is behind a modal does.
  bool may_scroll = false;    ///< In an app, which lists little that is off the screen.
};

/// The texts that can narrow a recorded locator to an element: the names in its row, or else of its sections.
struct Scopes {
  std::vector<std::string> texts;
  bool is_in_row = false;
};

struct Match {
  Node node;
  std::string context;  ///< The text of its row or card, when that is what tells it from the others.
};

struct Matches {
  std::vector<Match> first;  ///< The first few, in the page's order.
  std::size_t count = 0;
  std::size_t hidden = 0;    ///< Elements that would match if they were visible.
  std::string doubt;         ///< Why having no match does not show that the element is absent, if it does not.
  bool lacks_frame = false;  ///< A frame that shows could not be searched.
  bool is_settled = false;   ///< Nothing that is known to be under way could make several matches fewer.
};

struct Handle {
  Ref ref = 0;
  bool just_found = false;  ///< By a locator, so it cannot have changed since the caller saw it.
};

/// Visible text as the page wrote it and, where a style changes its letter case, as it is drawn.
struct ShownText {
  std::string written;
  std::string drawn;
  std::string in_fields;     ///< What has been typed into its editable fields, which is no part of the other two.
  bool lacks_frame = false;  ///< A frame that shows in it was not read.

  [[nodiscard]] const std::string& as_drawn() const { return drawn.empty() ? written : drawn; }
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
  std::vector<std::string> options;  ///< Of a dropdown, as far as it has drawn them.
};

enum class Gesture : std::uint8_t { click, double_click, right_click, hover };

struct Pointing {
  Gesture gesture = Gesture::click;
  std::optional<Point> at;  ///< From the target's top left corner.
  std::vector<std::string> modifiers;
};

/// The mouse, with no checks.
struct Mousing {
  core::Motion motion = core::Motion::move;
  std::optional<Handle> target;
  std::optional<Point> at;  ///< From the target's top left corner, or else the viewport's.
  Point turn;
  core::Button button = core::Button::left;
  int clicks = 1;
  int steps = 1;
  std::vector<std::string> modifiers;
};

/// It ends at `destination`, else at `to`, else at the last of `through`.
struct Dragging {
  Handle source;
  std::optional<Point> from;  ///< From the source's top left corner.
  std::optional<Handle> destination;
  std::optional<Point> to;     ///< From the destination's top left corner, or else the viewport's.
  std::vector<Point> through;  ///< Offsets from where it starts.
  std::vector<std::string> modifiers;
};

/// What came of an action.
struct Acted {
  Evidence evidence;
  Nodes targets;
  std::optional<std::string> value;  ///< What a field holds now. Nothing when it is gone, or cannot be read.
  bool is_secret = false;
  bool was_dropped = false;  ///< Files went to a drop zone, rather than to an input.
};

struct Arrival {
  Evidence evidence;
  bool is_download = false;  ///< The address was a file's, and the page is as it was.
};

struct ScrollPosition {
  double at = 0;
  double end = 0;
};

struct Scrolling {
  Evidence evidence;
  std::optional<ScrollPosition> position;  ///< Nothing where there is none to read.
};

/// What a picture was asked to show, and does not.
struct Omissions {
  bool is_cut = false;          ///< At the largest size.
  bool scrolls_inside = false;  ///< Some of it is scrolled out of a box of its own.
  std::size_t unloaded_images = 0;
};

struct CaptureRequest {
  Ref ref = 0;
  bool full_page = false;
  bool with_refs = false;
  bool as_jpeg = false;
  std::vector<std::string> covered;  ///< Texts that must not show.
};

struct Capture {
  struct Mark {
    Ref ref = 0;  ///< 0 for a field that shows a secret.
    Rect box;     ///< In CSS pixels from the corner of `area`.
  };
  std::vector<std::string> tiles;  ///< Base64 images, top to bottom.
  Rect area;                       ///< In the page's coordinates.
  Omissions omissions;
  std::vector<Mark> marks;
};

struct TabInfo {
  int number = 0;
  std::string url;
  std::string title;
  bool is_users = false;  ///< In an attached browser, one that has not been taken.
};

/// A context's logs of requests and of console messages each keep this many.
constexpr std::size_t most_logged = 500;

struct SocketMessage {
  bool was_sent = false;
  std::string text;
};

/// The content of a response.
struct Body {
  std::string bytes;
  bool is_text = true;
};

/// How a response came. Only Chromium tells.
struct Transport {
  std::string protocol;  ///< Such as "h2".
  std::string address;
  int port = 0;
  bool is_from_service_worker = false;
  Json certificate;  ///< Its issuer, subjectName, validFrom and validTo, and the protocol. Null without TLS.
};

struct NetworkEntry {
  std::string method;
  std::string url;
  std::string type;
  int status = 0;
  std::string failure;
  bool was_blocked = false;  ///< By the access policy.
  std::string request_body;
  std::string response_body;
  Clock::time_point started = Clock::now();
  Clock::duration took{};
  io::Headers request_headers;  ///< With their credentials, as are the response's.
  io::Headers response_headers;
  Stack stack;                          ///< Of the script that made it.
  std::vector<SocketMessage> messages;  ///< The latest of a WebSocket's.
  std::size_t message_count = 0;
  std::string id;
  int tab = 0;
  bool is_for_tab = false;  ///< Its frame is the tab's main one.
  bool has_ended = false;
  bool follows_redirect = false;
  bool lacks_request_body = false;  ///< It has one that was too long to be told, or was a file.
  bool has_lost_body = false;       ///< It was asked for, and the browser no longer had it.
  std::optional<Transport> transport;
  std::string status_text;  ///< As the server sent it. HTTP/2 has none.

  [[nodiscard]] bool is_call() const { return type == "XHR" || type == "Fetch"; }
  [[nodiscard]] bool is_redirect() const { return failure == "redirected"; }
  [[nodiscard]] bool has_failed() const { return status >= 400 || (!failure.empty() && !is_redirect()); }
};

enum class RequestStage : std::uint8_t { started, answered, ended };

/// What a program may follow beside a context's events.
struct Feeds {
  io::Observers<RequestStage, NetworkEntry> requests;
  io::Observers<LoggedMessage> console;
  io::Observers<event::FunctionCalled> calls;
};

/// One frame's document, as it stood.
struct DocumentCopy {
  /// Each part begins with its kind: `<` a tag, `@` an attribute's name, a space and its value, `"` text, `>` an end
  /// tag, `*` for the element that is acted on, and `#` a key of `frames`.
  static constexpr char part_end = '\x1f';
  struct Asset {
    std::string url;
    bool is_style_sheet = false;
  };

  std::string frame;
  std::string url;
  std::string doctype;
  int width = 0;
  int height = 0;
  std::string parts;
  std::map<std::string, std::string> frames;
  std::vector<Asset> assets;
};

struct Position {
  double latitude = 0;
  double longitude = 0;
  double accuracy = 1;
};

struct Viewport {
  int width = 1280;
  int height = 720;
  double scale = 1;
  bool is_mobile = false;
  bool has_touch = false;

  bool operator==(const Viewport&) const = default;
};

struct Device {
  std::string name;
  Viewport viewport;
  std::string user_agent;  ///< "" for the browser's own.
};

struct Throttling {
  std::string name;
  double latency_ms = 0;
  double bytes_down = -1;  ///< In a second; -1 for no limit.
  double bytes_up = -1;
};

/// The world around the pages. What is not set stays as it is.
struct Emulation {
  std::optional<std::string> locale;
  std::optional<std::string> timezone;
  std::optional<Position> position;
  std::optional<core::ColorScheme> color_scheme;
  std::optional<bool> is_offline;
  std::optional<Device> device;
  std::optional<std::string> media;
  std::optional<std::string> reduced_motion;
  std::optional<Throttling> network;
  std::optional<double> cpu_slowdown;
  int tab = 0;  ///< 0 for all. One tab can have only its own colour scheme, medium and motion.
};

struct Credentials {
  std::string origin;  ///< "" for the proxy.
  std::string username;
  std::string password;
};

/// Headers that go to some hosts alone.
struct HostHeaders {
  AllowedHosts hosts;
  io::Headers headers;
};

/// How a driver wants its context.
struct ContextOptions {
  std::string platform;  ///< chrome, firefox, android or ios; "" leaves it to the settings.
  std::string server_url;
  Json server_capabilities = Json::object();  ///< For a Grid or an Appium server, as the caller wrote them.
  bool headless = true;
  fs::path profile;
  Viewport viewport;
  std::string user_agent;
  io::Headers headers;
  std::vector<HostHeaders> host_headers;
  std::vector<core::Cookie> cookies;
  std::vector<std::string> permissions;
  bool accepts_insecure_certificates = false;
  std::string proxy;
  std::string proxy_bypass;
  std::optional<Credentials> proxy_credentials;
  bool follows_new_tabs = true;  ///< An action waits for the popups that it opens, which a driver makes current.
  Ref first_ref = 1;             ///< A driver's second context goes on from its first, so that old refs stay stale.
  fs::path downloads;
  AllowedHosts allowed_hosts;
  FileAccess files;
  Emulation emulation;
  bool attaches = false;         ///< Works in a running browser's own profile.
  bool takes_open_page = false;  ///< There, it takes the first page in place of opening one.
  std::optional<bool> real_time;
  bool records_video = false;
  std::vector<std::string> blurred_texts;  ///< The secrets that a video must not show.
  /// If set, it is told of each thing that a person does in the pages. See src/page/export/recording.js.
  std::function<void(const Json&)> on_input;

  /// Where somebody may be watching, animations are not finished early unless that is asked for.
  [[nodiscard]] bool keeps_real_time() const { return real_time.value_or(attaches || records_video); }
};

}  // namespace tiller
