// One user's browser session: runs operations on a surface, which it opens on first use.
// All that it returns has had secrets taken out.
#pragma once

#include "io/future.hpp"
#include "io/queue.hpp"
#include "ops/operation.hpp"
#include "ops/picture.hpp"
#include "ops/render.hpp"
#include "settings/secrets.hpp"
#include "surface/surface.hpp"

namespace tiller::ops {

struct StepResult {
  std::string type;
  std::string line;  ///< What was done, in words.
  Json value;
  std::optional<Error> error;
  Nodes targets;  ///< The elements that it acted on.
  bool typed_a_password = false;

  [[nodiscard]] bool is_ok() const { return !error; }
  [[nodiscard]] std::string describe() const { return error ? error->describe() : line; }
  /// {type, ok, value?, error?}
  [[nodiscard]] Json to_json() const;
};

struct DriverOptions {
  SurfaceOptions surface;
  std::string base_url;
  fs::path artifacts;
  Millis timeout{5000};
  text::Strings operations;  ///< The only ones that may run; none allows all.

  [[nodiscard]] bool allows(const std::string& type) const;
};

/// A request that tiller made itself, and its answer.
struct Exchange {
  NetworkEntry entry;
  Json response;  ///< {status, headers, body}, with secrets still in it: a later step may need a token.
};

class Driver {
 public:
  Driver(Platforms& platforms, io::HttpClient& http, DriverOptions options, Secrets secrets);

  /// Calls on one driver run in order. Hold the result for the whole of a call.
  Task<Subscription> take_turn(const Deadline& deadline) { return turns_.enter(deadline); }

  [[nodiscard]] std::size_t calls_waiting() const { return turns_.size(); }

  /// A failure is part of the result. Only a cancellation is thrown.
  Task<StepResult> run(const Operation& operation, const Deadline& deadline);
  /// What has changed since the last call of this, or the last snapshot.
  Task<Changes> changes(const Deadline& deadline);
  Task<Page> read(Ref under, Reading reading, const Deadline& deadline);
  Task<std::string> snapshot(const SnapshotRequest& request, const Deadline& deadline);
  Task<Picture> screenshot(const PictureRequest& request, const Deadline& deadline);
  /// Saves a picture in the artifacts folder after the reply has gone. The next call waits only until
  /// the picture is taken, so that it shows the page as it was; close() waits until it is on disk.
  void save_screenshot_later(const fs::path& path, bool full_page, io::Loop& loop);
  Task<> close(const Deadline& deadline);

  /// Opens the surface if need be. After a crash, only an operation that `starts_afresh` gets a new one.
  Task<Surface*> surface(const Deadline& deadline, bool starts_afresh = false);
  [[nodiscard]] bool is_open() const { return surface_ != nullptr; }
  [[nodiscard]] std::string url() const { return surface_ ? surface_->url() : ""; }

  DriverOptions& options() { return options_; }
  Secrets& secrets() { return secrets_; }
  [[nodiscard]] const Secrets& secrets() const { return secrets_; }
  io::HttpClient& http() { return http_; }
  /// A path in the artifacts folder that no file has.
  [[nodiscard]] fs::path new_artifact(const std::string& name) const {
    return io::unused_path(options_.artifacts / name);
  }

  /// Called after each operation, as it was given.
  std::function<void(const Operation&, const StepResult&)> on_step;
  std::vector<Exchange> exchanges;
  std::optional<PictureFrame> last_picture;

 private:
  Task<> perform(const Operation& operation, StepResult& result, const Deadline& deadline);
  Task<> save_screenshot(fs::path path, bool full_page, Subscription capturing, io::Loop& loop);
  void redact(Nodes& nodes) const;
  void redact(Page& page) const;

  Platforms& platforms_;
  io::HttpClient& http_;
  DriverOptions options_;
  Secrets secrets_;
  io::Queue turns_;
  std::unique_ptr<Surface> surface_;
  std::vector<Future<>> saving_;
  std::optional<Future<>> captured_;
  bool loss_was_told_ = false;
};

}  // namespace tiller::ops
