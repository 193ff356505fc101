#include "chromium/debugger.hpp"

#include <algorithm>

#include "chromium/scripting.hpp"
#include "io/text.hpp"

namespace tiller::chromium {
namespace {

constexpr int sampling_microseconds = 2000;
constexpr std::size_t most_costs = 5;
constexpr Millis least_cost{10};

/// Vite writes a file's rules into a <style>, which it marks with the file's path.
Task<std::string> file_of(const cdp::Session& session, const cdp::css::CSSStyleSheetHeader& header,
                          const Deadline& deadline) {
  if (!header.owner_node || header.is_inline || !header.source_url.empty()) co_return header.source_url;
  const auto describing = session.send(cdp::dom::DescribeNode{.backend_node_id = header.owner_node});
  const auto described = co_await describing.get(deadline);
  const auto attributes = described.node.attributes.value_or(std::vector<std::string>());
  const auto mark = std::ranges::find(attributes, "data-vite-dev-id");
  co_return attributes.end() - mark > 1 ? "vite://" + *std::next(mark) : "";
}

/// A built-in's time counts as its caller's.
std::vector<Cost> costs_in(const cdp::profiler::Profile& profile) {
  std::map<int, const cdp::profiler::ProfileNode*> parents;
  double samples = 0;
  for (const auto& node : profile.nodes) {
    samples += node.hit_count.value_or(0);
    for (const int child : node.children.value_or(std::vector<int>())) parents[child] = &node;
  }
  std::map<std::tuple<std::string, std::string, int, int>, double> hits;
  for (const auto& node : profile.nodes) {
    const auto* caller = &node;
    while (caller->call_frame.url.empty() && parents.contains(caller->id)) caller = parents.at(caller->id);
    const auto& [name, url, line, column] = caller->call_frame;
    if (!url.empty()) hits[{name, url, line, column}] += node.hit_count.value_or(0);
  }
  std::vector<Cost> costs;
  for (const auto& [call, count] : hits) {
    const auto& [name, url, line, column] = call;
    const Millis spent(
        static_cast<Millis::rep>((profile.end_time - profile.start_time) / 1000 * count / std::max(samples, 1.0)));
    if (spent >= least_cost) costs.push_back({{name, url, line + 1, column + 1}, spent});
  }
  std::ranges::sort(costs, std::greater(), &Cost::spent);
  costs.resize(std::min(costs.size(), most_costs));
  return costs;
}

}  // namespace

Task<std::string> Debugger::expand(std::string frame, std::string object, const Deadline& deadline) {
  const auto calling = context_.target_of(frame)->session.send(
      cdp::runtime::CallFunctionOn{.function_declaration = expand_function, .object_id = object});
  const auto called = co_await calling.get(deadline);
  co_return io::to_plain_text(called.result.value.value_or(Json("")));
}

Task<web::MatchedStyles> Debugger::matched_styles(std::string frame, std::uint32_t element, const Deadline& deadline) {
  const Worlds worlds = context_.worlds_of(frame);
  const Handles handles(worlds.target);
  cdp::Session& session = worlds.target->session;
  const auto headers = std::make_shared<std::vector<cdp::css::CSSStyleSheetHeader>>();
  session.on<cdp::css::StyleSheetAdded>([headers](const auto& event) { headers->push_back(event.header); });
  session.send(cdp::dom::GetDocument{.depth = 0});
  const Subscription enabled(worlds.target.get(), [](Target* target) {
    target->session.send(cdp::css::Disable{});
    target->session.send(cdp::dom::Disable{});
  });
  const auto enabling = session.send(cdp::css::Enable{});
  co_await enabling.get(deadline);
  const cdp::runtime::CallArgument handle = co_await argument_for(worlds, element, deadline);
  const auto requesting = session.send(cdp::dom::RequestNode{handle.object_id.value_or("")});
  const auto node = co_await requesting.get(deadline);
  const auto matching = session.send(cdp::css::GetMatchedStylesForNode{node.node_id});
  const auto matched = co_await matching.get(deadline);

  Json rules = {{"matchedCSSRules", matched.matched_css_rules.value_or(Json::array())},
                {"inherited", matched.inherited.value_or(Json::array())}};
  if (matched.inline_style) rules["inlineStyle"] = *matched.inline_style;
  if (matched.attributes_style) rules["attributesStyle"] = *matched.attributes_style;
  web::MatchedStyles styles{.rules = io::to_text(rules)};
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): more may come while the loop waits
  const std::vector<cdp::css::CSSStyleSheetHeader> sheets = *headers;
  for (const auto& header : sheets) {
    if (!text::contains(styles.rules, io::to_text(header.style_sheet_id))) continue;
    CodePlace& sheet = styles.sheets[header.style_sheet_id];
    sheet.url = co_await file_of(session, header, deadline);
    sheet.source_map = header.source_map_url.value_or("");
    sheet.line = static_cast<int>(header.start_line);
  }
  co_return styles;
}

Task<> Debugger::start_profile(std::string tab, const Deadline& deadline) {
  const TargetPtr target = context_.target_of(tab);
  target->session.send(cdp::profiler::Enable{});
  target->session.send(cdp::profiler::SetSamplingInterval{sampling_microseconds});
  const auto starting = target->session.send(cdp::profiler::Start{});
  co_await starting.get(deadline);
  target->is_profiled = true;
}

Task<std::optional<std::vector<Cost>>> Debugger::take_profile(std::string tab, const Deadline& deadline) {
  const TargetPtr target = context_.target_of(tab);
  if (!std::exchange(target->is_profiled, false)) co_return std::nullopt;
  const auto stopping = target->session.send(cdp::profiler::Stop{});
  target->session.send(cdp::profiler::Disable{});
  try {
    const auto stopped = co_await stopping.get(deadline);
    co_return costs_in(stopped.profile);
  } catch (const cdp::ProtocolError&) {  // It ended with its process.
    co_return std::nullopt;
  }
}

}  // namespace tiller::chromium
