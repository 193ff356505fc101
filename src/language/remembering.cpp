// How an agent finds, stores and heals the replay cache's entries.
#include <algorithm>

#include "language/agent.hpp"
#include "language/replay/migration.hpp"
#include "language/replay/replay_entry.hpp"
#include "language/view/schema.hpp"

namespace tiller::language {
namespace {

/// Whether it holds something of the page that may follow from a parameter, as a total follows from a quantity.
bool is_particular(const Json& entry, const std::string& step) {
  const auto is_foreign = [&](const Json& text) {
    const std::string rest = without_names(io::to_plain_text(text));
    return !text::words(rest).empty() && !mentions(step, rest);
  };
  for (const Json& effect : io::member(entry, "effect")) {
    const Json& what = effect.front();
    if (what.is_object() ? std::any_of(what.begin(), what.end(), is_foreign)
                         : has_digit(without_names(io::to_plain_text(what))) && !effect.contains("holds"))
      return true;
  }
  return io::flag_member(entry, "is_judgement") || text::contains(io::to_text(entry), "\"fingerprint\"");
}

}  // namespace

store::CacheKey Agent::key_for(const char* kind, const std::string& step) {
  parameters.today = driver_.today();
  const std::string page = store::url_pattern(driver_.secrets().redact(driver_.url()));
  return {kind, driver_.secrets().redact(text::squeeze(step)), parameters.only_varying().abstract(page)};
}

text::Strings Agent::stored_forms_of(const std::string& step) const {
  return {step, parameters.only_varying().abstract(step), parameters.abstract(step)};
}

std::optional<Json> Agent::entry_of(const store::CacheKey& key) const {
  for (const std::string& step : stored_forms_of(key.step)) {
    if (auto entry = cache_.find({key.kind, step, key.page}))
      return std::optional<Json>(std::in_place, migrated(std::move(*entry)));
  }
  return std::nullopt;
}

Parameters Agent::parameters_for(const Json& entry) const {
  Parameters all = parameters;
  for (const auto& [name, value] : io::member(entry, "with").items()) all.add({name, io::to_plain_text(value)});
  return all;
}

void Agent::remember(const store::CacheKey& key, Json entry, const std::optional<Json>& earlier,
                     const std::string& miss) {
  // An entry serves other values only if it uses each just as it was given.
  const std::string work = io::to_text(io::member(entry, entry.contains("operations") ? "operations" : "formula"));
  const auto is_unused = [&](const Parameter& each) {
    const std::string name = "${" + each.name + "}";
    return text::contains(parameters.abstract(key.step), name) && !text::contains(work, name);
  };
  const text::Strings forms = stored_forms_of(key.step);
  const bool serves_others = std::ranges::none_of(parameters.all(), is_unused) && !is_particular(entry, key.step);
  const bool serves_other_runs =
      std::ranges::none_of(parameters.all(), [&](const Parameter& each) { return each.varies && is_unused(each); });
  std::string step = forms[serves_others ? 2 : serves_other_runs ? 1 : 0];
  // Or the earlier one would still be found first.
  if (const std::string old = earlier ? io::string_member(*earlier, "step") : step;
      std::ranges::find(forms, old) < std::ranges::find(forms, step))
    step = old;
  if (text::contains(forms[1], "${unique}") && !text::contains(step, "${unique}")) return;
  for (const Parameter& each : parameters.all()) {
    const std::string name = "${" + each.name + "}";
    if (each.name != "unique" && !text::contains(step, name) && text::contains(io::to_text(entry), name))
      entry["with"][each.name] = each.value;
  }

  Json texts = Json::array({step, key.page});
  const Json flat = entry.flatten();
  for (const auto& [path, value] : flat.items()) {
    // A fingerprint is a hash, which has the shape of a key.
    if (!path.ends_with("/fingerprint")) texts.push_back(value);
  }
  if (driver_.secrets().holds_credential(texts)) return;
  cache_.put({key.kind, step, key.page}, entry);
  entry["kind"] = key.kind;
  if (earlier)
    healings.push_back(fmt::format("healed {}, since {}\n  before: {}\n  after: {}", wire::quote(step), miss,
                                   text::join(describe_entry(*earlier), "; "),
                                   text::join(describe_entry(entry), "; ")));
}

std::string Agent::how_to_record_again(const Json& entry) const {
  const store::CacheKey key{io::string_member(entry, "kind"), io::string_member(entry, "step"),
                            io::string_member(entry, "page")};
  return fmt::format("if that is right now, delete {} and run with a model",
                     fs::proximate(cache_.path_of(key)).string());
}

void Agent::require_recording(const store::CacheKey& key, const std::string& miss) {
  if (!options_.is_frozen && model_.is_wanted()) return;
  if (miss.empty() && options_.is_frozen) {
    const text::Strings forms = stored_forms_of(key.step);
    for (const auto& [file, entry] : cache_.entries()) {
      if (io::string_member(entry, "kind") == key.kind &&
          std::ranges::count(forms, io::string_member(entry, "step")) > 0)
        throw Error(Code::mismatch,
                    "expected the page {}, on which this step was recorded, but it is {}; if the step is new here, run "
                    "it with a model",
                    io::string_member(entry, "page"), key.page);
    }
  }
  needs_recording = options_.is_frozen || !miss.empty();
  if (options_.is_frozen)
    throw Error(Code::stale, "it needs recording{}: the replay cache is frozen, and {}", miss.empty() ? "" : " again",
                miss.empty() ? "has no entry for this step here" : "its entry no longer applies: " + miss);
  if (!miss.empty())
    throw Error::unavailable(Code::model,
                             fmt::format("it needs recording again ({}), and no model is set up to do that", miss));
  require_model(key.step, key.kind == "check");
}

}  // namespace tiller::language
