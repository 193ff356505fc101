#include "wire/report.hpp"

#include "io/overloaded.hpp"
#include "io/text.hpp"
#include "wire/debugging.hpp"
#include "wire/events.hpp"
#include "wire/failures.hpp"
#include "wire/findings.hpp"
#include "wire/lines.hpp"
#include "wire/render.hpp"

namespace tiller::wire {
namespace {

using namespace outcome;

constexpr std::size_t longest_value_shown = 20'000;

/// Gives a report the line and the value of its outcome.
class OutcomeWriter {
 public:
  OutcomeWriter(Report& report, const Secrets& secrets) : report_(report), secrets_(secrets) {}

  void operator()(std::monostate /*none*/) const {}

  void operator()(const Pointed& done) const {
    constexpr std::array<std::string_view, 4> verbs{"clicked", "double-clicked", "right-clicked", "hovered over"};
    constexpr std::array<std::string_view, 4> inputs{"a click", "a double click", "a right click", "the mouse"};
    const auto gesture = static_cast<std::size_t>(done.gesture);
    say_done(acted(verbs.at(gesture)), acted(fmt::format("{} to", inputs.at(gesture))));
  }
  void operator()(const Sent& done) const { say_done("the page took " + done.what, done.what, done.value); }
  void operator()(const ClickedAt& done) const {
    const std::string place = fmt::format("at {}, {}", done.point.x, done.point.y);
    say_done("clicked " + place, "a click " + place);
  }
  void operator()(const Dragged& /*done*/) const {
    const Nodes& ends = report_.targets;
    const std::string way = identify(ends.at(0)) + (ends.size() > 1 ? " to " + identify(ends[1]) : "");
    say_done("dragged " + way, "a drag of " + way);
  }
  void operator()(const Scrolled& done) const {
    say_done(!done.position ? "scrolled"
             : done.position->end > 0
                 ? fmt::format("scrolled to {:.0f} of {:.0f} px", done.position->at, done.position->end)
                 : "scrolled, as far as there was room",
             "a scroll");
  }
  void operator()(const Filled& done) const {
    say_done(acted("filled") + (done.is_reformatted ? "; its value is now " + quote(secrets_.redact(*done.value)) : ""),
             acted("the text to"), done.value ? Json(*done.value) : Json());
  }
  void operator()(const Selected& done) const {
    say_done(acted(fmt::format("selected {} in", quote(done.value))),
             acted(fmt::format("the choice {} to", quote(done.value))), done.value);
  }
  void operator()(const TextSelected& done) const {
    say_done(acted(fmt::format("selected the text {} in", quote(secrets_.redact(done.text), 100))),
             acted("a selection to"), done.text);
  }
  void operator()(const Pasted& /*done*/) const { say_done(acted("pasted into"), acted("a paste to")); }
  void operator()(const Toggled& done) const {
    const std::string state = done.is_checked ? "checked" : "unchecked";
    say_done(acted(done.was_so_already ? "already " + state + ":" : state), acted("a click to"));
  }
  void operator()(const Pressed& done) const { say_done("pressed " + escape(done.key), "the key " + escape(done.key)); }
  void operator()(const Typed& done) const {
    const std::string characters = text::counted(done.characters, "character");
    say_done("typed " + characters, characters);
  }
  void operator()(const Uploaded& done) const {
    text::Strings names;
    for (const auto& name : done.names) names.push_back(quote(name));
    const std::string files = text::join(names, ", ");
    say_done(acted(done.were_dropped ? fmt::format("dropped {} on", files) : fmt::format("gave {} to", files)),
             acted(files + " to"));
  }
  void operator()(const Answered& done) const {
    say(fmt::format("{} the {} {}", done.was_accepted ? "accepted" : "dismissed", done.dialog.type,
                    quote(done.dialog.message)));
  }

  void operator()(const Navigated& done) const {
    const std::string address = escape(text::shorten(secrets_.redact(done.asked), 200));
    say_done(done.was_download ? address + " is a download, and the page is as it was"
                               : "navigated to " + address +
                                     (done.status >= 400 ? fmt::format(", which came with HTTP {}", done.status) : ""),
             "a request for " + address, done.arrived);
  }
  void operator()(const Traversed& done) const {
    say_done(done.steps < 0 ? "went back" : done.steps > 0 ? "went forward" : "reloaded", "a step in history");
  }
  void operator()(const Resized& done) const {
    say(fmt::format("set the viewport to {} by {}", done.width, done.height));
  }

