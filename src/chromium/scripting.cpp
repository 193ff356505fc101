#include "chromium/scripting.hpp"

#include "io/text.hpp"
#include "web/decoding.hpp"
#include "web/packed_files.hpp"

namespace tiller::chromium {
namespace {

using cdp::runtime::CallArgument;
using cdp::runtime::CallFunctionOn;
using cdp::runtime::RemoteObject;

constexpr int most_roots_searched = 2000;

template <class Result>
RemoteObject outcome(Result result) {
  if (!result.exception_details) return std::move(result.result);
  const auto& thrown = result.exception_details->exception;
  const std::string message = !thrown         ? result.exception_details->text
                              : thrown->value ? io::to_plain_text(*thrown->value)
                                              : thrown->description.value_or("an exception");
  throw Error(Code::script, text::shorten(message.substr(0, message.find("\n    at ")), 500));
}

std::string text_outcome(CallFunctionOn::Result result) {
  RemoteObject object = outcome(std::move(result));
  return object.value && object.value->is_string() ? std::move(object.value->get_ref<std::string&>()) : "null";
}

Future<std::string> call_on(const cdp::Session& session, const RemoteObject& object, const char* function,
                            std::vector<CallArgument> arguments = {}) {
  return session
      .send(CallFunctionOn{.function_declaration = function,
                           .object_id = object.object_id,
                           .arguments = std::move(arguments),
                           .await_promise = true})
      .then(text_outcome);
}

CallFunctionOn in_runtime(const Worlds& worlds, std::string function) {
  CallFunctionOn command{.function_declaration = std::move(function)};
  if (worlds.is_called_by_number) command.execution_context_id = worlds.isolated_number;
  if (!worlds.is_called_by_number) command.unique_context_id = worlds.isolated;
  return command;
}

Future<RemoteObject> handle_of(const Worlds& worlds, std::uint32_t element) {
  CallFunctionOn command = in_runtime(worlds, fmt::format("() => tiller.element({})", element));
  command.object_group = Handles::group;
  return worlds.target->session.send(command).then(outcome<CallFunctionOn::Result>);
}

Future<RemoteObject> resolve(const cdp::Session& session, cdp::dom::ResolveNode command) {
  command.object_group = Handles::group;
  return session.send(command).then([](cdp::dom::ResolveNode::Result result) { return std::move(result.object); });
}

Future<RemoteObject> run(const Worlds& worlds, const std::string& script, const Deadline& deadline) {
  // REPL mode allows `await` at the top level, and declaring the same name again in a later script.
  return worlds.target->session
      .send(cdp::runtime::Evaluate{.expression = script,
                                   .object_group = Handles::group,
                                   .user_gesture = true,
                                   .await_promise = true,
                                   .timeout = static_cast<double>(deadline.remaining().count()),
                                   .repl_mode = true,
                                   .unique_context_id = worlds.main})
      .then(outcome<cdp::runtime::Evaluate::Result>);
}

}  // namespace

/// Handles belong to one world, so the element crosses to the page's by its backend id.
Task<CallArgument> argument_for(const Worlds& worlds, std::uint32_t element, const Deadline& deadline) {
  const cdp::Session& session = worlds.target->session;
  const RemoteObject ours = co_await handle_of(worlds, element).get(deadline);
  const auto describing = session.send(cdp::dom::DescribeNode{.object_id = ours.object_id});
  const auto described = co_await describing.get(deadline);
  const auto resolving =
      resolve(session, {.backend_node_id = described.node.backend_node_id, .execution_context_id = worlds.main_number});
  const RemoteObject theirs = co_await resolving.get(deadline);
  CallArgument argument;
  argument.object_id = theirs.object_id;
  co_return argument;
}

Task<RemoteObject> call_in_page(const Worlds& worlds, std::string function, std::uint32_t element,
                                const Deadline& deadline) {
  CallFunctionOn command{.function_declaration = std::move(function),
                         .object_group = Handles::group,
                         .execution_context_id = worlds.main_number};
  if (element != 0) {
    CallArgument argument = co_await argument_for(worlds, element, deadline);
    command.arguments.emplace(1, std::move(argument));
  }
  const auto calling = worlds.target->session.send(command).then(outcome<CallFunctionOn::Result>);
  co_return co_await calling.get(deadline);
}

Future<std::string> call_runtime(const Worlds& worlds, std::string_view method, const Json& arguments) {
  CallFunctionOn command = in_runtime(worlds, "tiller");
  command.arguments.emplace(2);
  command.await_promise = true;
  (*command.arguments)[0].value = method;
  (*command.arguments)[1].value = io::to_text(arguments);
  return worlds.target->session.send(command).then(text_outcome);
}

Task<std::string> identify_frame_owner(Worlds parent, std::string frame, const Deadline& deadline) {
  const Handles handles(parent.target);
  const cdp::Session& session = parent.target->session;
  const auto asking = session.send(cdp::dom::GetFrameOwner{.frame_id = frame});
  const auto owner = co_await asking.get(deadline);
  const auto resolving =
      resolve(session, {.backend_node_id = owner.backend_node_id, .execution_context_id = parent.isolated_number});
  const RemoteObject element = co_await resolving.get(deadline);
  const auto identifying = call_on(session, element, "function () { return tiller.identify(this); }");
  co_return co_await identifying.get(deadline);
}

Task<> reveal_closed_roots_in(std::vector<Worlds> frames, const Deadline& deadline) {
  const cdp::Session& session = frames.front().target->session;
  // The search enters closed roots, and is far cheaper than fetching the whole tree.
  session.send(cdp::dom::GetDocument{.depth = 0});
  const Subscription enabled(frames.front().target.get(),
                             [](Target* target) { target->session.send(cdp::dom::Disable{}); });
  const auto searching = session.send(cdp::dom::PerformSearch{.query = ":host>*"});
  std::vector<Future<std::string>> counts;
  counts.reserve(frames.size());
  for (const Worlds& worlds : frames) counts.push_back(call_runtime(worlds, "countRootChildren", Json::object()));
  const auto search = co_await searching.get(deadline);
  double known = 0;
  for (const auto& count : counts) {
    const std::string answer = co_await count.get(deadline);
    known += io::number_member(io::parse_json(answer, "the page's answer"), "value");
  }
  if (search.result_count <= known) co_return;

  const Handles handles(frames.front().target);
  const auto listing = session.send(cdp::dom::GetSearchResults{
      .search_id = search.search_id, .from_index = 0, .to_index = std::min(search.result_count, most_roots_searched)});
  const auto hits = co_await listing.get(deadline);
  // Nothing says which frame a hit is in, so each runtime is shown all, and keeps its own.
  std::vector<Future<RemoteObject>> nodes;
  for (const Worlds& worlds : frames) {
    for (const int hit : hits.node_ids)
      nodes.push_back(resolve(session, {.node_id = hit, .execution_context_id = worlds.isolated_number}));
  }
  for (const auto& node : nodes) {
    try {
      const RemoteObject object = co_await node.get(deadline);
      call_on(session, object, "function () { tiller.noteRootOf(this); }");
    } catch (const cdp::ProtocolError&) {  // NOLINT(bugprone-empty-catch): the node is in a frame of another origin
    }
  }
}

Task<Json> evaluate_script(Worlds worlds, std::string script, std::uint32_t element, const Deadline& deadline) {
  const Handles handles(worlds.target);
  std::vector<CallArgument> arguments;
  if (element != 0) {
    CallArgument argument = co_await argument_for(worlds, element, deadline);
    arguments.push_back(std::move(argument));
  }
  std::optional<RemoteObject> result;
  std::optional<Error> syntax_error;
  try {
    result = co_await run(worlds, script, deadline).get(deadline, "the script");
  } catch (const cdp::ProtocolError& error) {
    if (text::contains(error.words, "terminated") || text::contains(error.words, "Internal error"))
      throw Error(Code::timeout, "the script did not end in time");
    throw;
  } catch (const Error& error) {
    // V8's own words for a script that is a function or a function's body.
    const std::string_view thrown = error.what();
    if (thrown != "SyntaxError: Illegal return statement" &&
        thrown != "SyntaxError: Function statements require a function name")
      throw;
    syntax_error = error;
  }
  if (syntax_error) {
    // If the script compiles, it has run, and the error came from its own call of eval.
    const auto compiling = run(worlds, fmt::format("if (false) {{{}\n}}", script), deadline);
    const auto not_compiled = co_await io::failure_of(compiling.get(deadline, "the script"));
    if (!not_compiled) throw Error(*syntax_error);
    // A nameless function, or a function's body as Selenium takes it.
    const bool is_function =
        text::trim(script).starts_with("function") || text::trim(script).starts_with("async function");
    const std::string function =
        is_function ? fmt::format("({}\n)", script) : fmt::format("(async function (element) {{\n{}\n}})", script);
    result = co_await run(worlds, function, deadline).get(deadline, "the script");
  }
  if (!result->object_id) co_return result->value.value_or(result->description ? Json(*result->description) : Json());
  const auto converting = call_on(worlds.target->session, *result, web::to_json_function, std::move(arguments));
  const std::string json = co_await converting.get(deadline, "the script");
  co_return io::parse_json(json, "the script's result");
}

Task<> set_input_files(Worlds worlds, FileInput input, std::vector<std::string> paths, bool by_content,
                       const Deadline& deadline) {
  const Handles handles(worlds.target);
  const auto finding = input.element != 0
                           ? handle_of(worlds, input.element)
                           : resolve(worlds.target->session, {.backend_node_id = input.backend_node,
                                                              .execution_context_id = worlds.isolated_number});
  const RemoteObject element = co_await finding.get(deadline);
  if (by_content) {
    std::vector<CallArgument> files(1);
    files.front().value = web::runtime::encode(web::pack_files(paths));
    const auto filling = call_on(worlds.target->session, element, "function (files) { tiller.giveFiles(this, files); }",
                                 std::move(files));
    co_await filling.get(deadline);
    co_return;
  }
  const auto setting = worlds.target->session.send(
      cdp::dom::SetFileInputFiles{.files = std::move(paths), .object_id = element.object_id});
  co_await setting.get(deadline);
}

}  // namespace tiller::chromium
