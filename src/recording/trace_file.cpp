#include "recording/trace_file.hpp"

#include <minizip/zip.h>

#include <algorithm>
#include <set>

#include "recording/markup.hpp"

namespace tiller::recording {
namespace {

using Entries = std::map<std::string, std::string>;

void write_zip(const Entries& entries, const fs::path& file) {
  const fs::path partial = file.string() + ".part";
  std::error_code failure;
  io::make_folders(file.parent_path());
  zipFile archive = zipOpen64(partial.string().c_str(), APPEND_STATUS_CREATE);
  const auto add = [&](const Entries::value_type& entry) {
    return zipOpenNewFileInZip(archive, entry.first.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                               Z_BEST_SPEED) == ZIP_OK &&
           zipWriteInFileInZip(archive, entry.second.data(), static_cast<unsigned>(entry.second.size())) == ZIP_OK &&
           zipCloseFileInZip(archive) == ZIP_OK;
  };
  const bool has_all = archive != nullptr && std::ranges::all_of(entries, add);
  const bool is_written = archive != nullptr && zipClose(archive, nullptr) == ZIP_OK && has_all;
  if (is_written) io::make_private(partial);
  if (is_written) fs::rename(partial, file, failure);
  if (is_written && !failure) return;
  fs::remove(partial, failure);
  throw Error(Code::storage, "cannot write {}", file.string());
}

std::string page_id(int tab) { return fmt::format("page@{}", tab); }
std::string call_id(std::size_t index) { return fmt::format("call@{}", index + 1); }
double in_ms(Clock::duration duration) { return std::chrono::duration<double, std::milli>(duration).count(); }

class Writer {
 public:
  Writer(const Trace& trace, const Secrets& secrets) : trace_(trace), secrets_(secrets) {}

  Entries entries() && {
    add_heading();
    for (std::size_t index = 0; index < trace_.calls.size(); ++index) add_call(index);
    // The viewer must have met the call that names a snapshot.
    for (std::size_t index = 0; index < trace_.calls.size(); ++index) {
      const Call& call = trace_.calls[index];
      add_look(call.before, "before", index);
      add_look(call.acting, "input", index);
      add_look(call.after, "after", index);
    }
    for (const core::Event& event : trace_.console) add_message(event);
    for (const Trace::Screenshot& screenshot : trace_.screenshots) add_screenshot(screenshot);
    add_requests();
    return std::move(entries_);
  }

 private:
  [[nodiscard]] double time_of(Clock::time_point at) const { return 1 + std::max(0.0, in_ms(at - trace_.began)); }
  [[nodiscard]] std::int64_t calendar_time_of(Clock::time_point at) const {
    return std::chrono::duration_cast<Millis>((trace_.began_by_calendar + (at - trace_.began)).time_since_epoch())
        .count();
  }
  [[nodiscard]] std::string masked(const std::string& text) const { return secrets_.mask(text); }

  void add(const Json& event) { entries_["trace.trace"] += io::to_text(event) + "\n"; }

  std::string add_resource(std::string bytes, std::string_view extension) {
    std::string name = fmt::format("{}.{}", text::fingerprint(bytes), extension);
    entries_["resources/" + name] = std::move(bytes);
    return name;
  }

  void add_heading() {
    const Viewport& viewport = trace_.viewport;
    add({{"version", 8},
         {"type", "context-options"},
         {"origin", "library"},
         {"browserName", trace_.browser},
         {"options",
          {{"viewport", {{"width", viewport.width}, {"height", viewport.height}}},
           {"deviceScaleFactor", viewport.scale},
           {"isMobile", viewport.is_mobile}}},
         {"platform", "linux"},
         {"wallTime", calendar_time_of(trace_.began)},
         {"monotonicTime", time_of(trace_.began)},
         {"sdkLanguage", "javascript"},
         {"title", masked(trace_.title)}});
  }

