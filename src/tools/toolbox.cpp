#include "tools/toolbox.hpp"

#include <algorithm>

#include "io/trace.hpp"
#include "tools/program_link.hpp"
#include "tools/test_runs.hpp"

namespace tiller::tools {
namespace {

constexpr std::size_t most_waiting_calls = 100;

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto& group :
         {page_tools(), driver_tools(), language_tools(), test_tools(), fixture_tools(), program_tools()})
      all.insert(all.end(), group.begin(), group.end());
    return all;
  }();
  return tools;
}

Json converted(const std::string& name, const std::string& type, Json value) {
  // Arrays and objects may come as strings; the tools that take them decode them.
  if (type == "array" || type == "object") return value;
  std::string text = io::to_plain_text(value);
  if (type == "string" && !value.is_structured()) return text;
  if (const auto flag = text::to_flag(text); flag && type == "boolean") return *flag;
  if (const auto number = text::to_number(text);
      number && *number >= 0 && *number < 1e9 && (type == "integer" || type == "number"))
    return *number;
  throw Error(Code::invalid, "\"{}\" must be {}", name,
              type == "string"    ? "a string"
              : type == "boolean" ? "true or false"
                                  : "a number that is not negative");
}

Json checked_arguments(const Tool& tool, Json given) {
  if (!given.is_null() && !given.is_object()) throw Error(Code::invalid, "the arguments must be an object");
  Json arguments = Json::object();
  for (const auto& [written, value] : given.items()) {
    const std::string name = written == "id" ? "driver_id" : written;
    if (value.is_null()) continue;
    if (!tool.properties.contains(name)) {
      text::Strings names;
      for (const auto& [known, schema] : tool.properties.items()) names.push_back(known);
      throw Error(Code::invalid, "{} has no argument \"{}\"{}", tool.name, text::shorten(name, 60),
                  names.empty() ? "" : "; did you mean \"" + text::nearest(name, names) + "\"?");
    }
    arguments[name] = converted(name, io::string_member(tool.properties[name], "type"), std::move(value));
  }
  for (const auto& name : tool.required) {
    if (!arguments.contains(name)) throw Error(Code::invalid, "{} needs \"{}\"", tool.name, name);
  }
  return arguments;
}

}  // namespace

Json string_property() { return {{"type", "string"}}; }
Json boolean_property() { return {{"type", "boolean"}}; }
Reply json_reply(const Json& json, bool is_error) { return {.text = io::to_text(json), .is_error = is_error}; }

Toolbox::Toolbox(session::Workspace& workspace, bool is_shared)
    : is_shared(is_shared), workspace_(workspace), test_runs_(std::make_unique<TestRuns>(workspace.settings.home)) {}
Toolbox::~Toolbox() = default;

const Json& Toolbox::listing() {
  static const Json listed = [] {
    Json tools = Json::array();
    for (const Tool& tool : all_tools()) {
      if (!tool.is_listed) continue;
      Json& entry = tools.emplace_back(Json{{"name", tool.name},
                                            {"description", tool.description},
                                            {"inputSchema", {{"type", "object"}, {"properties", tool.properties}}}});
      if (!tool.required.empty()) entry["inputSchema"]["required"] = tool.required;
      if (tool.is_read_only) entry["annotations"] = {{"readOnlyHint", true}};
    }
    return tools;
  }();
  return listed;
}

const Tool* Toolbox::find(std::string_view name) {
  if (name == "start") name = "start_driver";
  if (name == "stop") name = "stop_driver";
  const auto found = std::ranges::find(all_tools(), name, &Tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

Task<Reply> Toolbox::call(const Tool& tool, Json arguments, Deadline deadline,
                          std::function<void(const std::string&)> progress) {
  const io::trace::Span span(tool.name);
  if (!progress) progress = [](const std::string&) {};
  Reply reply;
  try {
    Call call{*this, checked_arguments(tool, std::move(arguments)), deadline, std::move(progress)};
    reply = co_await tool.run(call);
  } catch (const std::exception&) {
    reply.text = current_error().describe();
    for (const auto& [id, session] : sessions_) reply.text = session->driver.secrets().redact(std::move(reply.text));
    reply.is_error = true;
  }
  deadline.throw_if_cancelled();
  co_return reply;
}

std::shared_ptr<session::Session> Toolbox::add_session(session::Capabilities capabilities) {
  if (sessions_.size() >= max_drivers)
    throw Error(Code::limit, "{} drivers are open, which is the limit; stop one", max_drivers);
  std::shared_ptr<session::Session> added;
  while (!added || sessions_.contains(added->id)) added = std::make_shared<session::Session>(workspace_, capabilities);
  added->start_recording();
  return sessions_[added->id] = added;
}

void Toolbox::remove_session(const std::string& id) {
  if (auto link = links.extract(id)) link.mapped()->close();
  sessions_.erase(id);
}

std::shared_ptr<session::Session> Toolbox::session_of(const Call& call) {
  const std::string id = call.text("driver_id");
  if (sessions_.contains(id)) return sessions_.at(id);
  if (is_shared)
    throw Error(
        id.empty() ? Code::invalid : Code::not_found,
        "other clients may be using this server, so call start_driver first, and give its driver_id to every call");
  if (id.empty() && sessions_.size() <= 1) return sessions_.empty() ? nullptr : sessions_.begin()->second;
  text::Strings ids;
  for (const auto& [open, session] : sessions_) ids.push_back(open);
  if (id.empty())
    throw Error(Code::ambiguous, "several drivers are open, so give a driver_id: {}", text::join(ids, ", "));
  throw Error(Code::not_found, "there is no driver {}; {}", wire::quote(id, 60),
              ids.empty() ? "call start_driver" : "the drivers are " + text::join(ids, ", "));
}

Task<Turn> Toolbox::take_turn(const Call& call) {
  for (;;) {
    Turn taken;
    taken.session = session_of(call);
    if (!taken.session) taken.session = add_session(workspace_.defaults());
    if (taken.session->driver.calls_waiting() > most_waiting_calls)
      throw Error(Code::limit, "{} calls are waiting for this driver already", most_waiting_calls);
    taken.turn = co_await taken.session->driver.take_turn(call.deadline);
    // It may have been stopped meanwhile.
    if (sessions_.contains(taken.session->id)) co_return taken;
  }
}

Task<> Toolbox::close() {
  const Deadline deadline(workspace_.loop);
  test_runs_->stop->cancel(Error(Code::cancelled, "tiller was stopped"));
  if (const auto run = test_runs_->current) co_await run->wait(deadline);
  links.clear();
  for (const auto& entry : std::exchange(sessions_, {})) co_await entry.second->driver.close(deadline);
  if (test_runs_->application) co_await test_runs_->application->stop();
}

}  // namespace tiller::tools
