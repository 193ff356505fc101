// Gathers one driver's trace and videos. Nothing that goes wrong here fails a step.
#pragma once

#include "core/operation.hpp"
#include "recording/trace.hpp"
#include "wire/report.hpp"

namespace tiller::recording {

struct Recordings {
  fs::path trace;  ///< Empty when there is none.
  std::vector<fs::path> videos;
  text::Strings problems;

  /// `trace`, `videos` and `warnings`, where there are any.
  [[nodiscard]] Json to_json() const;
};

class Recorder {
 public:
  explicit Recorder(core::Environment& environment);

  [[nodiscard]] bool is_tracing() const { return environment_.options.traces != core::Keeping::off; }
  void set_title(std::string title) { trace_.title = std::move(title); }
  /// Decides what "on-failure" keeps. Without it, any call that fails does.
  void set_verdict(bool has_failed) { verdict_ = has_failed; }

  // `page` may be null. A sentence holds the operations that begin before it ends.
  Task<> begin_sentence(std::string sentence, core::PagePtr page, const Deadline& deadline);
  Task<> end_sentence(std::string explanation, bool has_failed, core::PagePtr page, const Deadline& deadline);
  Task<> begin_operation(const core::Command& command, core::PagePtr page, const Deadline& deadline);
  Task<> end_operation(const wire::Report& report, core::PagePtr page, const Deadline& deadline);
  void note(const core::Event& event);
  /// A JPEG of the viewport.
  void note(const core::Picture& picture, int tab);

  /// Takes what only the context has, before it closes.
  Task<> take_from(core::Context& context, bool is_last, const Deadline& deadline);
  /// Writes what is to be kept into the artifacts folder, and starts afresh.
  Task<> finish(const Deadline& deadline);
  [[nodiscard]] const Recordings& recordings() const { return recordings_; }

 private:
  [[nodiscard]] bool keeps(core::Keeping keeping) const;
  Task<std::size_t> begin(Call call, core::PagePtr page, const Deadline& deadline);
  /// The last look serves if it is recent and no operation has run since.
  Task<std::optional<Look>> look_at(core::Page* page, Ref target, const Deadline& deadline);
  Task<> keep_files(core::BrowserPage& page, const DocumentCopy& document, core::Progress& progress);
  Task<> note_target(core::Page& page, Ref target, const Deadline& deadline);
  Task<> take_screenshot(core::Page& page, const Deadline& deadline);
  Task<> save_videos(core::Context& context, core::Progress& progress);

  core::Environment& environment_;
  Trace trace_;
  Recordings recordings_;
  std::optional<std::size_t> sentence_;
  std::optional<std::size_t> operation_;
  std::optional<Look> last_look_;
  bool is_last_look_stale_ = false;
  std::size_t bytes_held_ = 0;
  bool has_failure_ = false;
  std::optional<bool> verdict_;
};

}  // namespace tiller::recording
