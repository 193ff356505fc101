// `tiller mcp`, `serve` and `install`.
#include "cli/commands.hpp"
#include "http/server.hpp"
#include "mcp/server.hpp"
#include "platform/installer.hpp"

namespace tiller::cli {

Task<int> serve_mcp(const Invocation& invocation) {
  co_await mcp::serve_stdio(invocation.workspace, invocation.stop);
  co_return passed;
}

Task<int> serve_http(const Invocation& invocation) {
  const auto announce = [&](const std::string& url) {
    print(invocation.prints_json ? io::to_text({{"url", url}}) : "serving /execute and /mcp at " + url);
  };
  co_await http::serve(invocation.workspace, invocation.stop, announce);
  co_return passed;
}

Task<int> install(const Invocation& invocation, const InstallArguments& arguments) {
  platform::Release release = platform::pinned_release();
  if (!arguments.version.empty()) release.version = arguments.version;
  if (!arguments.sha256.empty()) release.sha256 = arguments.sha256;
  std::size_t tenths_told = 0;
  const auto tell = [&](std::size_t received, std::size_t total) {
    if (total == 0 || received * 10 / total <= tenths_told) return;
    tenths_told = received * 10 / total;
    print_error(fmt::format("downloaded {}% of {:.1f} MB", tenths_told * 10, static_cast<double>(total) / 1e6));
  };
  const Deadline deadline = invocation.deadline().within(Millis(3'600'000));
  session::Workspace& workspace = invocation.workspace;
  const fs::path program =
      co_await platform::install_browser(release, workspace.settings.mirror, workspace.http, tell, deadline);
  print(invocation.prints_json
            ? io::to_text({{"version", release.version}, {"path", program.string()}})
            : fmt::format("installed {} as {}; tiller doctor tries it", release.version, program.string()));
  co_return passed;
}

}  // namespace tiller::cli
