#include "suite/script.hpp"

#include "core/matching.hpp"
#include "suite/placeholders.hpp"

namespace tiller::suite {
namespace {

/// Kept, such a text would have a later step give the secret to the page that wrote it.
void refuse_named_secrets(const Json& value) {
  if (!Secrets::named_in(io::to_text(value)).empty())
    throw Error(Code::blocked, "that text names a secret, and so cannot be remembered");
}

Json value_to_keep(const language::Outcome& outcome) {
  const wire::Report* step = outcome.steps.empty() ? nullptr : &outcome.steps.back();
  if (step != nullptr && step->error) throw Error(*step->error);
  if (outcome.value.is_null()) throw Error(Code::not_found, outcome.explanation);
  const auto* read = step != nullptr ? step->as<outcome::Read>() : nullptr;
  if (read != nullptr && read->is_concealed) throw Error(Code::blocked, "that field holds a secret, which is not read");
  const Json whole = read != nullptr ? Json(read->text) : outcome.unmasked_value;
  refuse_named_secrets(whole);
  // A secret's name is expanded again, but the mask of a password that was only learnt is not.
  return Secrets::named_in(io::to_text(outcome.value)).empty() ? whole : outcome.value;
}

}  // namespace

Script::Script(session::Session& session, const session::Workspace& workspace, Json values)
    : session_(session),
      workspace_(workspace),
      values_(workspace.settings.variables, session.driver.secrets(), std::move(values)) {}

Task<std::string> Script::remember(Remembering wanted, const Deadline& deadline) {
  const std::string& name = wanted.name;
  if (const auto& field = wanted.response_field) {
    const auto& exchanges = session_.driver.exchanges();
    const Json* value = exchanges.empty() ? nullptr : core::field_at(exchanges.back().body, *field);
    if (value == nullptr) throw Error(Code::not_found, "the last response has no field {}", wire::quote(*field));
    refuse_named_secrets(*value);
    values_.keep(name, *value);
    if (sounds_secret(name) || sounds_secret(wanted.what))
      session_.driver.secrets().add_password(io::to_plain_text(*value));
    co_return "kept it as ${" + name + "}";
  }
  const language::Outcome outcome = co_await session_.agent.get(wanted.what, false, deadline);
  if (outcome.error) throw Error(*outcome.error);
  const Json value = value_to_keep(outcome);
  values_.keep(name, value);
  if (sounds_secret(name)) session_.driver.secrets().add_password(io::to_plain_text(value));
  co_return fmt::format("kept {} as ${{{}}}", sounds_secret(name) ? "it" : io::to_text(outcome.value), name);
}

Task<Script::Done> Script::perform(const Step& step, const fs::path& file, const Deadline& deadline) {
  const std::string filled = values_.fill_in(step);
  session_.agent.parameters = values_.parameters();
  Done done;
  if (const auto data = data_file_in(filled)) {
    values_.use_data(workspace_.files.resolve((step.file.empty() ? file : step.file).parent_path() / *data));
    done.detail = "read " + *data;
    co_return done;
  }
  if (const auto wanted = remembering_in(filled)) {
    done.detail = co_await remember(*wanted, deadline);
    co_return done;
  }
  const language::Outcome outcome = co_await session_.agent.perform(filled, deadline);
  if (outcome.error) throw Error(*outcome.error);
  done.only_looked = !outcome.steps.empty() && std::ranges::all_of(outcome.steps, [](const wire::Report& step) {
    return step.as<outcome::Checked>() != nullptr || step.as<outcome::Found>() != nullptr;
  });
  done.detail = outcome.source == language::Source::literal
                    ? outcome.explanation
                    : fmt::format("{} ({})", outcome.explanation, name_of(outcome.source));
  co_return done;
}

}  // namespace tiller::suite
