#include "firefox/scripting.hpp"

#include "io/text.hpp"

namespace tiller::firefox {
namespace {

Json outcome(Json reply) {
  if (io::string_member(reply, "type") == "success") return std::move(reply["result"]);
  throw Error(Code::script, text::shorten(io::string_member(io::member(reply, "exceptionDetails"), "text"), 500));
}

Json as_reference(const Json& node) {
  if (!node.contains("sharedId")) throw Error(Code::stale, "its element is gone");
  return {{"sharedId", node["sharedId"]}};
}

Future<Json> run(Context& context, const std::string& frame, const std::string& expression) {
  return context
      .send("script.evaluate", {{"expression", expression},
                                {"target", {{"context", frame}}},
                                {"awaitPromise", true},
                                {"userActivation", true},
                                {"resultOwnership", "root"},
                                {"serializationOptions", {{"maxObjectDepth", 0}}}})
      .then(outcome);
}

/// Whether the script did not begin to run, because it is written as a function or as the body of one.
bool needs_wrapping(const Error& error) {
  const std::string_view words = error.what();
  return words.starts_with("SyntaxError") &&
         (text::contains(words, "return not in function") || text::contains(words, "requires a name") ||
          text::contains(words, "await is only valid"));
}

Task<Json> run_in_any_form(Context& context, const std::string& frame, const std::string& script,
                           const Deadline& deadline) {
  const std::string_view bare = text::trim(script);
  const bool is_function = bare.starts_with("function") || bare.starts_with("async function");
  // In a block, so that a later script can declare the same names.
  const std::array forms{
      fmt::format("{}{}\n{}", bare.starts_with("{") ? "" : "{", script, bare.starts_with("{") ? "" : "}"),
      fmt::format(fmt::runtime(is_function ? "({}\n)" : "(async element => ({}\n))"), script),
      fmt::format("(async function (element) {{\n{}\n}})", script)};
  for (std::size_t index = 0;; ++index) {
    try {
      co_return co_await run(context, frame, forms.at(index)).get(deadline, "the script");
    } catch (const Error& error) {
      if (error.code() != Code::script || index == 2 || (index == 0 && !needs_wrapping(error))) throw;
    }
  }
}

}  // namespace

Future<Json> call_in_runtime(Context& context, const std::string& frame, std::string_view function, Json arguments) {
  return context
      .send("script.callFunction", {{"functionDeclaration", function},
                                    {"arguments", std::move(arguments)},
                                    {"target", context.runtime_of(frame)},
                                    {"awaitPromise", true}})
      .then(outcome);
}

Future<Json> reference_to(Context& context, const std::string& frame, std::uint32_t element) {
  return call_in_runtime(context, frame, fmt::format("() => tiller.element({})", element), Json::array())
      .then(as_reference);
}

Task<std::string> identify_frame_owner(Context& context, std::string frame, std::string parent,
                                       const Deadline& deadline) {
  const auto locating =
      context.send("browsingContext.locateNodes",
                   {{"context", parent}, {"locator", {{"type", "context"}, {"value", {{"context", frame}}}}}});
  const Json found = co_await locating.get(deadline);
  const Json& nodes = io::member(found, "nodes");
  const auto identifying = call_in_runtime(context, parent, "tiller.identify",
                                           Json::array({as_reference(nodes.empty() ? Json() : nodes.front())}));
  const Json answer = co_await identifying.get(deadline);
  co_return io::string_member(answer, "value");
}

Task<Json> evaluate_script(Context& context, std::string frame, std::string script, std::uint32_t element,
                           const Deadline& deadline) {
  Json arguments = Json::array();
  if (element != 0) {
    Json reference = co_await reference_to(context, frame, element).get(deadline);
    arguments.push_back(std::move(reference));
  }
  const Json result = co_await run_in_any_form(context, frame, script, deadline);
  const std::string handle = io::string_member(result, "handle");
  if (handle.empty()) co_return io::member(result, "value");
  const Json target = {{"context", frame}};
  const auto converting = context
                              .send("script.callFunction", {{"functionDeclaration", web::to_json_function},
                                                            {"this", {{"handle", handle}}},
                                                            {"arguments", arguments},
                                                            {"target", target},
                                                            {"userActivation", true},
                                                            {"awaitPromise", true}})
                              .then(outcome);
  const Json converted = co_await converting.get(deadline, "the script");
  context.send("script.disown", {{"handles", Json::array({handle})}, {"target", target}});
  co_return io::parse_json(io::string_member(converted, "value"), "the script's result");
}

}  // namespace tiller::firefox
