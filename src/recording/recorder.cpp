#include "recording/recorder.hpp"

#include <algorithm>

#include "core/saved_state.hpp"
#include "io/future.hpp"
#include "recording/trace_file.hpp"
#include "wire/commands.hpp"
#include "wire/events.hpp"
#include "wire/failures.hpp"

namespace tiller::recording {
namespace {

/// Of documents, files and screenshots. Past it, a trace gets only calls.
constexpr std::size_t most_bytes = std::size_t{200} << 20U;
constexpr std::size_t most_messages = 5000;
constexpr Millis looking_limit{5000};
constexpr Millis look_lifetime{250};

Json parameters_of(const core::Command& command) {
  Json parameters;
  try {
    parameters = wire::to_json(command);
  } catch (const Error&) {  // The library has locators and conditions that no operation can spell.
    return Json::object();
  }
  parameters.erase("type");
  if (parameters.contains("password")) parameters["password"] = "***";
  if (parameters.contains("headers")) {
    for (Json& value : parameters["headers"]) value = "***";
  }
  return parameters;
}

bool is_same(const DocumentCopy& one, const DocumentCopy& other) {
  const auto content = [](const DocumentCopy& each) {
    return std::tie(each.frame, each.url, each.width, each.height, each.parts, each.frames);
  };
  return content(one) == content(other);
}

}  // namespace

Json Recordings::to_json() const {
  Json json = Json::object();
  if (!trace.empty()) json["trace"] = trace.string();
  for (const fs::path& video : videos) json["videos"].push_back(video.string());
  if (!problems.empty()) json["warnings"] = problems;
  return json;
}

Recorder::Recorder(core::Environment& environment) : environment_(environment) {
  ContextOptions& context = environment.options.context;
  context.records_video = environment.options.video != core::Keeping::off;
  if (context.records_video) context.blurred_texts = environment.secrets.values();
  if (is_tracing())
    environment.before_acting = [this](core::Page& page, Ref target, const Deadline& deadline) {
      return note_target(page, target, deadline);
    };
}

bool Recorder::keeps(core::Keeping keeping) const {
  return keeping == core::Keeping::on || (keeping == core::Keeping::on_failure && verdict_.value_or(has_failure_));
}

Task<> Recorder::keep_files(core::BrowserPage& page, const DocumentCopy& document, core::Progress& progress) {
  std::vector<DocumentCopy::Asset> wanted;
  text::Strings urls;
  for (const DocumentCopy::Asset& asset : document.assets) {
    if (trace_.files.contains(asset.url)) continue;
    wanted.push_back(asset);
    urls.push_back(asset.url);
  }
  if (urls.empty()) co_return;
  text::Strings files = co_await page.loaded_files(document.frame, std::move(urls), progress);
  for (std::size_t at = 0; at < files.size(); ++at) {
    bytes_held_ += files[at].size();
    if (!files[at].empty()) trace_.files.try_emplace(wanted[at].url, std::move(files[at]), wanted[at].is_style_sheet);
  }
}

Task<std::optional<Look>> Recorder::look_at(core::Page* page, Ref target, const Deadline& deadline) {
  if (page == nullptr || page->is_closed() || page->dialog() || bytes_held_ > most_bytes) co_return std::nullopt;
  if (target == 0 && last_look_ && !is_last_look_stale_ && last_look_->tab == page->number() &&
      elapsed_since(last_look_->at) < look_lifetime)
    co_return last_look_;
  const Deadline limit = deadline.within(looking_limit);
  core::Progress progress(limit, core::Timeouts());
  Look look{page->number()};
  try {
    core::BrowserPage& tab = page->in_browser("a copy of the page");
    std::vector<DocumentCopy> copies = co_await tab.copy_documents(target, progress);
    const auto earlier = last_look_.value_or(Look()).documents;
    for (DocumentCopy& copy : copies) {
      const auto known = std::ranges::find_if(earlier, [&](const auto& each) { return is_same(*each, copy); });
      if (known != earlier.end()) {
        look.documents.push_back(*known);
        continue;
      }
      co_await keep_files(tab, copy, progress);
      bytes_held_ += copy.parts.size();
      look.documents.push_back(std::make_shared<const DocumentCopy>(std::move(copy)));
    }
  } catch (const Error&) {
    co_return std::nullopt;
  }
  look.at = Clock::now();
  if (target != 0) co_return look;
  is_last_look_stale_ = false;
  co_return last_look_ = look;
}

Task<std::size_t> Recorder::begin(Call call, core::PagePtr page, const Deadline& deadline) {
  auto look = co_await look_at(page.get(), 0, deadline);
  call.before = std::move(look);
  call.began = Clock::now();
  trace_.calls.push_back(std::move(call));
  co_return trace_.calls.size() - 1;
}

Task<> Recorder::begin_sentence(std::string sentence, core::PagePtr page, const Deadline& deadline) {
  if (!is_tracing()) co_return;
  const Call call{.title = std::move(sentence), .method = "step"};
  const std::size_t index = co_await begin(call, page, deadline);
  sentence_ = index;
}

Task<> Recorder::end_sentence(std::string explanation, bool has_failed, core::PagePtr page, const Deadline& deadline) {
  has_failure_ |= has_failed;
  const auto index = std::exchange(sentence_, std::nullopt);
  if (!index) co_return;
  auto look = co_await look_at(page.get(), 0, deadline);
  Call& call = trace_.calls.at(*index);
  call.ended = Clock::now();
  call.after = std::move(look);
  if (has_failed) call.error = explanation;
  call.log.push_back(std::move(explanation));
}

Task<> Recorder::begin_operation(const core::Command& command, core::PagePtr page, const Deadline& deadline) {
  if (!is_tracing()) co_return;
  const Call call{.title = std::string(command.type()),
                  .method = std::string(command.type()),
                  .parameters = parameters_of(command),
                  .parent = sentence_};
  const std::size_t index = co_await begin(call, page, deadline);
  operation_ = index;
}

Task<> Recorder::note_target(core::Page& page, Ref target, const Deadline& deadline) {
  const auto index = operation_;
  if (!index || trace_.calls.at(*index).acting) co_return;
  auto look = co_await look_at(&page, target, deadline);
  trace_.calls.at(*index).acting = std::move(look);
}

Task<> Recorder::end_operation(const wire::Report& report, core::PagePtr page, const Deadline& deadline) {
  has_failure_ |= !report.is_ok();
  const auto index = std::exchange(operation_, std::nullopt);
  if (!index) co_return;
  const Clock::time_point ended = Clock::now();
  is_last_look_stale_ = true;
  auto look = co_await look_at(page.get(), 0, deadline);
  Call& call = trace_.calls.at(*index);
  call.ended = ended;
  call.after = std::move(look);
  if (const std::string waits = wire::describe_waits(report.waits, Millis(1)); !waits.empty())
    call.log.push_back("waited " + waits);
  call.log.push_back(text::shorten(report.describe(), 2000));
  if (bytes_held_ > most_bytes) call.log.emplace_back("the trace has grown too large to hold more of the page");
  call.error = report.is_ok() ? "" : report.describe();
  // A step that failed may have typed into a password field, or been about to.
  constexpr std::array typing{"send_keys", "type_text", "type_keys", "insert_text", "paste"};
  const bool may_hold_password =
      report.typed_a_password || (!report.is_ok() && std::ranges::count(typing, call.method) > 0);
  for (const char* name : {"text", "key"}) {
    if (may_hold_password && call.parameters.contains(name)) call.parameters[name] = "***";
  }
  // The outcome of a script or a request is data, which belongs in the log.
  if (report.is_ok() && report.as<outcome::Evaluated>() == nullptr && report.as<outcome::Responded>() == nullptr)
    call.title = text::shorten(report.line.substr(0, report.line.find('\n')), 150);
  const bool has_only_looked = report.is_ok() && report.as<outcome::Checked>() != nullptr;
  if (page && !page->dialog() && !has_only_looked && environment_.options.trace_takes_screenshots)
    co_await io::failure_of(take_screenshot(*page, deadline));
}

Task<> Recorder::take_screenshot(core::Page& page, const Deadline& deadline) {
  const Deadline limit = deadline.within(looking_limit);
  core::Progress progress(limit, core::Timeouts());
  const core::PictureRequest request{.capture = {.as_jpeg = true}, .fits_a_model = true, .is_background = true};
  const core::Picture picture = co_await core::take_picture(page, environment_, request, progress);
  note(picture, page.number());
}

void Recorder::note(const core::Picture& picture, int tab) {
  if (!is_tracing() || bytes_held_ > most_bytes) return;
  bytes_held_ += picture.base64.size();
  trace_.screenshots.push_back({tab, Clock::now(), picture, is_last_look_stale_ ? std::nullopt : last_look_});
}

void Recorder::note(const core::Event& event) {
  if (!is_tracing()) return;
  if (event.as<event::ConsoleMessage>() != nullptr) {
    if (trace_.console.size() < most_messages) trace_.console.push_back(event);
  } else if (operation_ && trace_.calls.at(*operation_).log.size() < most_logged) {
    core::Event masked = event;
    wire::redact(masked, environment_.secrets);
    trace_.calls.at(*operation_).log.push_back(wire::describe(masked));
  }
}

Task<> Recorder::save_videos(core::Context& context, core::Progress& progress) {
  const text::Strings videos = co_await context.in_browser("video").take_videos(progress);
  for (const std::string& video : videos) {
    const fs::path file = io::unused_path(environment_.options.artifacts / "videos" / "video.mp4");
    if (video.empty()) continue;
    io::write_file(file, video);
    recordings_.videos.push_back(file);
  }
}

Task<> Recorder::take_from(core::Context& context, bool is_last, const Deadline& deadline) {
  const core::Options& options = environment_.options;
  const auto may_keep = [&](core::Keeping keeping) { return is_last ? keeps(keeping) : keeping != core::Keeping::off; };
  core::Progress progress(deadline, core::Timeouts());
  trace_.browser = text::lower(name_of(context.platform()));
  if (may_keep(options.video)) {
    const auto failure = co_await io::failure_of(save_videos(context, progress));
    if (failure) recordings_.problems.push_back(fmt::format("the video was lost: {}", failure->what()));
  }
  if (!may_keep(options.traces) || is_app(context.platform())) co_return;
  try {
    core::BrowserContext& browser = context.in_browser("the network log");
    const auto requests = co_await browser.network("", !context.loss(), progress);
    co_await io::failure_of(core::learn_credentials(browser, requests, environment_.secrets, progress));
    trace_.requests.insert(trace_.requests.end(), requests.begin(), requests.end());
  } catch (const Error& error) {
    recordings_.problems.push_back(fmt::format("the trace lacks requests: {}", error.what()));
  }
}

Task<> Recorder::finish(const Deadline& deadline) {
  const core::Options& options = environment_.options;
  if (!keeps(options.video)) {
    std::error_code ignored;
    for (const fs::path& video : std::exchange(recordings_.videos, {})) fs::remove(video, ignored);
  }
  const auto trace = std::make_shared<Trace>(std::exchange(trace_, Trace()));
  sentence_ = operation_ = std::nullopt;
  last_look_.reset();
  bytes_held_ = 0;
  if (trace->calls.empty() || !keeps(options.traces)) co_return;
  trace->viewport = options.context.viewport;
  for (const core::Exchange& exchange : environment_.exchanges) trace->requests.push_back(exchange.entry);
  const fs::path file = io::unused_path(options.artifacts / "trace.zip");
  const auto writing = io::offload(deadline.loop(), [trace, secrets = environment_.secrets, file] {
    write_trace(*trace, secrets, file);
    return Nothing();
  });
  const auto failure = co_await io::failure_of(writing.get(deadline, "the disk"));
  if (failure) recordings_.problems.push_back(fmt::format("the trace was lost: {}", failure->what()));
  if (!failure) recordings_.trace = file;
}

}  // namespace tiller::recording