  void operator()(const Paused& done) const { say(fmt::format("paused for {} ms", done.duration.count())); }
  void operator()(const Found& done) const { say(acted("found"), fmt::format("e{}", done.element.node.ref)); }
  void operator()(const Read& done) const {
    const Node& node = report_.targets.at(0);
    const std::string text = secrets_.redact(done.text);
    say((node.name == text::squeeze(text) ? fmt::format("read {} [e{}]", node.role, node.ref) : acted("read")) + ": " +
            quote(text, longest_value_shown),
        done.text);
  }
  void operator()(const Checked& done) const {
    text::Strings claims;
    text::Strings parts;
    for (const core::Finding& finding : done.findings) {
      const auto* baseline = finding.replaced_baseline ? finding.condition.as<condition::LooksLike>() : nullptr;
      if (baseline == nullptr) claims.push_back(describe_claim(finding));
      if (baseline != nullptr)
        parts.push_back(
            "replaced the baseline " + baseline->baseline +
            (finding.number >= 400 ? fmt::format(", with a page that came with HTTP {}", finding.number) : ""));
    }
    if (!claims.empty()) parts.insert(parts.begin(), "found " + text::join(claims, " and "));
    say(text::join(parts, "; "));
  }
  void operator()(const Evaluated& done) const {
    secrets_.redact_all(report_.value = done.value);
    const std::string shown = io::to_text(report_.value);
    report_.line = "evaluated to " + text::shorten(shown, longest_value_shown);
    if (shown.size() > longest_value_shown) report_.line += fmt::format(" ({} bytes in all)", shown.size());
  }
  void operator()(const PictureSaved& done) const {
    say(fmt::format("saved a screenshot of {} by {} to {}{}", done.size.width, done.size.height, done.path.string(),
                    describe_omissions(done.omissions)),
        done.path.string());
  }
  void operator()(const PdfSaved& done) const { say("saved a PDF to " + done.path.string(), done.path.string()); }

  void operator()(const Responded& done) const {
    const NetworkEntry& entry = done.exchange.entry;
    Json headers = Json::object();
    for (const auto& [name, value] : done.exchange.headers) headers[name] = value;
    say(fmt::format("{} {} gave {}{}{}", entry.method, escape(entry.url), entry.status,
                    entry.response_body.empty() ? "" : ": ", text::squeeze(entry.response_body)),
        {{"status", entry.status}, {"headers", headers}, {"body", done.exchange.body}});
  }
  void operator()(const Routed& done) const {
    const core::RouteAnswer& answer = done.route.answer;
    say(fmt::format("requests to {} now {}", quote(done.route.pattern),
                    answer.kind == core::RouteAnswer::Kind::abort ? "fail" : fmt::format("get {}", answer.status)));
  }
  void operator()(const Unrouted& done) const { say("removed " + text::counted(done.count, "mock")); }
  void operator()(const Emulated& done) const {
    const auto& [locale, timezone, position, color_scheme, is_offline, device, media, motion, network, slowdown, tab] =
        done.changes;
    text::Strings parts;
    if (locale) parts.push_back("the locale is " + *locale);
    if (timezone) parts.push_back("the time zone is " + escape(*timezone));
    if (position) parts.push_back(fmt::format("the position is {}, {}", position->latitude, position->longitude));
    if (color_scheme) parts.push_back(fmt::format("the colour scheme is {}", core::name_of(*color_scheme)));
    if (is_offline) parts.emplace_back(*is_offline ? "the browser is offline" : "the browser is online");
    if (device)
      parts.push_back(fmt::format("the device is {}, {} by {}", escape(device->name), device->viewport.width,
                                  device->viewport.height));
    if (media) parts.push_back("the media is " + *media);
    if (motion) parts.emplace_back(*motion == "reduce" ? "motion is reduced" : "motion is not reduced");
    if (network) parts.push_back("the network's speed is " + network->name);
    if (slowdown) parts.push_back(fmt::format("the processor takes {} times as long", *slowdown));
    say(text::join(parts, "; "));
  }
  void operator()(const ClockSet& done) const {
    const std::string time = text::iso_time(done.since_1970.count());
    say("the clock stands at " + time, time);
  }
  template <class Listed>
    requires requires(const Listed& done) { done.cursor; }
  void operator()(const Listed& done) const {
    Listing listing = to_listing(done, secrets_);
    say(std::move(listing.line), std::move(listing.value));
  }
  void operator()(const HarMoved& done) const {
    const std::string requests = text::counted(done.requests, "request");
    const std::string lack = done.without_body == 0
                                 ? ""
                                 : fmt::format("; left out: the answers to {}, whose bodies {}", done.without_body,
                                               done.saved_to ? "the browser no longer has" : "the file lacks");
    if (!done.saved_to) return say("the file now answers " + requests + lack);
    say(fmt::format("saved {} to {}{}", requests, done.saved_to->string(), lack), done.saved_to->string());
  }
  void operator()(const StorageChanged& done) const {
    const std::string kind =
        done.area == core::Storage::cookie ? "cookie" : fmt::format("{} storage item", core::name_of(done.area));
    say(done.key_set ? fmt::format("set the {} {}", kind, quote(*done.key_set))
                     : "removed " + text::counted(done.removed, kind));
  }
  void operator()(const StateMoved& done) const {
    const std::string what = fmt::format("{} and the storage of {}", text::counted(done.cookies, "cookie"),
                                         text::counted(done.origins, "origin"));
    const std::string lack = done.left_out.empty() ? "" : "; left out: " + text::join(done.left_out, ", ");
    if (!done.saved_to) return say("loaded " + what + lack);
    say(fmt::format("saved {} to {}{}", what, done.saved_to->string(), lack), done.saved_to->string());
  }

