#include "web/inspector.hpp"

#include "web/frames.hpp"

namespace tiller::web {
namespace {

/// axe-core takes seconds on a large page.
constexpr Millis audit_timeout{60'000};

/// A function that puts a question to lineage/handlers.js, and gives that part of the answer.
std::string question_for(std::string_view part) {
  return fmt::format(
      "element => {{ const detail = {{ element }}; dispatchEvent(new CustomEvent('tiller-handlers', {{ detail }})); "
      "return detail.{}; }}",
      part);
}

/// Of an element, or with the id 0 of what has happened in the document since `began`. Gives the rest of the answer.
Task<Json> add_handlers(const View& view, const Place& place, Clock::time_point began, std::vector<Handler>& handlers,
                        const Deadline& deadline) {
  const std::string frame = frame_of(place.document)->id;
  const Json answer = co_await view.port().evaluate(frame, question_for("facts"), place.id, deadline);
  Json facts = io::try_parse_json(io::to_plain_text(answer)).value_or(Json());
  // The page measures ages, since its clock need not be ours.
  const auto is_old = [&, age = elapsed_since(began) + Millis(1)](const Json& each) {
    return io::number_member(each, "age") > static_cast<double>(age.count());
  };
  std::vector<CodePlace> places;
  if (Debugger* debugger = view.port().debugger(); debugger != nullptr && !io::member(facts, "handlers").empty())
    places = co_await debugger->locate_functions(frame, question_for("functions"), place.id, deadline);
  const Json& listed = io::member(facts, "handlers");
  if (places.size() != listed.size()) places.assign(listed.size(), CodePlace());
  for (std::size_t at = 0; at < places.size(); ++at) {
    places[at].function = io::string_member(listed[at], "name");
    if (!is_old(listed[at]))
      handlers.push_back({io::string_member(listed[at], "type"), io::string_member(listed[at], "on"), places[at],
                          io::string_member(listed[at], "remark")});
  }
  Json requested = Json::array();
  for (const Json& request : io::member(facts, "requests")) {
    if (!is_old(request)) requested.push_back(io::string_member(request, "address"));
  }
  if (facts.is_object()) facts["requests"] = requested;
  co_return facts;
}

/// The cascade gives each declaration's place in its own sheet.
void place_in_files(std::vector<Style>& styles, const MatchedStyles& matched) {
  for (Style& style : styles) {
    for (Declaration& each : style.declarations) {
      const auto sheet = matched.sheets.find(each.sheet);
      if (sheet == matched.sheets.end()) continue;
      each.place.url = sheet->second.url;
      each.place.source_map = sheet->second.source_map;
      each.place.line += each.place.line > 0 ? sheet->second.line : 0;
      each.place.function = each.selector;
      each.place.code = each.name + ":" + each.value;
    }
  }
}

template <class Method>
Task<> add_findings(const View& view, const DocumentPtr& document, const char* library, Audit& audit,
                    const Deadline& deadline) {
  if (library != nullptr && !document->libraries.contains(library)) {
    co_await view.port().load_library(frame_of(document)->id, library).get(deadline);
    document->libraries.insert(library);
  }
  const Method asking;
  const std::vector<AuditFinding> found = co_await view.ask(document, asking, deadline);
  audit.findings.insert(audit.findings.end(), found.begin(), found.end());
}

/// The browser names only the function that a long task began with. What that called takes a profile, which is of the
/// future: so one audit begins it, and the next one ends it.
Task<> add_profile(const View& view, const DocumentPtr& main, Audit& audit, const Deadline& deadline) {
  Debugger* debugger = view.port().debugger();
  if (debugger == nullptr) co_return;
  auto costs = co_await debugger->take_profile(view.tab()->id(), deadline);
  if (costs) audit.costs = std::move(*costs);
  const runtime::HasLongTasks asking;
  if (!costs) audit.began_profile = co_await view.ask(main, asking, deadline);
  if (audit.began_profile) co_await debugger->start_profile(view.tab()->id(), deadline);
}

}  // namespace

Task<Inspection> examine(View view, Ref ref, std::vector<std::string> properties, Progress& progress) {
  const Place place = view.place_of(ref);
  const Deadline limit = view.guarded(progress.limit());
  const runtime::Examine asking{place.id};
  Inspection found = co_await view.ask(place.document, asking, progress);
  const Json facts = co_await add_handlers(view, place, Clock::now(), found.listeners, limit);
  std::string origin = io::string_member(facts, "origin");
  found.origin = take_stack(origin);
  if (found.origin.size() == 1 && found.origin[0].line == 0 && view.port().debugger() != nullptr)
    found.origin[0].code = found.node.hint;
  MatchedStyles matched{.rules = "{}"};
  Debugger* debugger = view.port().debugger();
  if (debugger != nullptr) matched = co_await debugger->matched_styles(frame_of(place.document)->id, place.id, limit);
  const runtime::Cascade cascading{place.id, matched.rules, std::move(properties)};
  found.styles = co_await view.ask(place.document, cascading, progress);
  found.knows_rules = debugger != nullptr;
  place_in_files(found.styles, matched);
  co_return found;
}

Task<Handling> handling_since(View view, Clock::time_point began, Progress& progress) {
  const Deadline limit = view.guarded(progress.for_answer());
  const std::vector<DocumentPtr> documents = co_await view.documents(limit);
  Handling handling;
  for (const DocumentPtr& document : documents) {
    const Place place{document, 0};
    try {
      const Json facts = co_await add_handlers(view, place, began, handling.handlers, limit);
      for (const Json& address : io::member(facts, "requests"))
        handling.requested.push_back(address.get<std::string>());
      handling.may_lack_some |= document == documents.front() && io::member(facts, "cameLate") != false;
    } catch (const Error& error) {
      // A frame that allows no scripts has no handlers.
      if (document == documents.front() || (error.code() != Code::script && error.code() != Code::stale)) throw;
    }
  }
  co_return handling;
}

Task<Audit> audit(View view, AuditKind kind, Progress& progress) {
  const Deadline limit = view.guarded(progress.within(audit_timeout));
  const runtime::Title greeting;
  const auto shown = co_await ask_shown(view, greeting, progress);
  Audit audit;
  if (kind == AuditKind::performance) {
    co_await add_profile(view, shown.front().document, audit, limit);
    co_await add_findings<runtime::AuditPerformance>(view, shown.front().document, web_vitals_script, audit, limit);
    co_return audit;
  }
  for (const auto& [document, title] : shown) {
    auto work = kind == AuditKind::layout
                    ? add_findings<runtime::AuditLayout>(view, document, nullptr, audit, limit)
                    : add_findings<runtime::AuditAccessibility>(view, document, axe_core_script, audit, limit);
    const auto failure = co_await io::failure_of(std::move(work));
    if (failure && document == shown.front().document) throw Error(*failure);
    audit.lacks_frame |= failure.has_value();
  }
  co_return audit;
}

}  // namespace tiller::web
