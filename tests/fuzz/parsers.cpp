// libFuzzer targets for the parsers that tiller has of its own. A parser may refuse its input with an Error; anything
// else that it throws, and any broken property, is a finding.
#include <cstdlib>

#include "io/framing.hpp"
#include "language/goals/hints.hpp"
#include "language/goals/plan.hpp"
#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "llm/dialects.hpp"
#include "settings/properties.hpp"
#include "settings/secrets.hpp"
#include "shell/verbs.hpp"
#include "suite/suite_file.hpp"

namespace tiller {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void framing(std::string_view bytes) {
  io::Framer whole('\n', 16);
  io::Framer in_pieces('\n', 16);
  const std::size_t cut = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]) % bytes.size();
  auto messages = in_pieces.feed(bytes.substr(0, cut));
  for (auto& message : in_pieces.feed(bytes.substr(cut))) messages.push_back(std::move(message));
  require(messages == whole.feed(bytes) && whole.finish() == in_pieces.finish());
}

void surrogates(std::string_view bytes) {
  std::string repaired(bytes);
  io::repair_surrogates(repaired);
  require(Json::accept(io::to_text(io::parse_json(bytes, "the input"))));
  require(!Json::accept(bytes) || (repaired == bytes && io::parse_json(bytes, "the input") == Json::parse(bytes)));
}

void grammar(std::string_view bytes) {
  const std::size_t half = bytes.size() / 2;
  std::ignore = Secrets({{"TILLER_SECRET_A", std::string(bytes.substr(half, 12))}}).redact(std::string(bytes));
  const std::string text = io::decode_text(bytes);
  language::parse_hints(text);
  for (const std::string& sentence : language::split_sentences(text)) {
    language::parse_step(sentence);
    language::parse_statement(language::statement_in(sentence).value_or(sentence));
    language::parse_lookup(language::request_in(sentence).value_or(sentence));
  }
  shell::read_words(shell::split_words(text));
}

void suites(std::string_view bytes) { require(!suite::parse_suite(io::decode_text(bytes), "a.test.md").tests.empty()); }

void settings(std::string_view bytes) {
  Variables flags;
  for (const auto& property : parse_properties(io::decode_text(bytes), "a.properties"))
    flags[property.key] = property.value;
  flags.erase("operations");  // It may name a file to read.
  const Settings loaded = Settings::load(flags, {}, {});
  static_cast<void>(AllowedHosts(loaded.allowed_hosts).allows(loaded.base_url));
  llm::choose_endpoint(loaded);
}

void model_replies(std::string_view bytes) {
  using enum llm::Dialect;
  const auto object = llm::extract_object(bytes);
  if (!object) return;
  for (const auto dialect : {openai, ollama, anthropic, gemini, bedrock}) llm::decode_completion(dialect, *object);
  const Snapshot page{
      .nodes = {{.role = "button", .name = "Pay", .ref = 1}, {.role = "textbox", .name = "Note", .ref = 2}}};
  language::read_plan(*object, {.goal = "Pay", .view = language::PageView(page)});
}

}  // namespace
}  // namespace tiller

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tiller;
  static const std::map<std::string, void (*)(std::string_view)> targets{
      {"framing", framing}, {"surrogates", surrogates}, {"grammar", grammar},
      {"suites", suites},   {"settings", settings},     {"model-replies", model_replies}};
  static const auto target = targets.at(process_variables().at("TILLER_FUZZ_TARGET"));
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