  void add_call(std::size_t index) {
    const Call& call = trace_.calls[index];
    const std::string id = call_id(index);
    const double end = time_of(call.ended.value_or(call.began));
    Json parameters = call.parameters;
    for (Json& value : parameters) {
      secrets_.redact_all(value);
      if (value.is_string() || value.is_structured()) value = masked(io::to_plain_text(value));
    }
    Json before = {{"type", "before"},    {"callId", id},          {"startTime", time_of(call.began)},
                   {"class", "tiller"},   {"method", call.method}, {"title", masked(call.title)},
                   {"params", parameters}};
    if (const auto& look = call.after ? call.after : call.before) before["pageId"] = page_id(look->tab);
    if (call.parent) before["parentId"] = call_id(*call.parent);
    if (call.before) before["beforeSnapshot"] = "before@" + id;
    add(before);
    if (call.acting) add({{"type", "input"}, {"callId", id}, {"inputSnapshot", "input@" + id}});
    for (const std::string& line : call.log)
      add({{"type", "log"}, {"callId", id}, {"time", end}, {"message", masked(line)}});
    Json after = {{"type", "after"}, {"callId", id}, {"endTime", end}};
    if (call.after) after["afterSnapshot"] = "after@" + id;
    if (!call.error.empty()) after["error"] = {{"name", "Error"}, {"message", masked(call.error)}};
    add(after);
  }

  void add_look(const std::optional<Look>& look, std::string_view phase, std::size_t call) {
    if (!look) return;
    for (const auto& document : look->documents) {
      const Json snapshot = {{"callId", call_id(call)},
                             {"snapshotName", fmt::format("{}@{}", phase, call_id(call))},
                             {"pageId", page_id(look->tab)},
                             {"frameId", document->frame},
                             {"frameUrl", masked(document->url)},
                             {"doctype", document->doctype},
                             {"viewport", {{"width", document->width}, {"height", document->height}}},
                             {"timestamp", time_of(look->at)},
                             {"wallTime", calendar_time_of(look->at)},
                             {"resourceOverrides", Json::array()},
                             {"isMainFrame", document == look->documents.front()}};
      // Joined as text, since a document may nest deeper than JSON is safely printed.
      std::string members = io::to_text(snapshot);
      members.pop_back();
      entries_["trace.trace"] +=
          fmt::format(R"({{"type":"frame-snapshot","snapshot":{},"html":{}}}}})", members, html_of(*document, call)) +
          "\n";
    }
  }

  /// One that was written before is named by how many of its frame's snapshots ago that was, and by its last node.
  std::string html_of(const DocumentCopy& document, std::size_t call) {
    const std::size_t place = snapshots_of_frame_[document.frame]++;
    if (const auto known = written_.find(&document); known != written_.end())
      return fmt::format("[[{},{}]]", place - known->second.place, known->second.nodes - 1);
    Markup markup = to_markup(document, secrets_, call_id(call));
    written_[&document] = {place, markup.nodes, markup.shows_secret};
    return std::move(markup.json);
  }

  void add_message(const core::Event& event) {
    const auto& [level, words] = std::get<event::ConsoleMessage>(event.what);
    add({{"type", "console"},
         {"messageType", level},
         {"text", masked(words)},
         {"args", Json::array()},
         {"location", {{"url", ""}, {"lineNumber", 0}, {"columnNumber", 0}}},
         {"time", time_of(event.at)},
         {"pageId", page_id(std::max(event.tab, 1))}});
  }

  /// Pixels cannot be masked, so a picture of a page whose text has a secret is left out.
  void add_screenshot(const Trace::Screenshot& screenshot) {
    const auto shows_secret = [&](const auto& document) {
      const auto known = written_.find(document.get());
      return known == written_.end() || known->second.shows_secret;
    };
    if (!secrets_.is_empty() && (!screenshot.look || std::ranges::any_of(screenshot.look->documents, shows_secret)))
      return;
    add({{"type", "screencast-frame"},
         {"pageId", page_id(screenshot.tab)},
         {"sha1", add_resource(text::from_base64(screenshot.picture.base64), "jpeg")},
         {"width", screenshot.picture.frame.size.width},
         {"height", screenshot.picture.frame.size.height},
         {"timestamp", time_of(screenshot.at)},
         {"frameSwapWallTime", calendar_time_of(screenshot.at)}});
  }

