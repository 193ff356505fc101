#include "session/transcript.hpp"

#include <set>
#include "core/durable.hpp"
#include "language/grammar/grammar.hpp"
#include "settings/credentials.hpp"
#include "wire/commands.hpp"
#include "wire/targets.hpp"

namespace tiller::session {
namespace {

constexpr std::size_t most_recorded = 1000;
/// How a suite writes a $ that starts no placeholder.
constexpr std::string_view plain_dollar = "${$}";

/// Operations that only look, or whose effect is on the disk, have no place in a test.
bool is_worth_replaying(const core::Command& operation) {
  using namespace command;
  return !operation.is<FindElement, GetElementText, ListTabs, GetConsole, GetNetwork, Inspect, command::Audit, Explain,
                       SaveHar, GetStorage, TakeScreenshot, SavePdf, SaveState, StartBrowser>();
}

/// Gives each distinct credential a placeholder of its own.
class Placeholders {
 public:
  explicit Placeholders(const Secrets& secrets) : secrets_(secrets) {}

  std::string stand_in_for(const std::string& value, const std::string& name) {
    if (!Secrets::named_in(value).empty()) return value;
    if (!by_value_.contains(value)) {
      const std::string stem = name.empty() ? "TOKEN" : text::upper(text::replace_all(text::slug(name, 40), "-", "_"));
      std::string unused = stem;
      const auto is_taken = [&] {
        return secrets_.is_named(unused) ||
               std::ranges::any_of(by_value_, [&](const auto& each) { return each.second == unused; });
      };
      for (int count = 2; is_taken() && !secrets_.has_value(unused, value); ++count)
        unused = fmt::format("{}_{}", stem, count);
      by_value_[value] = unused;
    }
    return "${secret." + by_value_.at(value) + "}";
  }

  /// `name` is that of the member that holds the value, if the user chose it.
  void put_into(Json& value, const std::string& name) {
    if (value.is_structured()) {
      for (const auto& [key, part] : value.items())
        put_into(part, value.is_object() && !is_credential_name(name) ? key : name);
    } else if (is_credential_name(name) &&
               (value.is_number() || (value.is_string() && !value.get<std::string>().empty()))) {
      value = stand_in_for(io::to_plain_text(value), name);
    } else if (value.is_string()) {
      const Secrets::Replacer replace = [this](const auto& found, const auto& its_name) {
        // The password "admin" is not what the user name "admin" or the path /admin stand for.
        const bool is_word = std::ranges::all_of(found, [](char each) { return each >= 'a' && each <= 'z'; });
        return is_word && passwords.contains(found) ? std::string(found) : stand_in_for(found, its_name);
      };
      value = secrets_.mask(value.get<std::string>(), replace);
    }
  }

  std::set<std::string> passwords;

 private:
  const Secrets& secrets_;
  Variables by_value_;
};

}  // namespace

void Transcript::add(core::Command operation, const wire::Report& result, const Secrets& secrets) {
  if (!result.is_ok() || !is_worth_replaying(operation)) return;
  is_cut_ |= steps_.size() == most_recorded;
  if (is_cut_) return;
  if (result.typed_a_password && operation.entered_text().empty()) {
    ++unrecorded_;
    return;
  }
  const std::vector<core::Locator*> targets = operation.targets();
  for (core::Locator* target : targets) {
    if (target->ref() == 0 && wire::can_write(*target)) continue;
    unrecorded_ += result.targets.empty() ? 1U : 0U;
    if (result.targets.empty()) return;
    *target = core::durable_locator(target == targets.front() ? result.targets.front() : result.targets.back());
  }
  try {
    std::ignore = wire::to_json(operation);
  } catch (const Error&) {  // A sentence may check what no operation can spell.
    ++unrecorded_;
    return;
  }
  // A password that a sentence spelt out has a name only until the next sentence.
  bool was_spelt_out = false;
  operation.for_each_text([&](std::string& text) {
    if (!text::contains(text, "${secret.STEP_PASSWORD")) return;
    text = secrets.expand(text);
    was_spelt_out = true;
  });
  steps_.push_back({std::move(operation), result.typed_a_password || was_spelt_out});
}

void Transcript::add_input(core::Command operation, bool enters_password, std::size_t replaced) {
  steps_.erase(steps_.end() - static_cast<std::ptrdiff_t>(std::min(replaced, steps_.size())), steps_.end());
  enters_password &= !operation.entered_text().empty();
  steps_.push_back({std::move(operation), enters_password});
}

std::string Transcript::to_test(const std::string& title, const std::string& name, const Secrets& secrets) const {
  if (steps_.empty()) return {};
  Placeholders placeholders(secrets);
  for (const auto& [recorded, enters_password] : steps_) {
    if (!enters_password) continue;
    placeholders.passwords.insert(recorded.entered_text());
    placeholders.stand_in_for(recorded.entered_text(), "PASSWORD");
  }
  std::string steps;
  for (const auto& [recorded, enters_password] : steps_) {
    Json operation = wire::to_json(recorded);
    for (const auto& [field, value] : operation.items()) {
      const bool is_password = field == "password" || (field == "text" && enters_password);
      if (is_password && value.is_string())
        value = placeholders.stand_in_for(value.get<std::string>(), field == "text" ? "PASSWORD" : "HTTP_PASSWORD");
      const bool is_tillers_own = field == "type" || field == "by" || field == "targetBy" || field == "key";
      if (!is_password && !is_tillers_own) placeholders.put_into(value, "");
    }
    const std::string sentence = text::replace_all(language::to_sentence(wire::read_command(operation)), "${",
                                                   fmt::format("{}{{", plain_dollar));
    steps += "- " + text::replace_all(sentence, fmt::format("{}{{secret.", plain_dollar), "${secret.") + "\n";
  }
  std::string notes;
  const auto named = Secrets::named_in(steps);
  for (const std::string& secret : std::set<std::string>(named.begin(), named.end()))
    notes += fmt::format("This test needs `TILLER_SECRET_{}`.\n\n", secret);
  if (unrecorded_ > 0)
    notes +=
        fmt::format("Left out, because they have no stable target or no operation, or press a password's key: {}.\n\n",
                    text::counted(unrecorded_, "step"));
  if (is_cut_) notes += fmt::format("Only the first {} steps were recorded.\n\n", most_recorded);
  return fmt::format("# {}\n\n{}## {}\n\n{}", title, notes, name, steps);
}

}  // namespace tiller::session
