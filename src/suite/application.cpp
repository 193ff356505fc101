#include "suite/application.hpp"

#include <map>
#include "io/system.hpp"
#include "io/url.hpp"

namespace tiller::suite {
namespace {

constexpr Millis time_to_tidy{5000};
constexpr Millis between_tries{25};
/// When a command prints several addresses, the first to listen may not be the only one that will.
constexpr Millis time_for_all_servers{2000};
constexpr std::size_t output_shown = 3000;

std::string without_colours(std::string output) {
  for (std::size_t at = 0; (at = output.find("\x1b[", at)) != std::string::npos;)
    output.erase(at, std::min(output.find_first_not_of("0123456789;?", at + 2), output.size()) + 1 - at);
  return output;
}

/// The first address on each port, from the lines that are complete.
std::map<int, std::string> local_addresses_in(const std::string& output) {
  std::map<int, std::string> addresses;
  for (std::size_t at = 0; (at = output.find("http", at)) < output.rfind('\n') && text::contains(output, "\n"); ++at) {
    std::string address = output.substr(at, output.find_first_of(" \t\r\n\"')>,", at) - at);
    address = text::replace_all(text::replace_all(address, "//0.0.0.0", "//localhost"), "//[::]", "//localhost");
    if (address.ends_with('.')) address.pop_back();
    const auto url = text::contains(address, "://") ? io::parse_url(address) : std::nullopt;
    if (url && url->is_loopback()) addresses.try_emplace(url->port, address);
  }
  return addresses;
}

}  // namespace

std::string Application::output() const { return process_ ? secrets.mask(without_colours(process_->output())) : ""; }

std::string Application::with_output(const std::string& what) const {
  const std::string all(text::trim(output()));
  if (all.empty()) return what + "; it printed nothing";
  return fmt::format("{}; it printed:\n{}", what, all.substr(all.size() - std::min(all.size(), output_shown)));
}

Task<std::string> Application::ask(const Deadline& deadline) {
  const io::HttpRequest request{.url = base_url_, .accepts_insecure_certificates = true};
  try {
    const io::HttpResponse response = co_await workspace_.http.send(request, deadline);
    // One that asks for a login is up. One that is still building may answer 404.
    co_return response.status < 404 ? "" : fmt::format("{} answers {}", base_url_, response.status);
  } catch (const Error&) {
    deadline.throw_if_cancelled();
  }
  co_return base_url_ + " does not answer";
}

/// A server that was listening before the command ran, such as a proxy's target, is not the application.
std::string Application::printed_address(const std::set<int>& earlier_ports, bool has_waited) const {
  auto addresses = local_addresses_in(without_colours(process_ ? process_->output() : ""));
  std::erase_if(addresses, [&](const auto& each) { return earlier_ports.contains(each.first); });
  if (addresses.size() > 1 && !has_waited) return "";
  const std::set<int> ports = io::listening_ports();
  if (!ports.empty()) std::erase_if(addresses, [&](const auto& each) { return !ports.contains(each.first); });
  if (addresses.size() > 1)
    throw Error(Code::invalid, "the application listens at {} and at {}; say which to test with --base-url",
                addresses.begin()->second, addresses.rbegin()->second);
  return addresses.empty() ? "" : addresses.begin()->second;
}

Task<> Application::start(const Deadline& deadline) {
  const Settings& settings = workspace_.settings;
  base_url_ = workspace_.defaults().driver.base_url;
  if (settings.serve.empty()) co_return;
  const Deadline limit = deadline.within(Millis(settings.serve_timeout_ms));
  if (!base_url_.empty()) {
    base_url_ = io::complete_url(base_url_, "");
    const Deadline soon = limit.within(Millis(2000));
    const std::string objection = co_await ask(soon);
    if (objection.empty() && settings.serve_reuses) co_return;
    if (objection.empty())
      throw Error(Code::invalid,
                  "{} answers before the application was started, so the tests would not be of it; stop that server, "
                  "or give --serve-reuse",
                  base_url_);
  }
  const io::Process::Options launch{.command = {settings.serve},
                                    .is_shell_line = true,
                                    .folder = settings.serve_folder,
                                    .environment = {{"PYTHONUNBUFFERED", "1"}, {"BROWSER", "none"}}};
  has_stopped_ = false;
  const std::set<int> earlier_ports = io::listening_ports();
  const Deadline first_moments = limit.within(time_for_all_servers);
  io::Process& process = process_.emplace(deadline.loop(), launch);
  std::string objection = "there is no base URL, and it has printed no local address of its own";
  while (!limit.has_passed()) {
    if (base_url_.empty()) base_url_ = printed_address(earlier_ports, first_moments.has_passed());
    if (!base_url_.empty()) objection = co_await ask(limit);
    if (objection.empty()) co_return;
    const Deadline pause = limit.within(between_tries);
    co_await pause.passing();
    const std::optional<int> status = co_await process.exit_status(pause);
    // A command that succeeds may have left a server behind it.
    if (status && *status != 0)
      throw Error(Code::invalid,
                  with_output(fmt::format("the application ended with status {} before it answered", *status)));
  }
  throw Error(Code::invalid, with_output(fmt::format("the application was not ready in {} ms: {}",
                                                     settings.serve_timeout_ms, objection)));
}

Task<std::string> Application::stop() {
  if (!process_ || std::exchange(has_stopped_, true)) co_return "";
  const Deadline now(workspace_.loop, Millis(0));
  const std::optional<int> status = co_await process_->exit_status(now);
  process_->interrupt();
  const Deadline tidying(workspace_.loop, time_to_tidy);
  // A shell or npm ends at once, and leaves the server to it.
  co_await process_->await_end_of_output(tidying);
  process_->kill();
  co_return status.value_or(0) == 0
      ? ""
      : with_output(fmt::format("the application ended with status {} during the run", status.value_or(0)));
}

}  // namespace tiller::suite
