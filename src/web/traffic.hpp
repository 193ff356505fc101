// A context's recent requests and console messages, in bounded memory. It does no I/O.
#pragma once

#include <deque>
#include <map>

#include "core/types.hpp"

namespace tiller::web {

class Traffic {
 public:
  static constexpr std::size_t max_text = 4000;
  static constexpr int max_body = 64'000;  ///< Of a request.
  static constexpr std::size_t most_under_way = 5000;

  static constexpr std::size_t most_socket_messages = 50;
  enum class Side : std::uint8_t { request, response };

  struct Request {
    std::string frame;
    NetworkEntry entry;
    core::Requester requester;  ///< As far as its script has told.
    bool declares_charset = false;
    std::array<bool, 2> has_wire_headers{};  ///< For each Side.
    bool was_shared = false;
    bool is_committed = false;  ///< A document's request, once the frame shows it.
    bool is_awaited = false;    ///< Code that the current action asked for, which the lineage script cannot see.
  };

  explicit Traffic(AllowedHosts allowed_hosts) : allowed_hosts_(std::move(allowed_hosts)) {}

  /// A page's script is about to request that address.
  void expect_call(std::string url, core::Requester requester);
  /// A redirect starts again under the same id.
  void start(const std::string& id, const std::string& frame, NetworkEntry entry);
  // These give null for a request that is not known.
  const Request* answer(const std::string& id, int status, std::string status_text = {});
  const Request* end(const std::string& id, const std::string& failure);
  /// The browser does not keep the body of a response that a route gave. The latest of those are kept here.
  void note_own_body(const std::string& id, const std::string& bytes);
  [[nodiscard]] std::optional<Body> own_body(const std::string& id) const;
  void note_charset(const std::string& id);
  void note_transport(const std::string& id, Transport transport);
  void note_response_headers(const std::string& id, io::Headers headers);
  /// The headers as they travelled, with cookies. They may be told before their request.
  void note_wire_headers(const std::string& id, Side side, io::Headers headers);
  void note_socket_message(const std::string& id, SocketMessage message);
  /// The request whose document the frame now shows. The frame's earlier requests no longer matter.
  NetworkEntry commit(const std::string& frame);
  void forget_frame(const std::string& frame);
  /// The documents and calls that have started since this was last asked.
  std::vector<NetworkEntry> take_unshared();
  void begin_action();
  void log(LoggedMessage entry);
  void clear_console() { console_.clear(); }
  /// What the tab's document logged and asked for is now of the past.
  void leave_document(int tab, const std::string& frame);

  [[nodiscard]] bool is_fetching_document(const std::string& frame) const;
  /// The address of a script or style sheet that the action still waits for, or "".
  [[nodiscard]] std::string awaited() const;
  /// Whether a script has made a request during the action that has had no answer yet.
  [[nodiscard]] bool awaits_call() const;
  /// Grows with each request that awaited() may name.
  [[nodiscard]] std::size_t awaited_so_far() const { return awaited_so_far_; }
  /// Grows with each request and console message.
  [[nodiscard]] std::size_t activity() const { return activity_; }
  [[nodiscard]] const std::deque<Request>& requests() const { return requests_; }
  [[nodiscard]] const std::deque<LoggedMessage>& console() const { return console_; }

  Feeds feeds;

 private:
  Request* find(const std::string& id);
  core::Requester take_expected(const std::string& url);
  bool forget_one();

  AllowedHosts allowed_hosts_;
  std::deque<Request> requests_;
  std::deque<std::pair<std::string, core::Requester>> expected_;  ///< By address, oldest first.
  std::deque<LoggedMessage> console_;
  std::deque<std::pair<std::string, std::string>> own_bodies_;
  std::size_t own_bytes_ = 0;
  std::map<std::pair<std::string, Side>, io::Headers> early_headers_;
  std::size_t awaited_so_far_ = 0;
  std::size_t activity_ = 0;
  Clock::time_point action_began_;
};

}  // namespace tiller::web
