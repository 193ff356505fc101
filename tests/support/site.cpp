#include "support/site.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "io/text.hpp"

namespace tiller::testing {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;

struct Site::State {
  void accept() {
    for (;;) {
      boost::system::error_code error;
      tcp::socket socket = acceptor.accept(error);
      const std::lock_guard lock(mutex);
      if (error || is_closing) return;
      threads.emplace_back([this, &connection = sockets.emplace_back(std::move(socket))] { serve(connection); });
    }
  }

  Response answer(const Request& request) {
    std::unique_lock lock(mutex);
    requests.push_back(request);
    changed.notify_all();
    const std::string path = request.target.substr(0, request.target.find('?'));
    if (path == "/never") return {.never_comes = true};
    const auto found = handlers.contains(path) ? handlers.find(path) : handlers.find("*");
    if (found == handlers.end()) return {.body = "Not found", .status = 404};
    const Handler handler = found->second;
    lock.unlock();
    return handler(request);
  }

  void serve(tcp::socket& socket) {
    boost::beast::flat_buffer buffer;
    boost::system::error_code error;
    std::ignore = socket.set_option(tcp::no_delay(true), error);
    for (http::request<http::string_body> read; http::read(socket, buffer, read, error), !error; read = {}) {
      Request request{std::string(read.method_string()), std::string(read.target()), {}, read.body()};
      for (const auto& field : read)
        request.headers[text::lower(std::string(field.name_string()))] = std::string(field.value());
      const Response response = answer(request);
      if (response.never_comes) return;
      http::response<http::string_body> written;
      written.result(static_cast<unsigned>(response.status));
      for (const auto& [name, value] : response.headers) written.insert(name, value);
      if (written.count("content-type") == 0) written.set("content-type", "text/html; charset=utf-8");
      if (written.count("cache-control") == 0) written.set("cache-control", "no-store");
      written.body() = response.body;
      written.prepare_payload();
      http::write(socket, written, error);
    }
  }

  boost::asio::io_context context;
  tcp::acceptor acceptor{context, tcp::endpoint(boost::asio::ip::address_v4::loopback(), 0)};
  unsigned short port = acceptor.local_endpoint().port();
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::string, Handler> handlers;
  std::vector<Request> requests;
  std::list<tcp::socket> sockets;
  std::vector<std::thread> threads;
  bool is_closing = false;
  std::thread accepting{[this] { accept(); }};
};

Site::Site() : state_(std::make_unique<State>()) {}

Site::~Site() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->is_closing = true;
    boost::system::error_code ignored;
    for (auto& socket : state_->sockets) std::ignore = socket.shutdown(tcp::socket::shutdown_both, ignored);
  }
  // A caller wakes the thread that accepts.
  tcp::socket caller(state_->acceptor.get_executor());
  boost::system::error_code ignored;
  std::ignore = caller.connect({boost::asio::ip::address_v4::loopback(), state_->port}, ignored);
  state_->accepting.join();
  for (auto& thread : state_->threads) thread.join();
}

void Site::route(const std::string& path, Handler handler) {
  const std::lock_guard lock(state_->mutex);
  state_->handlers[path] = std::move(handler);
}

void Site::respond(const std::string& path, const Response& response) {
  route(path, [response](const Request&) { return response; });
}

void Site::page(const std::string& path, const std::string& html) {
  const std::string head =
      "<!doctype html><title>Test</title><link rel=icon href=data:,><script>var seen = []; const log = text => "
      "seen.push(text)</script>";
  respond(path, {head + text::replace_all(html, "OTHER", other_url())});
}

std::string Site::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }
std::string Site::other_url() const { return "http://localhost:" + std::to_string(state_->port); }

std::vector<Request> Site::requests() const {
  const std::lock_guard lock(state_->mutex);
  return state_->requests;
}

void Site::await_request(const std::string& path) const {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait(
      lock, [&] { return std::ranges::find(state_->requests, path, &Request::target) != state_->requests.end(); });
}

}  // namespace tiller::testing
