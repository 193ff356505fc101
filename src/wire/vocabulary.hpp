// protocol/operations.json, as the program sees it, and what derives from it.
#pragma once

#include <algorithm>

#include "io/error.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::wire {

struct FieldSpec {
  std::string type;  ///< string, integer, number, boolean, object, or body (a string or any JSON).
  text::Strings choices;
  double min = 0;
  double max = 0;
  bool is_for_programs = false;
};

struct OperationSpec {
  enum class Targets : std::uint8_t { none, optional, required, both };

  std::string type;
  std::string summary;
  Targets targets = Targets::none;
  text::Strings required;
  text::Strings optional;
  text::Strings one_of;
  text::Strings several;  ///< The fields that may be arrays.
  std::optional<std::string> model_field;
  // For the shell: see protocol/operations.json.
  std::string verb;
  text::Strings words;
  std::string named;

  /// Its own fields, those of its targets, and `timeout`.
  [[nodiscard]] text::Strings accepted_fields() const;
  /// "send_keys(T,text)", where T is a target.
  [[nodiscard]] std::string signature() const;
};

struct Vocabulary {
  std::vector<std::pair<std::string, FieldSpec>> fields;
  std::vector<OperationSpec> operations;
  std::vector<OperationSpec> for_programs;  ///< The libraries' own, which are listed nowhere.

  [[nodiscard]] const FieldSpec& field(std::string_view name) const;
  [[nodiscard]] const OperationSpec* find(std::string_view type) const;
  /// One flat object with no unions or references, which every MCP client accepts.
  [[nodiscard]] Json operation_schema() const;
  /// The table in docs/operations.md.
  [[nodiscard]] std::string reference_table() const;
};

const Vocabulary& vocabulary();

/// The value of a generated enumeration. Throws `invalid`.
template <class Choice>
Choice choice_named(std::string_view name) {
  const auto names = names_of(Choice());
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw Error(Code::invalid, "\"{}\" is not one of {}", name, text::join({names.begin(), names.end()}, ", "));
  return static_cast<Choice>(found - names.begin());
}

}  // namespace tiller::wire
