#include "io/http_client.hpp"

#include <curl/curl.h>

#include <array>

#include "io/future.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::io {
namespace {

/// One request: its libcurl handle, and what that handle points to.
class Transfer {
 public:
  explicit Transfer(HttpRequest request) : request_(std::move(request)) {
    add_headers();
    set(CURLOPT_URL, request_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_USERAGENT, "tiller/" TILLER_VERSION);
    set(CURLOPT_FOLLOWLOCATION, request_.follows_redirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, 10L);
    if (const std::string file = certificate_file(); !file.empty()) {
      set(CURLOPT_CAINFO, file.c_str());
      // The folder that a packaged libcurl was built with is not this machine's.
      const std::string folder = variable("SSL_CERT_DIR");
      set(CURLOPT_CAPATH, folder.empty() ? nullptr : folder.c_str());
    }
    // Windows would refuse a company's own authority that lists no revocations.
    set(CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});
    if (request_.accepts_insecure_certificates) {
      set(CURLOPT_SSL_VERIFYPEER, 0L);
      set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, reason_.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &Transfer::on_header);
    set(CURLOPT_HEADERDATA, this);
    if (request_.method == "HEAD") {
      set(CURLOPT_NOBODY, 1L);
    } else if (request_.method != "GET" || !request_.body.empty()) {
      set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.data());
    }
    const auto url = parse_url(request_.url);
    if (!request_.proxy.empty() || (url && url->is_loopback())) set(CURLOPT_PROXY, request_.proxy.c_str());
    if (!request_.credentials.empty()) set(CURLOPT_USERPWD, request_.credentials.c_str());
    if (!request_.aws_signature.empty()) set(CURLOPT_AWS_SIGV4, request_.aws_signature.c_str());
    // AWS encodes the path that it gets before it checks the signature, and older libcurl signs the path as it stands.
    // They agree when the encoded path is signed and the plain one is sent, which matters for a model's ":0".
    if (url && !request_.aws_signature.empty() && curl_version_info(CURLVERSION_NOW)->version_num < 0x080E00) {
      set(CURLOPT_REQUEST_TARGET, text::replace_all(url->path, "%3A", ":").c_str());
      // An ARN's slash cannot be sent plain, so it is signed encoded twice.
      set(CURLOPT_URL, text::replace_all(request_.url, "%2F", "%252F").c_str());
    }
    server_ = url ? url->origin() : request_.url;
  }

  [[nodiscard]] CURL* handle() const { return easy_.get(); }
  [[nodiscard]] const std::string& server() const { return server_; }
  [[nodiscard]] const Future<CURLcode>& finished() const { return finished_; }

  HttpResponse take_response(CURLcode result) {
    if (too_large_)
      throw Error(Code::limit, "the reply from {} is over {} bytes", server_, request_.max_response_bytes);
    if (result != CURLE_OK) {
      throw Error(Code::navigation, "no reply from {}: {}", server_,
                  reason_[0] != 0 ? reason_.data() : curl_easy_strerror(result));
    }
    long status = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    return std::move(response_);
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle(), option, value);
  }

  void add_headers() {
    const auto add = [&](const std::string& line) {
      headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    };
    if (request_.method.empty() ||
        request_.method.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos) {
      throw Error(Code::invalid, "\"{}\" is not an HTTP method", request_.method);
    }
    for (const auto& [name, value] : request_.headers) {
      require_valid_header(name, value);
      add(value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
    }
    // libcurl 7.88 would sign this suppressed header as if it were sent.
    if (request_.aws_signature.empty()) add("Expect:");
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* self) {
    std::string& body = self->response_.body;
    self->too_large_ = body.size() + count > self->request_.max_response_bytes;
    if (self->too_large_) return 0;
    body.append(bytes, count);
    if (self->request_.on_progress) {
      curl_off_t total = 0;
      curl_easy_getinfo(self->handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
      self->request_.on_progress(body.size(), static_cast<std::size_t>(std::max<curl_off_t>(total, 0)));
    }
    return count;
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* self) {
    const std::string_view line(bytes, count);
    if (line.starts_with("HTTP/")) {
      self->response_.headers.clear();
      self->response_.status_text = text::trim(line.substr(std::min(line.find(' ', line.find(' ') + 1), line.size())));
      char* url = nullptr;
      curl_easy_getinfo(self->handle(), CURLINFO_EFFECTIVE_URL, &url);
      self->response_.url = url != nullptr ? url : self->request_.url;
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      self->response_.headers.emplace_back(text::lower(line.substr(0, colon)), text::trim(line.substr(colon + 1)));
    }
    return count;
  }

  HttpRequest request_;
  std::string server_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  HttpResponse response_;
  bool too_large_ = false;
  Future<CURLcode> finished_;
};

}  // namespace

