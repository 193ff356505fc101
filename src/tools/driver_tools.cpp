// Tools that start and stop drivers.
#include "io/process.hpp"
#include "tools/toolbox.hpp"

namespace tiller::tools {
namespace {

Task<> open_first_page(session::Session& session, core::Platform& platform, text::Strings& warnings,
                       const Deadline& deadline) {
  co_await session.driver.page(deadline);
  if (const std::string& url = session.capabilities.driver.base_url;
      session.capabilities.opens_base_url && !url.empty()) {
    const core::Command opening{command::Navigate{url}};
    const wire::Report opened = co_await session.driver.run(opening, deadline);
    if (!opened.is_ok()) warnings.push_back("baseUrl was not opened: " + opened.describe());
  }
  const core::Context* const context = co_await session.driver.context(deadline);
  platform = context->platform();
}

Task<Reply> start_driver(Call& call) {
  session::Workspace& workspace = call.toolbox.workspace();
  session::Capabilities capabilities =
      session::parse_capabilities(io::member(call.arguments, "capabilities"), workspace);
  capabilities.driver.context.server_url = call.text("server_url");
  if (!call.text("server_url").empty()) workspace.allowed_hosts.require(call.text("server_url"));
  text::Strings warnings;
  for (const auto& name : capabilities.ignored) {
    // A caller that could name the executable, or its flags, could run any program.
    const bool names_program = name == "executablePath" || name == "goog:chromeOptions";
    warnings.push_back(fmt::format("\"{}\" is not supported, and was ignored{}", name,
                                   names_program ? "; set TILLER_BROWSER_PATH instead" : ""));
  }
  if (!capabilities.driver.context.headless && !io::has_display())
    warnings.emplace_back("running headless, because there is no display");
  const auto session = call.toolbox.add_session(capabilities);
  const Subscription turn = co_await session->driver.take_turn(call.deadline);
  core::Platform platform{};
  const auto failure = co_await io::failure_of(open_first_page(*session, platform, warnings, call.deadline));
  // Its caller is never told the id, and so could not stop it.
  if (failure) {
    call.toolbox.remove_session(session->id);
    co_await session->driver.close(call.deadline);
    throw Error(*failure);
  }
  Json reply = {{"driver_id", session->id},
                {"id", session->id},
                {"driver", "tiller"},
                {"model", workspace.model.name()},
                {"platform_name", text::lower(name_of(platform))}};
  if (!warnings.empty()) reply["warnings"] = warnings;
  if (!capabilities.ignored.empty()) reply["ignored"] = capabilities.ignored;
  co_return json_reply(reply);
}

/// The pytest fixture opens the next test's driver while this test runs. The reply is "" where it must not.
Task<Reply> start_spare_driver(Call& call) {
  session::Workspace& workspace = call.toolbox.workspace();
  const auto capabilities = session::parse_capabilities(io::member(call.arguments, "capabilities"), workspace);
  if (capabilities.opens_base_url || !workspace.can_open_early(capabilities.driver)) co_return Reply{""};
  co_return co_await start_driver(call);
}

Task<Reply> stop_driver(Call& call) {
  if (!call.toolbox.session_of(call)) throw Error(Code::not_found, "no driver is open");
  const Turn turn = co_await call.toolbox.take_turn(call);
  session::Session& session = *turn.session;
  // First, so that a full disk leaves the driver, and what it has learnt, as they are.
  if (call.flag("save_cache")) session.agent.cache().save();
  call.toolbox.remove_session(session.id);
  co_await session.driver.close(call.deadline);

  const fs::path folder = session.driver.options().artifacts;
  const Json usage = {{"total", session.agent.usage().to_json()}};
  Json reply = {
      {"driver_id", session.id}, {"id", session.id}, {"artifacts_dir", folder.string()}, {"token_usage", usage}};
  reply.update(session.driver.recorder().recordings().to_json());
  io::write_file(folder / "token-stats.json",
                 io::to_text({{"version", 1}, {"total", usage["total"]}, {"cache", llm::Usage().to_json()}}, 2) + "\n");
  if (const std::string test = session.to_test(); !test.empty()) {
    io::write_file(folder / "session.test.md", test);
    reply["test_file"] = (folder / "session.test.md").string();
  }
  co_return json_reply(reply);
}

}  // namespace

std::vector<Tool> driver_tools() {
  return {
      {"start_driver",
       "Start a separate browser session; other tools start one by themselves. capabilities is JSON: headless, "
       "baseUrl, cookies, headers, permissions, proxy, userAgent, viewport, device, profile, locale, traces, video. "
       "server_url: a CDP endpoint, Selenium Grid or "
       "Appium server.",
       {{"capabilities", {{"type", "object"}}}, {"server_url", string_property()}},
       {},
       start_driver},
      {"start_spare_driver", "", {{"capabilities", {{"type", "object"}}}}, {}, start_spare_driver, false, false},
      {"stop_driver",
       "End a session; gives its artifacts folder and token usage. save_cache keeps what do, check and get learnt.",
       {{"driver_id", string_property()}, {"save_cache", boolean_property()}},
       {},
       stop_driver},
  };
}

}  // namespace tiller::tools
