// A command's result in words and as JSON, with secrets taken out.
#pragma once

#include "core/result.hpp"
#include "io/text.hpp"
#include "settings/secrets.hpp"

namespace tiller::wire {

/// The result, with its `error` fully worded. Decide by the typed members; `line` and `value` are for showing. Only
/// `outcome`, `failure` and `exact_value` may still hold secrets.
struct Report : core::Result {
  std::string type;
  std::string line;  ///< What was done.
  Json value;
  std::optional<Json> exact_value;  ///< With the passwords that were typed. Nothing if that is just `value`.
  text::Strings alert_lines;  ///< For a front end that shows no changes, which is where alerts are otherwise told.

  [[nodiscard]] const Json& value_for_program() const { return exact_value ? *exact_value : value; }
  /// It succeeded, but its line has something that must be read: it is unverified, or replaced a baseline.
  [[nodiscard]] bool needs_attention() const;

  [[nodiscard]] std::string describe() const { return error ? error->describe() : line; }
  /// {type, ok, delivered, verified?, value?, error?}
  [[nodiscard]] Json to_json() const;
};

Report make_report(const core::Command& command, core::Result result, const Secrets& secrets);

/// "no", "yes" or "unknown".
std::string_view name_of(core::Delivery delivery);

void redact(Nodes& nodes, const Secrets& secrets);

}  // namespace tiller::wire
