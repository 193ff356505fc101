// Traces places in served code to their sources. The browser says which source map each living script has.
#include <algorithm>

#include "chromium/debugger.hpp"
#include "chromium/scripting.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "web/source_map.hpp"

namespace tiller::chromium {
namespace {

constexpr Millis listing_timeout{5000};
constexpr std::size_t largest_map = 64 << 20;

struct Script {
  std::string id;
  std::string url;
  std::string map_url;
  TargetPtr target;
};
using Scripts = std::vector<Script>;

std::string without_query(const std::string& url) { return url.substr(0, url.find('?')); }

/// The debugger tells of every living script as it is turned on, and is off again before the page can meet it.
Task<> add_scripts(TargetPtr target, Scripts& scripts, const Deadline& deadline) {
  const auto told = std::make_shared<Scripts>();
  cdp::Session& session = target->session;
  session.on<cdp::debugger::ScriptParsed>([held = std::weak_ptr(told)](const auto& event) {
    if (const auto list = held.lock(); list && !event.url.empty())
      list->push_back({event.script_id, event.url, event.source_map_url.value_or("")});
  });
  session.send(cdp::debugger::Enable{});
  const auto disabling = session.send(cdp::debugger::Disable{});
  const Deadline soon = deadline.within(listing_timeout);
  co_await disabling.wait(soon);
  std::ranges::sort(*told, {}, [](const Script& each) { return text::to_number(each.id); });
  for (Script& script : *told) script.target = target;
  std::ranges::move(*told, std::back_inserter(scripts));
}

/// Through the browser, so that its proxy, its cookies and the allowed hosts apply. "" when it cannot be had.
Task<std::string> download(TargetPtr target, std::string url, const Deadline& deadline) {
  if (url.starts_with("data:")) {
    const std::size_t comma = std::min(url.find(','), url.size() - 1);
    co_return url.substr(0, comma).ends_with(";base64") ? text::from_base64(url.substr(comma + 1))
                                                        : io::percent_decode(url.substr(comma + 1));
  }
  std::string content;
  const Deadline soon = deadline.within(listing_timeout);
  try {
    const auto loading = target->session.send(cdp::network::LoadNetworkResource{target->id, url, {false, true}});
    const auto loaded = co_await loading.get(soon);
    const std::string stream = loaded.resource.stream.value_or("");
    for (bool has_ended = stream.empty(); !has_ended && content.size() < largest_map;) {
      const auto reading = target->session.send(cdp::streams::Read{stream});
      const auto piece = co_await reading.get(soon);
      content += piece.base64encoded == true ? text::from_base64(piece.data) : piece.data;
      has_ended = piece.eof;
    }
    target->session.send(cdp::streams::Close{stream});
  } catch (const Error&) {
    deadline.throw_if_cancelled();
    content.clear();
  }
  co_return content;
}

class Tracer {
 public:
  Tracer(Scripts scripts, TargetPtr any_target, const Deadline& deadline)
      : scripts_(std::move(scripts)), any_target_(std::move(any_target)), deadline_(deadline) {}

  Task<> trace(CodePlace& place) {
    const bool is_style = !place.code.empty();
    if (place.url.starts_with("vite://") || place.url.starts_with('/')) co_return co_await trace_vite_file(place);
    const auto script =
        std::find_if(scripts_.rbegin(), scripts_.rend(), [&](const Script& each) { return each.url == place.url; });
    const bool is_known = script != scripts_.rend();
    place.is_outdated = is_known && std::any_of(scripts_.rbegin(), script, [&](const Script& each) {
                          return text::contains(each.url, "t=") &&
                                 without_query(each.url) == without_query(place.url) &&
                                 !text::contains(each.url, "type=");
                        });
    const std::string map_url = is_known && !is_style ? script->map_url : place.source_map;
    place.is_traced = map_url.empty() && (is_known || is_style);
    if (!map_url.empty() && !place.is_library)
      co_await follow_map(is_known ? script->target : any_target_, map_url, place);
  }

 private:
  Task<> follow_map(TargetPtr target, std::string map_url, CodePlace& place) {
    const std::string address = map_url.starts_with("data:") ? map_url : io::resolve_url(map_url, place.url);
    if (!maps_.contains(address)) {
      const std::string content = co_await download(target, address, deadline_);
      maps_[address] =
          io::try_parse_json(content.substr(content.starts_with(")]}") ? content.find('\n') + 1 : 0)).value_or(Json());
    }
    place.is_traced =
        web::trace_to_source(maps_.at(address), map_url.starts_with("data:") ? place.url : address, place);
  }