  Json content_of(const std::string& bytes, const std::string& type) {
    Json content = {{"size", bytes.size()}, {"mimeType", type}};
    if (!bytes.empty()) content["_sha1"] = add_resource(bytes, "dat");
    return content;
  }

  Json body_of(const std::string& text) {
    return content_of(masked(text), io::try_parse_json(text) ? "application/json" : "text/plain");
  }

  Json response_content_of(const NetworkEntry& request) {
    const auto found = trace_.files.find(request.url);
    if (found == trace_.files.end() || request.method != "GET") return body_of(request.response_body);
    const auto& [bytes, is_style_sheet] = found->second;
    const bool is_text = is_style_sheet || text::trim(bytes).starts_with('<');
    // A browser tells the other kinds of images and fonts by their bytes.
    return content_of(is_text ? secrets_.redact(bytes) : bytes, is_style_sheet           ? "text/css"
                                                                : is_text                ? "image/svg+xml"
                                                                : request.type == "Font" ? "font/*"
                                                                                         : "image/*");
  }

  /// As a HAR entry. Headers and cookies are left out, being where credentials travel.
  void add_request(const NetworkEntry& request) {
    const Json none = Json::array();
    const Json content = response_content_of(request);
    Json entry = {{"startedDateTime", text::iso_time(calendar_time_of(request.started))},
                  {"time", in_ms(request.took)},
                  {"request",
                   {{"method", request.method},
                    {"url", masked(request.url)},
                    {"cookies", none},
                    {"headers", none},
                    {"queryString", none},
                    {"bodySize", request.request_body.size()}}},
                  {"response",
                   {{"status", request.status == 0     ? -1
                               : request.status == 304 ? 200
                                                       : request.status},
                    {"statusText", request.failure},
                    {"cookies", none},
                    {"headers", none},
                    {"content", content},
                    {"bodySize", content["size"]}}},
                  {"timings", {{"send", 0}, {"wait", in_ms(request.took)}, {"receive", 0}}},
                  {"_resourceType", text::lower(request.type)},
                  {"_monotonicTime", time_of(request.started)}};
    if (!request.request_body.empty()) entry["request"]["postData"] = body_of(request.request_body);
    if (request.status == 0 && !request.failure.empty()) entry["response"]["_failureText"] = request.failure;
    entries_["trace.network"] += io::to_text({{"type", "resource-snapshot"}, {"snapshot", entry}}) + "\n";
  }

  void add_requests() {
    std::vector<NetworkEntry> requests = trace_.requests;
    std::set<std::string> listed;
    for (const NetworkEntry& request : requests) listed.insert(request.url);
    // The viewer draws with a file only if a request for it came before the snapshot.
    for (const auto& [url, file] : trace_.files) {
      if (!listed.contains(url))
        requests.push_back({.method = "GET", .url = url, .status = 200, .started = trace_.began});
    }
    std::ranges::sort(requests, {}, &NetworkEntry::started);
    for (const NetworkEntry& request : requests) add_request(request);
  }

  struct Written {
    std::size_t place = 0;
    std::size_t nodes = 0;
    bool shows_secret = false;
  };

  const Trace& trace_;
  const Secrets& secrets_;
  Entries entries_;
  std::map<std::string, std::size_t> snapshots_of_frame_;
  std::map<const DocumentCopy*, Written> written_;
};

}  // namespace

void write_trace(const Trace& trace, const Secrets& secrets, const fs::path& file) {
  write_zip(Writer(trace, secrets).entries(), file);
}

}  // namespace tiller::recording
