#include "firefox/scripting.hpp"

#include "io/text.hpp"

namespace tiller::firefox {
namespace {

Json outcome(Json reply) {
  if (io::string_member(reply, "type") == "success") return std::move(reply["result"]);
  throw Error(Code::script, text::shorten(io::string_member(io::member(reply, "exceptionDetails"), "text"), 500));
}

Json runtime_in(const std::string& frame) { return {{"context", frame}, {"sandbox", Context::sandbox}}; }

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

/// A script may be statements, an expression that awaits, or a function's body as Selenium takes it. Which it is, is
/// found by compiling alone, so that nothing runs twice.
Task<Json> run_in_any_form(Context& context, const std::string& frame, const std::string& script,
                           const Deadline& deadline) {
  // In a block, so that a later script can declare the same names.
  const std::string block = fmt::format("{{{}\n}}", script);
  const auto as_statements = run(context, frame, "if (false) " + block);
  const auto as_expression = run(context, frame, fmt::format("void async function () {{ ({}\n) }}", script));
  const auto not_statements = co_await io::failure_of(as_statements.get(deadline, "the script"));
  const auto not_expression = co_await io::failure_of(as_expression.get(deadline, "the script"));
  const std::string form = !not_expression   ? fmt::format("(async () => ({}\n))()", script)
                           : !not_statements ? block
                                             : fmt::format("(async function (element) {})", block);
  try {
    co_return co_await run(context, frame, form).get(deadline, "the script");
  } catch (const bidi::ProtocolError& refusal) {
    // Firefox fails to describe a rejection that has no stack, and names it only in its own complaint.
    constexpr std::string_view opening = "unable to build exceptionDetails for exception: ";
    const std::size_t at = refusal.words.find(opening);
    if (at == std::string::npos) throw;
    throw Error(Code::script, text::shorten(refusal.words.substr(at + opening.size()), 500));
  }
}

void collect_closed_roots(const Json& node, Json& references) {
  const Json& value = io::member(node, "value");
  if (io::member(value, "mode") == "closed") references.push_back(as_reference(node));
  if (const Json& root = io::member(value, "shadowRoot"); !root.is_null()) collect_closed_roots(root, references);
  for (const Json& child : io::member(value, "children")) collect_closed_roots(child, references);
}

}  // namespace

Future<Json> call_in_runtime(Context& context, const std::string& frame, std::string_view function, Json arguments) {
  // Not by the realm's id: Firefox searches all frames for that, and fails whenever any is between two documents.
  // So the call itself makes sure that it has not reached a later document.
  const std::string guarded = fmt::format("(...given) => globalThis.tillerMark === {} ? ({})(...given) : 0n",
                                          io::to_text(context.mark_of(frame)), function);
  return context
      .send("script.callFunction", {{"functionDeclaration", guarded},
                                    {"arguments", std::move(arguments)},
                                    {"target", runtime_in(frame)},
                                    {"awaitPromise", true}})
      .then([](Json reply) {
        Json result = outcome(std::move(reply));
        if (io::string_member(result, "type") == "bigint") throw Error(Code::stale, "its page is gone");
        return result;
      });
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

Task<> reveal_closed_roots_in(Context& context, std::string frame, const Deadline& deadline) {
  // BiDi shows them only in a copy of the whole tree, which is too slow for a large page.
  const auto copying =
      context.send("script.evaluate", {{"expression", "document.getElementsByTagName('*').length <= 1000 && document"},
                                       {"target", runtime_in(frame)},
                                       {"awaitPromise", false},
                                       {"serializationOptions", {{"maxDomDepth", 40}, {"includeShadowTree", "all"}}}});
  const Json copy = co_await copying.get(deadline);
  Json roots = Json::array();
  collect_closed_roots(io::member(copy, "result"), roots);
  if (!roots.empty()) call_in_runtime(context, frame, "(...roots) => roots.forEach(tiller.noteRootOf)", roots);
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
