#include "language/goals/hints.hpp"

#include "wire/targets.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t most_hints = 100;

std::optional<core::Locator> locator_at(std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("(//") || rest.starts_with("/html"))
    return wire::locator_for("xpath", std::string(rest));
  const std::size_t mark = rest.find_first_of("=: ");
  const std::string by = text::lower(rest.substr(0, mark));
  if (mark == std::string_view::npos || rest[mark] == ' ' ||
      !text::contains(" xpath css id name class tag ", " " + by + " "))
    return std::nullopt;
  return wire::locator_for(by, std::string(text::trim(rest.substr(mark + 1))));
}

std::string spaced_words(std::string_view text) { return " " + text::join(text::words(text), " ") + " "; }

/// 0 when there is none. A hint is only advice, so one that is wrong or badly written is no error.
Task<Ref> element_of(const Hint& hint, driver::Driver& driver, const Deadline& deadline) {
  const core::PagePtr page = co_await driver.page(deadline);
  core::Progress progress = driver.reading_progress(deadline);
  try {
    const Matches matches = co_await page->find(hint.locator, FindOptions(), progress);
    if (!matches.first.empty()) co_return matches.first.front().node.ref;
  } catch (const Error&) {
    deadline.throw_if_cancelled();
  }
  co_return 0;
}

}  // namespace

std::vector<Hint> parse_hints(std::string_view text) {
  std::vector<Hint> hints;
  for (const std::string& line : text::split_list(text, '\n')) {
    for (std::size_t start = 1; start < line.size() && hints.size() < most_hints; ++start) {
      if (!text::is_space(line[start - 1]) && line[start - 1] != '=' && line[start - 1] != ':') continue;
      const auto locator = locator_at(std::string_view(line).substr(start));
      const std::string name = text::join(text::words(line.substr(0, start)), " ");
      // In "First name = //input" the strategy's word is part of the name.
      if (!locator || name.empty() || locator->query()->value.empty() ||
          (locator->query()->by != core::Strategy::xpath && locator->query()->value.starts_with("//")))
        continue;
      hints.push_back({name, *locator});
      break;
    }
  }
  return hints;
}

Task<core::Command> aim_by_hint(core::Command operation, const std::string& sentence, const std::vector<Hint>& hints,
                                driver::Driver& driver, const Deadline& deadline) {
  const core::Locator* target = operation.target();
  const core::Query* own = target != nullptr ? target->query() : nullptr;
  if (own == nullptr || operation.is<command::DragAndDrop>() || !own->within.empty() || target->takes_first ||
      target->steps.size() > 1)
    co_return operation;
  // What is typed names nothing.
  const std::string typed = spaced_words(operation.entered_text());
  std::string said = spaced_words(sentence);
  if (const std::size_t at = said.find(typed); at != std::string::npos) said.replace(at, typed.size(), " ");
  const Hint* named = nullptr;
  for (const Hint& hint : hints) {
    if (text::contains(said, spaced_words(hint.name)) && (named == nullptr || hint.name.size() > named->name.size()))
      named = &hint;
  }
  // "Click Search history" does not name the hint "search".
  if (named == nullptr || !text::contains(spaced_words(named->name), spaced_words(own->name.value_or(own->value))))
    co_return operation;
  const Ref ref = co_await element_of(*named, driver, deadline);
  if (ref == 0) co_return operation;
  for (core::Locator* each : operation.targets()) *each = named->locator;
  co_return operation;
}

Task<text::Strings> describe_hints(const std::vector<Hint>& hints, driver::Driver& driver, const Deadline& deadline) {
  text::Strings lines;
  for (const Hint& hint : hints) {
    const Ref ref = co_await element_of(hint, driver, deadline);
    if (ref != 0) lines.push_back(fmt::format("\"{}\" is e{}", hint.name, ref));
  }
  co_return lines;
}

}  // namespace tiller::language