  /// Vite names a file by its path on the disk. It serves it as a module, whose address ends as that path does.
  Task<> trace_vite_file(CodePlace& place) {
    const std::string path = without_query(place.url);
    const auto module = std::ranges::find_if(scripts_, [&](const Script& each) {
      const std::string served = io::percent_decode(io::parse_url(each.url).value_or(io::Url()).path);
      return served.size() > 1 && path.ends_with(served);
    });
    if (module == scripts_.end()) co_return;
    place.url = without_query(module->url);
    if (place.code.empty()) co_return;
    // What it makes of a style sheet or a template has other lines, and no map by default. So the code is looked for.
    const std::string address = place.url + "?import&raw";
    if (!maps_.contains(address)) {
      const std::string raw = co_await download(module->target, address, deadline_);
      const std::size_t start = std::min(raw.find('"'), raw.size());
      maps_[address] = io::try_parse_json(raw.substr(start, raw.find('\n') - start)).value_or(Json());
    }
    const std::string source = io::to_plain_text(maps_.at(address));
    const std::string code = std::exchange(place.code, "");
    place.line = place.function.empty() ? web::line_of_tag(source, code)
                                        : web::line_of_declaration(source, place.function, code);
    if (place.function.empty() && place.line > 0)
      place.code = text::split(source, '\n').at(static_cast<std::size_t>(place.line) - 1);
    place.is_traced = true;
  }

  Scripts scripts_;  // The oldest first.
  TargetPtr any_target_;
  const Deadline& deadline_;
  std::map<std::string, Json> maps_;
};

/// A bound function is written where the one that it binds is.
Task<Json> location_of(const cdp::Session& session, std::string function, const Deadline& deadline) {
  const auto asking = session.send(cdp::runtime::GetProperties{function, true});
  const auto answer = co_await asking.get(deadline);
  Json location;
  for (std::size_t at = 0; answer.internal_properties && at < answer.internal_properties->size(); ++at) {
    const auto& [name, value] = answer.internal_properties->at(at);
    if (name == "[[TargetFunction]]" && value)
      co_return co_await location_of(session, value->object_id.value_or(""), deadline);
    if (name == "[[FunctionLocation]]" && value) location = value->value.value_or(Json());
  }
  co_return location;
}

}  // namespace

Task<> Debugger::find_sources(std::vector<CodePlace*> places, const Deadline& deadline) {
  const std::vector<TargetPtr> targets = context_.responsive_targets();
  if (targets.empty()) co_return;
  Scripts scripts;
  for (const TargetPtr& target : targets) co_await add_scripts(target, scripts, deadline);
  Tracer tracer(std::move(scripts), targets.front(), deadline);
  for (CodePlace* place : places) co_await tracer.trace(*place);
}

Task<std::vector<CodePlace>> Debugger::locate_functions(std::string frame, std::string script, std::uint32_t element,
                                                        const Deadline& deadline) {
  const Worlds worlds = context_.worlds_of(frame);
  const Handles handles(worlds.target);
  const cdp::Session& session = worlds.target->session;
  const cdp::runtime::RemoteObject list = co_await call_in_page(worlds, script, element, deadline);
  const auto asking = session.send(cdp::runtime::GetProperties{list.object_id.value_or(""), true});
  const auto functions = co_await asking.get(deadline);
  Scripts scripts;
  co_await add_scripts(worlds.target, scripts, deadline);
  std::vector<CodePlace> places;
  for (const auto& [index, function] : functions.result) {
    if (!function || function->type != "function") continue;
    const Json location = co_await location_of(session, function->object_id.value_or(""), deadline);
    const auto holder = std::ranges::find(scripts, io::string_member(location, "scriptId"), &Script::id);
    const auto from_one = [&](const char* name) { return static_cast<int>(io::number_member(location, name)) + 1; };
    places.push_back(holder == scripts.end()
                         ? CodePlace()
                         : CodePlace{"", holder->url, from_one("lineNumber"), from_one("columnNumber")});
  }
  co_return places;
}

}  // namespace tiller::chromium
