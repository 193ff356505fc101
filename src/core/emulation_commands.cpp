// Commands about the world around the pages.
#include <algorithm>

#include "core/devices.hpp"
#include "core/operation.hpp"
#include "io/future.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// A script that only computes is no input.
Task<std::optional<Json>> work_out(BrowserPage& page, const std::string& script, const Progress& progress) {
  Progress computing(progress.limit(), progress.timeouts());
  co_return co_await page.evaluate(script, std::nullopt, computing);
}

/// The page reads it, since a time with no offset is in the page's zone.
Task<Millis> time_in(BrowserPage& page, const std::string& written, Progress& progress) {
  using namespace std::chrono;
  constexpr std::size_t date_size = 10;
  std::string time = text::upper(text::trim(written));
  std::array<unsigned, 3> parts{};
  const text::Strings date = text::split(time.substr(0, date_size), '-');
  for (std::size_t at = 0; at < parts.size() && date.size() == parts.size(); ++at)
    parts.at(at) = static_cast<unsigned>(std::clamp(text::to_number(date[at]).value_or(0), 0.0, 9999.0));
  Json since_1970;
  // Browsers take the 30th of February for a day in March.
  if (time.size() >= date_size &&
      year_month_day(year(static_cast<int>(parts[0])), month(parts[1]), day(parts[2])).ok()) {
    if (time.size() == date_size) time += "T00:00";
    time[date_size] = 'T';
    const std::string script = fmt::format("Date.parse({})", io::to_text(time));
    const auto parsed = co_await work_out(page, script, progress);
    since_1970 = parsed.value_or(Json());
  }
  if (!since_1970.is_number())
    throw Error(Code::invalid, R"(a time is written like "2031-03-14 09:30" or "2031-03-14T09:30:00Z", not "{}")",
                text::shorten(written, 60));
  co_return Millis(since_1970.get<std::int64_t>());
}

/// Chromium takes any name in place of a zone that it emulates already.
Task<> require_time_zone(Operation& operation, const std::string& name) {
  const std::string script = fmt::format("!Intl.DateTimeFormat('en', {{timeZone: {}}})", io::to_text(name));
  const auto failure =
      co_await io::failure_of(work_out(operation.page.in_browser("emulation"), script, operation.progress));
  if (failure && failure->code() == Code::script)
    throw Error(Code::invalid, R"(a time zone is named like "Asia/Tokyo", not "{}")", text::shorten(name, 60));
  if (failure) throw Error(*failure);
}

/// The figures that Chrome's DevTools has under these names.
Throttling throttling_named(const std::string& name) {
  if (name == "slow-3g") return {name, 2000, 50'000, 50'000};
  if (name == "slow-4g") return {name, 562.5, 180'000, 84'375};
  return name == "fast-4g" ? Throttling{name, 165, 1'012'500, 168'750} : Throttling{name};
}

}  // namespace

std::string checked_locale(const std::string& written) {
  std::string locale = text::replace_all(text::trim(written), "_", "-");
  const text::Strings parts = text::split(locale, '-');
  const auto is_subtag = [](const std::string& part) {
    return !part.empty() && std::ranges::all_of(part, [](unsigned char each) { return std::isalnum(each) != 0; });
  };
  if (parts.empty() || parts.front().size() < 2 || parts.front().size() > 3 || !std::ranges::all_of(parts, is_subtag))
    throw Error(Code::invalid, R"(a locale is written like "de-DE", not "{}")", text::shorten(written, 60));
  return locale;
}

Task<> attempt(Operation& operation, const command::Emulate& command) {
  if (command.latitude.has_value() != command.longitude.has_value())
    throw Error(Code::invalid, "a position needs both a latitude and a longitude");
  Emulation changes{.timezone = command.timezone_id,
                    .color_scheme = command.color_scheme,
                    .is_offline = command.offline,
                    .media = command.media,
                    .reduced_motion = command.reduced_motion,
                    .cpu_slowdown = command.cpu_slowdown};
  if (command.network) changes.network = throttling_named(*command.network);
  if (command.device) {
    changes.device = device_named(*command.device);
    operation.environment.last_picture.reset();
  }
  if (command.locale) changes.locale = checked_locale(*command.locale);
  if (command.latitude && command.longitude) changes.position = {*command.latitude, *command.longitude};
  if (command.timezone_id) co_await require_time_zone(operation, *command.timezone_id);
  co_await operation.context.in_browser("emulation").emulate(changes, operation.progress);
  operation.result.outcome = outcome::Emulated{changes};
}

Task<> attempt(Operation& operation, const command::EmulateMedia& command) {
  const Emulation changes{.color_scheme = command.color_scheme,
                          .media = command.media,
                          .reduced_motion = command.reduced_motion,
                          .tab = operation.page.number()};
  co_await operation.context.in_browser("emulation").emulate(changes, operation.progress);
  operation.result.outcome = outcome::Emulated{changes};
}

Task<> attempt(Operation& operation, const command::SetClock& command) {
  BrowserContext& context = operation.context.in_browser("a clock");
  std::optional<Millis>& clock = operation.environment.clock;
  if (command.time) {
    const Millis time = co_await time_in(operation.page.in_browser("a clock"), *command.time, operation.progress);
    clock = time;
  }
  if (!clock)
    throw Error(Code::invalid, "the clock must be fixed first, before the page sets the timers that are to run");
  const Millis advance(static_cast<std::int64_t>(command.advance.value_or(0)));
  const Millis time = *clock += advance;
  co_await context.set_clock(time, advance, operation.progress);
  operation.result.outcome = outcome::ClockSet{time};
}

}  // namespace tiller::core
