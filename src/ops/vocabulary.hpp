// protocol/operations.json, as the program sees it, and what derives from it.
#pragma once

#include <map>

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::ops {

struct FieldSpec {
  std::string type;  ///< string, integer, number, boolean, object, or body (a string or any JSON).
  text::Strings choices;
  double min = 0;
  double max = 0;
  bool may_be_several = false;
};

struct OperationSpec {
  enum class Targets : std::uint8_t { none, optional, required, both };

  std::string type;
  std::string summary;
  Targets targets = Targets::none;
  text::Strings required;
  text::Strings optional;
  text::Strings one_of;
  std::optional<std::string> model_field;

  /// Its own fields, those of its targets, and `timeout`.
  [[nodiscard]] text::Strings accepted_fields() const;
  /// "send_keys(T,text)", where T is a target.
  [[nodiscard]] std::string signature() const;
};

struct Vocabulary {
  text::Strings strategies;
  std::vector<std::pair<std::string, FieldSpec>> fields;
  std::vector<OperationSpec> operations;

  [[nodiscard]] const FieldSpec& field(std::string_view name) const;
  [[nodiscard]] const OperationSpec* find(std::string_view type) const;
  /// One flat object with no unions or references, which every MCP client accepts.
  [[nodiscard]] Json operation_schema() const;
  /// The table in docs/operations.md.
  [[nodiscard]] std::string reference_table() const;
};

const Vocabulary& vocabulary();

}  // namespace tiller::ops
