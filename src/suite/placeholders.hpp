// Puts values into a sentence so that each stays one value, whatever it holds.
#pragma once

#include <functional>

#include "suite/suite.hpp"

namespace tiller::suite {

/// ${name} or <name>. Outside a quotation, Gherkin's are plain text, which may be several words of the sentence.
enum class Placeholders : std::uint8_t { markdown, gherkin };

std::string written_as(const std::string& name, Placeholders kind);

/// Gives nothing for a placeholder that is to stay. `is_in_script` is for one between backticks.
using Lookup = std::function<std::optional<std::string>(const std::string& name, bool is_in_script)>;
std::string fill_placeholders(const std::string& sentence, Placeholders kind, const Lookup& lookup);

/// The step with these values in its text, its table and its doc string.
Step with_values(Step step, const Variables& values, Placeholders kind);

/// Stands for a $ that starts no placeholder.
constexpr std::string_view plain_dollar = "${$}";
/// A value whose `${name}` is typed as it is. Those that name a secret, a variable, data or `unique` stay placeholders.
std::string as_plain_value(const std::string& value);
/// A step's text for people to read.
std::string as_shown(const std::string& sentence);

bool sounds_secret(const std::string& name);

}  // namespace tiller::suite
