#include "wire/debugging.hpp"

#include <algorithm>
#include <map>

#include "wire/render.hpp"
#include "wire/report.hpp"

namespace tiller::wire {
namespace {

/// With its markup's name, by which it is found in the source.
std::string marked(Node node, const Secrets& secrets) {
  return fmt::format("{}{} [e{}]", escape(node.hint),
                     node.name.empty() ? "" : " " + quote(secrets.redact(std::move(node.name))), node.ref);
}

std::string render_declaration(const Declaration& each) {
  constexpr std::array<const char*, 3> standings{"won", "lost", "invalid"};
  const std::string source = each.is_browsers         ? "the browser's default"
                             : each.place.url.empty() ? ""
                                                      : render_place(each.place);
  return fmt::format("{}{} {} {{ {}: {} }}{}{}", standings.at(static_cast<std::size_t>(each.standing)),
                     each.is_inherited ? ", inherited" : "", text::shorten(text::squeeze(each.selector), 120),
                     each.name, text::shorten(text::squeeze(each.value), 120), source.empty() ? "" : " ", source);
}

/// The application's own, each once.
text::Strings render_handlers(const std::vector<Handler>& handlers, const Secrets& secrets) {
  text::Strings lines;
  for (const Handler& each : handlers) {
    const std::string call = secrets.mask(render_call(each.place));
    const std::string line =
        fmt::format("{} on {}: {}{}", escape(each.event), escape(each.on), call.empty() ? "a function" : call,
                    each.remark.empty() ? "" : ", " + escape(each.remark));
    if (!each.place.is_library && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
}

std::string without_handler(const Handling& handling) {
  if (handling.may_lack_some)
    return "no handler is known to have run; the page had loaded before tiller came, so reload it to be sure";
  return handling.handlers.empty()
             ? "no handler ran"
             : "no handler ran, as far as can be seen: only those of libraries, which may call others";
}

}  // namespace

Listing to_listing(const outcome::Inspected& inspected, const Secrets& secrets) {
  const auto& [node, box, hindrances, listeners, origin, styles, knows_rules] = inspected.inspection;
  text::Strings lines;
  for (const auto& [what, cause] : hindrances)
    lines.push_back(cause ? fmt::format("{} of {}", what, marked(*cause, secrets)) : what);
  Json value = {{"ref", fmt::format("e{}", node.ref)},
                {"box", {{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}}},
                {"hindrances", lines},
                {"listeners", render_handlers(listeners, secrets)},
                {"styles", Json::object()}};
  if (lines.empty()) lines.emplace_back("nothing hides or covers it");
  if (const CodePlace* own = own_call_in(origin)) lines.push_back("written in " + secrets.mask(render_call(*own)));
  for (const Json& listener : value["listeners"]) lines.push_back(listener.get<std::string>());
  if (value["listeners"].empty())
    lines.emplace_back(listeners.empty() ? "no listeners of its own"
                                         : "no listeners but those of libraries, which may call others");
  for (const Style& style : styles) {
    text::Strings rules;
    std::ranges::transform(style.declarations, std::back_inserter(rules), render_declaration);
    value["styles"][style.name] = {{"value", style.value}, {"rules", rules}};
    const std::string head = fmt::format("{}: {}", escape(style.name), text::shorten(text::squeeze(style.value), 120));
    lines.push_back(rules.empty() ? head + (knows_rules ? ", set by no rule" : "")
                                  : head + (rules.size() > 1 ? "\n  " : "; ") + text::join(rules, "\n  "));
  }
  if (!knows_rules) lines.emplace_back("this browser does not tell which rules apply");
  const std::string heading =
      fmt::format("{}, {:.0f} by {:.0f} at {:.0f}, {:.0f}", marked(node, secrets), box.width, box.height, box.x, box.y);
  return {paged(heading, lines, inspected.cursor), std::move(value)};
}

Listing to_listing(const outcome::Audited& audited, const Secrets& secrets) {
  constexpr std::array<const char*, 5> severities{"critical", "serious", "moderate", "minor", "note"};
  const Audit& audit = audited.audit;
  text::Strings lines;
  Json value = Json::array();
  for (const auto& [severity, title, details, elements, count] : audit.findings) {
    text::Strings cases;
    Json refs = Json::array();
    for (std::size_t at = 0; at < std::max(details.size(), elements.size()); ++at) {
      const std::string detail =
          at < details.size() ? text::shorten(text::squeeze(secrets.mask(details[at])), 250) : "";
      if (at < elements.size()) refs.push_back(fmt::format("e{}", elements[at].ref));
      cases.push_back(at >= elements.size() ? detail
                                            : marked(elements[at], secrets) + (detail.empty() ? "" : ": " + detail));
    }
    const char* rating = severities.at(static_cast<std::size_t>(severity));
    value.push_back({{"severity", rating}, {"title", title}, {"count", count}, {"refs", refs}, {"cases", cases}});
    if (count > cases.size()) cases.push_back(fmt::format("and {} more", count - cases.size()));
    lines.push_back(fmt::format("{}: {}{}{}", rating, text::squeeze(title), cases.empty() ? "" : "\n  ",
                                text::join(cases, "\n  ")));
  }
  if (!audit.costs.empty()) lines.emplace_back("since the last audit, the time went to:");
  for (const auto& [place, spent] : audit.costs)
    lines.back() += fmt::format("\n  {} ms in {}", spent.count(), secrets.mask(render_call(place)));
  if (audit.began_profile)
    lines.emplace_back("to find the functions and lines that take the time, repeat the slow step and audit again");
  if (audit.lacks_frame) lines.emplace_back("a frame could not be audited");
  return {paged(text::counted(audit.findings.size(), "finding"), lines, audited.cursor), std::move(value)};
}

Listing to_listing(const outcome::Explained& explained, const Secrets& secrets) {
  const auto& [action, handling, requests, messages, cursor] = explained;
  text::Strings lines = handling ? render_handlers(handling->handlers, secrets) : text::Strings();
  if (action.is_input && lines.empty())
    lines.push_back(handling ? without_handler(*handling)
                             : "its document has gone, and with it the record of its handlers");
  std::multimap<Clock::time_point, std::string> effects;
  for (const NetworkEntry& entry : requests)
    effects.emplace(entry.started, "request " + render_request(entry, true, secrets));
  for (const LoggedMessage& message : messages)
    effects.emplace(message.at, "console " + render_message(message, secrets));
  for (const auto& [time, line] : effects) lines.push_back(line);
  if (requests.empty()) lines.emplace_back("no request");
  Changes changes = action.changes.value_or(Changes());
  std::erase_if(changes.deltas, [](const Delta& each) { return each.is_background; });
  for (Delta& delta : changes.deltas) {
    redact(delta.before, secrets);
    redact(delta.after, secrets);
  }
  const std::string told = text::replace_all(render_changes(changes), "\n", "\n  ");
  lines.push_back(!action.changes ? "if the page changed, that follows below"
                  : told.empty()  ? "no change on the page"
                                  : "changed:\n  " + told);
  return {paged(action.line, lines, cursor), lines};
}

}  // namespace tiller::wire
