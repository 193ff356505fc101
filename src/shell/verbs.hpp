// The commands of a shell session, and the reading of their words. Those for operations derive from the vocabulary.
#pragma once

#include "settings/settings.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::shell {

struct Verb {
  std::string name;
  std::string summary;
  text::Strings words;     ///< The fields that are given by their place, after any targets.
  std::size_t needed = 0;  ///< How many of those must be given.
  text::Strings options;
  text::Strings switches;
  const wire::OperationSpec* operation = nullptr;
  bool also_takes_address = false;  ///< With one more word, it is the command that starts a browser of its own.

  /// "fill TARGET TEXT"
  [[nodiscard]] std::string usage() const;
  /// "full-page" for the field fullPage.
  [[nodiscard]] text::Strings flags() const;
};

const std::vector<Verb>& verbs();

struct Spoken {
  const Verb* verb = nullptr;
  Json fields = Json::object();  ///< For an operation, all of it.
  Variables settings;            ///< Those given as flags, by key.
  bool prints_json = false;
  bool wants_help = false;
};

/// Nothing when the words are for a command that needs no session. Throws `invalid`.
std::optional<Spoken> read_words(const text::Strings& words);

/// Splits a line as a shell would, with quotes and backslashes, and expands nothing. Throws `invalid`.
text::Strings split_words(std::string_view line);

}  // namespace tiller::shell