class HttpClient::Multi {
 public:
  explicit Multi(Loop& loop) : loop_(loop) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    handle_ = curl_multi_init();
    curl_multi_setopt(handle_, CURLMOPT_SOCKETFUNCTION, &Multi::on_socket);
    curl_multi_setopt(handle_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(handle_, CURLMOPT_TIMERFUNCTION, &Multi::on_timer);
    curl_multi_setopt(handle_, CURLMOPT_TIMERDATA, this);
  }
  ~Multi() { curl_multi_cleanup(handle_); }
  Multi(const Multi&) = delete;
  Multi& operator=(const Multi&) = delete;

  /// The transfer runs until the result is dropped.
  Subscription add(const Transfer& transfer) {
    curl_multi_add_handle(handle_, transfer.handle());
    return {transfer.handle(), [this](CURL* easy) { curl_multi_remove_handle(handle_, easy); }};
  }

 private:
  struct Socket {
    Socket(Loop& loop, curl_socket_t descriptor) : watcher(loop, static_cast<int>(descriptor)) {}
    Watcher watcher;
    int wanted = 0;
    int watched = 0;
  };

  static int on_socket(CURL* /*easy*/, curl_socket_t descriptor, int what, Multi* self, void* /*socket*/) {
    if (what == CURL_POLL_REMOVE) {
      self->sockets_.erase(descriptor);
    } else {
      self->sockets_.try_emplace(descriptor, self->loop_, descriptor).first->second.wanted = what;
      self->watch(descriptor);
    }
    return 0;
  }

  static int on_timer(CURLM* /*multi*/, long delay, Multi* self) {
    self->timer_.reset();
    if (delay >= 0)
      self->timer_ = self->loop_.at(Clock::now() + Millis(delay), [self] { self->advance(CURL_SOCKET_TIMEOUT, 0); });
    return 0;
  }

  void watch(curl_socket_t descriptor) {
    static_assert(CURL_POLL_IN == CURL_CSELECT_IN && CURL_POLL_OUT == CURL_CSELECT_OUT);
    const auto found = sockets_.find(descriptor);
    if (found == sockets_.end()) return;
    Socket& socket = found->second;
    const auto on_ready = [&](int event) {
      return [this, &socket, descriptor, event] {
        socket.watched &= ~event;
        advance(descriptor, event);
        watch(descriptor);
      };
    };
    const int missing = socket.wanted & ~socket.watched;
    socket.watched |= missing;
    if ((missing & CURL_POLL_IN) != 0) socket.watcher.once_readable(on_ready(CURL_POLL_IN));
    if ((missing & CURL_POLL_OUT) != 0) socket.watcher.once_writable(on_ready(CURL_POLL_OUT));
  }

  void advance(curl_socket_t descriptor, int event) {
    int count = 0;
    curl_multi_socket_action(handle_, descriptor, event, &count);
    while (const CURLMsg* message = curl_multi_info_read(handle_, &count)) {
      Transfer* transfer = nullptr;
      curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      transfer->finished().resolve(message->data.result);
    }
  }

  Loop& loop_;
  CURLM* handle_ = nullptr;
  std::map<curl_socket_t, Socket> sockets_;
  Subscription timer_;
};

HttpClient::HttpClient(Loop& loop) : loop_(loop) {}
HttpClient::~HttpClient() = default;

Task<HttpResponse> HttpClient::send(HttpRequest request, const Deadline& deadline) {
  if (!multi_) multi_ = std::make_unique<Multi>(loop_);
  Transfer transfer(std::move(request));
  const Subscription running = multi_->add(transfer);
  const CURLcode result = co_await transfer.finished().get(deadline, transfer.server());
  co_return transfer.take_response(result);
}

void require_valid_header(std::string_view name, std::string_view value) {
  constexpr std::string_view line_breaks("\r\n\0", 3);
  if (name.empty() || name.find_first_of(": \t") != std::string::npos ||
      name.find_first_of(line_breaks) != std::string::npos || value.find_first_of(line_breaks) != std::string::npos) {
    throw Error(Code::invalid, "the header \"{}\" has a colon or a space in its name, or a line break",
                text::squeeze(name));
  }
}

std::string header_value(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (text::equal_ignoring_case(key, name)) return value;
  }
  return {};
}

}  // namespace tiller::io