  void operator()(const TabsListed& done) const {
    say(text::counted(done.tabs.size(), "tab") + ":", Json::array());
    for (const TabInfo& tab : done.tabs) {
      const bool is_current = tab.number == done.current;
      report_.value.push_back({{"tab", tab.number}, {"url", tab.url}, {"title", tab.title}, {"current", is_current}});
      report_.line +=
          fmt::format("\n {} {} {}{}", tab.number, quote(tab.title, 100), escape(text::shorten(tab.url, 200)),
                      is_current     ? " current"
                      : tab.is_users ? " the user's"
                                     : "");
    }
  }
  void operator()(const TabOpened& done) const {
    say(fmt::format("opened tab {}, which is now current", done.tab), done.tab);
  }
  void operator()(const TabSwitched& done) const { say(fmt::format("switched to tab {}", done.tab)); }
  void operator()(const TabClosed& /*done*/) const { say("closed the tab"); }
  void operator()(const BrowserStarted& done) const {
    say(fmt::format("{} {}{}", done.was_running ? "already running:" : "started", core::name_of(done.platform),
                    done.lacks_display ? ", headless because there is no display" : ""));
  }
  void operator()(const UserSwitched& done) const { say("switched to the user " + quote(done.name)); }
  void operator()(const SessionClosed& /*done*/) const { say("closed the session"); }

 private:
  void say(std::string line, Json value = nullptr) const {
    report_.line = std::move(line);
    report_.value = std::move(value);
  }

  /// An action is told of as `done` only on evidence. Otherwise the line says no more than what was `sent`.
  void say_done(std::string done, const std::string& sent, Json value = nullptr) const {
    const Evidence& evidence = *report_.evidence();
    say(evidence.is_confirmed() ? std::move(done)
                                : fmt::format("sent {}; unverified, since {}", sent, evidence.reason()),
        std::move(value));
  }

  [[nodiscard]] std::string acted(std::string_view done) const {
    return fmt::format("{} {}{}", done, identify(report_.targets.at(0)),
                       report_.matches > 1 ? fmt::format(" (the first of {} matches)", report_.matches) : "");
  }

  Report& report_;
  const Secrets& secrets_;
};

}  // namespace

Report make_report(const core::Command& command, core::Result result, const Secrets& secrets) {
  Report report{std::move(result), std::string(command.type())};
  redact(report.targets, secrets);
  for (const core::Dialog& alert : report.alerts)
    report.alert_lines.push_back(secrets.redact(describe(core::Event{event::DialogAnswered{alert}})));
  if (report.error) {
    report.error = report.error->reworded(secrets.redact(describe_failure(command, report, secrets)));
    return report;
  }
  std::visit(OutcomeWriter(report, secrets), report.outcome);
  for (const auto& correction : report.corrections) report.line += "; " + describe(core::Event{correction});
  if (secrets.is_empty()) return report;
  report.line = secrets.redact(std::move(report.line));
  const auto* evaluated = report.as<Evaluated>();
  secrets.redact_all(report.exact_value.emplace(evaluated != nullptr ? evaluated->value : report.value),
                     Audience::program);
  if (evaluated == nullptr) secrets.redact_all(report.value);
  return report;
}

bool Report::needs_attention() const {
  const auto* checked = as<Checked>();
  const auto* state = as<StateMoved>();
  const auto* har = as<HarMoved>();
  return is_ok() &&
         ((har != nullptr && har->without_body > 0) || (evidence() != nullptr && !evidence()->is_confirmed()) ||
          (state != nullptr && !state->left_out.empty()) ||
          (checked != nullptr && std::ranges::any_of(checked->findings, &core::Finding::replaced_baseline)));
}

Json Report::to_json() const {
  Json json = {{"type", type}, {"ok", is_ok()}, {"delivered", name_of(delivery)}};
  if (const Evidence* seen = error ? nullptr : evidence()) json["verified"] = seen->is_confirmed();
  if (!value.is_null()) json["value"] = value;
  text::Strings notes = alert_lines;
  if (needs_attention() || (is_ok() && !corrections.empty())) notes.push_back(line);
  if (!notes.empty()) json["notes"] = notes;
  if (error) json["error"] = {{"code", tiller::name_of(error->code())}, {"message", error->what()}};
  return json;
}

std::string_view name_of(core::Delivery delivery) {
  return delivery == core::Delivery::no ? "no" : delivery == core::Delivery::yes ? "yes" : "unknown";
}

void redact(Nodes& nodes, const Secrets& secrets) {
  if (secrets.is_empty()) return;
  for_each_node(nodes, [&](Node& node) {
    for (std::string* text : {&node.name, &node.hint, &node.within}) *text = secrets.redact(std::move(*text));
    if (node.value) node.value = secrets.redact(std::move(*node.value));
  });
}

}  // namespace tiller::wire
