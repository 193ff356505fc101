#include "wire/findings.hpp"

#include <algorithm>

#include "io/overloaded.hpp"
#include "io/text.hpp"
#include "wire/lines.hpp"
#include "wire/targets.hpp"

namespace tiller::wire {
namespace {

std::string first_difference(const core::Finding& finding) {
  if (!finding.seen) return "";
  const auto shown = [](const std::string& line) {
    return line.empty() ? "nothing more" : "`" + text::shorten(line, 200) + "`";
  };
  return fmt::format("where that has {}, the page has {}; see {}", shown(finding.texts.at(0)),
                     shown(finding.texts.at(1)), *finding.seen);
}

using namespace condition;

constexpr const char* only_in_field =
    "that is only what a field holds, which is not text of the page; to check a field, say: the value of FIELD is "
    "\"…\"";

/// "SUBJECT to PREDICATE", and what was there instead.
struct Wording {
  std::string subject;
  std::string predicate;
  std::string seen;
};

std::string compared(std::string_view loosely, const Text& wanted) {
  return fmt::format("{} {}", wanted.is_exact ? "be" : loosely, quote(wanted.text));
}

std::string listed(const text::Strings& texts) {
  constexpr std::size_t most_shown = 20;
  text::Strings quoted;
  for (const auto& each : texts) {
    if (quoted.size() < most_shown) quoted.push_back(quote(each, 100));
  }
  if (texts.size() > most_shown) quoted.push_back(fmt::format("… {} more", texts.size() - most_shown));
  return "[" + text::join(quoted, ", ") + "]";
}

std::string bounded(Bound bound) {
  return bound == Bound::at_least ? "at least " : bound == Bound::at_most ? "at most " : "";
}

/// The line of the page that has most in common with what was wanted.
std::string closest_line(const std::string& page, const std::string& wanted) {
  const auto words = text::words(wanted);
  const auto score = [&](const std::string& line) {
    const std::string lowered = text::lower(line);
    return std::ranges::count_if(words, [&](const auto& word) { return text::contains(lowered, word); });
  };
  const auto lines = text::split_list(page, '\n');
  const auto best = std::ranges::max_element(lines, {}, score);
  if (best == lines.end()) return "it shows no text";
  return score(*best) > 0 ? "it shows " + quote(*best, 160) : "it begins " + quote(text::squeeze(page), 160);
}

Wording wording_of(const core::Finding& finding) {
  const std::string element = finding.element ? identify(*finding.element) : "";
  const std::string seen = quote(finding.seen.value_or(""));
  const std::string visible = finding.number == 0
                                  ? "none is visible"
                                  : fmt::format("{} {} visible", finding.number, finding.number == 1 ? "is" : "are");
  const auto field = [](const std::string& path) { return "the response's " + quote(path); };
  return std::visit<Wording>(
      Overloaded{
          [&](const Order& test) {
            return Wording{"the page", "show in order " + listed(test.texts), "the order is " + listed(finding.texts)};
          },
          [&](const ItemTexts& test) {
            return Wording{describe(test.target), "have the items " + listed(test.texts),
                           "they are " + listed(finding.texts)};
          },
          [&](const ItemCount& test) {
            return Wording{describe(test.target),
                           "have " + bounded(test.bound) + text::counted(static_cast<std::size_t>(test.count), "item"),
                           fmt::format("it has {}: {}", finding.number, listed(finding.texts))};
          },
          [&](const EveryText& test) {
            return Wording{"every " + describe(test.target), compared("show", test.wanted),
                           "they show " + listed(finding.texts)};
          },
          [&](const Sorted& test) {
            constexpr std::array<const char*, 3> ways{"be sorted", "be in ascending order", "be in descending order"};
            return Wording{describe(test.target), ways.at(static_cast<std::size_t>(test.way)),
                           "it reads " + listed(finding.texts)};
          },
          [&](const Rows& test) {
            text::Strings rows;
            for (std::size_t at = 1; at < test.texts.size(); ++at) rows.push_back(text::join(test.texts[at], " | "));
            return Wording{describe(test.target),
                           (test.is_whole ? "have the rows " : "contain the rows ") + listed(rows),
                           "they are " + listed(finding.texts)};
          },
          [&](const Parts& test) {
            return Wording{describe(test.target),
                           fmt::format("{} the {} {}", test.is_whole ? "have" : "contain",
                                       test.kind == Parts::Kind::columns ? "columns" : "options", listed(test.texts)),
                           "they are " + listed(finding.texts)};
          },
          [&](const FitsPattern& test) {
            constexpr std::array<const char*, 3> subjects{"the URL", "the title", "the page"};
            return Wording{test.target ? element : subjects.at(static_cast<std::size_t>(test.subject)),
                           "match " + quote(test.value), "it reads " + seen};
          },
          [&](const DialogShown& test) {
            return Wording{"the browser's dialog", test.wanted ? compared("say", *test.wanted) : "be open",
                           finding.texts.empty() ? "there is none" : "it says " + listed(finding.texts)};
          },
          [&](const Stored& test) {
            const std::string area =
                test.area == core::Storage::cookie ? "the cookie" : fmt::format("{} storage's", name_of(test.area));
            return Wording{area + " " + quote(test.key), test.wanted ? compared("contain", *test.wanted) : "exist",
                           finding.is_secret ? ""
                           : finding.seen    ? "it is " + seen
                                             : "it does not"};
          },
          [&](const ScriptValue& test) {
            return Wording{"the script's value", test.wanted ? compared("contain", *test.wanted) : "be true",
                           "it is " + seen};
          },
          [&](const ConsoleErrors& test) {
            return Wording{"the console", "have " + text::counted(static_cast<std::size_t>(test.count), "error"),
                           "its errors are " + listed(finding.texts)};
          },
          [&](const PageStatus& test) {
            return Wording{"the page's status", fmt::format("be {}", test.status),
                           fmt::format("it is {}", finding.number)};
          },
          [&](const Requested& test) {
            return Wording{fmt::format("a {}{}request to {}", text::upper(test.method), test.method.empty() ? "" : " ",
                                       quote(test.path)),
                           test.count ? "have been sent " + text::counted(static_cast<std::size_t>(*test.count), "time")
                                      : "have been sent",
                           "those to that address are " + listed(finding.texts)};
          },
          [&](const Downloaded& test) {
            if (test.wanted)
              return Wording{"the download " + quote(test.path), compared("contain", *test.wanted), "it holds " + seen};
            return Wording{quote(test.path), "have been downloaded", "the downloads are " + listed(finding.texts)};
          },
          [&](const PageText& test) {
            if (finding.is_in_field) return Wording{"the page", compared("show", test.wanted), only_in_field};
            return Wording{
                "the page", compared("show", test.wanted),
                finding.seen && !finding.condition.negated ? closest_line(*finding.seen, test.wanted.text) : ""};
          },
          [&](const Title& test) { return Wording{"the title", compared("contain", test.wanted), "it is " + seen}; },
          [&](const Url& test) { return Wording{"the URL", compared("contain", test.wanted), "it is " + seen}; },
          [&](const Presence& test) {
            return Wording{describe(test.target), test.is_visible ? "be visible" : "be hidden", visible};
          },
          [&](const Count& test) {
            return Wording{describe(test.target), fmt::format("match {}{}", bounded(test.bound), test.count),
                           test.target.wants_hidden() ? fmt::format("the page has {}", finding.number) : visible};
          },
          [&](const InState& test) {
            return Wording{element, fmt::format("be {}", name_of(test.state)), "it is " + describe(*finding.element)};
          },
          [&](const ElementText& test) {
            if (finding.is_secret) return Wording{element, "show the text given"};
            return Wording{element, compared("show", test.wanted),
                           finding.is_in_field ? only_in_field : "it shows " + seen};
          },
          [&](const ElementTexts& test) {
            return Wording{describe(test.target), "have the texts " + listed(test.texts),
                           "they are " + listed(finding.texts)};
          },
          [&](const Value& test) {
            if (finding.is_secret) return Wording{element, "have the value given"};
            return Wording{element, "have the value " + quote(test.value), "its value is " + seen};
          },
          [&](const Attribute& test) {
            return Wording{element,
                           "have the attribute " + escape(test.name) +
                               (test.wanted ? ", and that to " + compared("contain", *test.wanted) : ""),
                           finding.seen ? "it is " + seen : "it has no such attribute"};
          },
          [&](const Property& test) {
            const std::string subject = !test.target ? "the page" : finding.element ? element : describe(*test.target);
            if (finding.is_secret) return Wording{subject, "have the value given"};
            if (const std::string only = test.is_list ? "" : test.texts.at(0).text;
                test.name.empty() && (only == "true" || only == "false") && test.texts[0].as == Expected::As::json)
              return Wording{subject, (only == "true" ? "be " : "be not ") + test.property,
                             finding.seen == "true"    ? "it is"
                             : finding.seen == "false" ? "it is not"
                                                       : "that is " + finding.seen.value_or("")};
            text::Strings wanted;
            for (const Expected& each : test.texts)
              wanted.push_back(each.as == Expected::As::pattern ? fmt::format("/{}/{}", escape(each.text), each.flags)
                               : each.as == Expected::As::json  ? each.text
                                                                : quote(each.text));
            const bool is_part =
                test.allows_others || (!test.texts.empty() && (test.texts[0].as == Expected::As::part ||
                                                               test.texts[0].as == Expected::As::classes));
            return Wording{
                subject,
                fmt::format("{} {} {}", is_part ? "contain" : "have", text::squeeze(test.property + " " + test.name),
                            test.is_list ? "[" + text::join(wanted, ", ") + "]" : wanted.at(0)),
                "it has " + text::shorten(finding.seen.value_or(""), 600)};
          },
          [&](const Attached& test) {
            return Wording{describe(test.target), "be attached", fmt::format("the page has {}", finding.number)};
          },
          [&](const LooksLike& test) {
            if (test.is_text()) return Wording{"the snapshot", "match " + test.baseline, first_difference(finding)};
            return Wording{
                "the screenshot", "match " + test.baseline,
                finding.seen ? fmt::format("{:.2f}% of its pixels differ; see {}", 100 * finding.number, *finding.seen)
                             : ""};
          },
          [&](const Status& test) {
            return Wording{"the status", fmt::format("be {}", test.status),
                           fmt::format("it is {}{}", finding.number, finding.seen ? ", with the body " + seen : "")};
          },
          [&](const FieldExists& test) {
            return Wording{field(test.path), "exist",
                           (finding.holds ? "it is " : "the body has no such field: ") + seen};
          },
          [&](const FieldText& test) {
            return Wording{field(test.path), compared("contain", test.wanted), "it is " + seen};
          },
          [&](const FieldCount& test) {
            return Wording{field(test.path), fmt::format("have {} items", test.count), "it is " + seen};
          },
          [&](const FieldValue& test) {
            return Wording{field(test.path), "be " + quote(test.value), "it is " + seen};
          }},
      finding.condition.test);
}

std::string claim_in(const Wording& wording, bool negated) {
  return fmt::format("{} {}to {}", wording.subject, negated ? "not " : "", wording.predicate);
}

}  // namespace

std::string describe_claim(const core::Finding& finding) {
  return claim_in(wording_of(finding), finding.condition.negated);
}

std::string describe_unmet(core::Finding finding, const Secrets& secrets) {
  if (finding.seen) finding.seen = secrets.redact(std::move(*finding.seen));
  for (auto& each : finding.texts) each = secrets.redact(std::move(each));
  const Wording wording = wording_of(finding);
  return fmt::format("expected {}{}{}", claim_in(wording, finding.condition.negated),
                     wording.seen.empty() ? "" : ", but ", wording.seen);
}

}  // namespace tiller::wire
