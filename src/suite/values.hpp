// The ${values} that the steps of one test share.
#pragma once

#include "session/session.hpp"
#include "suite/suite.hpp"

namespace tiller::suite {

/// The file in `Use data from "a.json"`.
std::optional<std::string> data_file_in(const std::string& sentence);

struct Remembering {
  std::string what;
  std::string name;
  std::optional<std::string> response_field;
};
std::optional<Remembering> remembering_in(const std::string& sentence);

inline bool is_about_values(const std::string& sentence) { return data_file_in(sentence) || remembering_in(sentence); }

class Values {
 public:
  /// `kept` is what earlier steps have left.
  Values(const Variables& environment, Secrets& secrets, Json kept);

  /// Replaces ${data.…}, ${env.…} and remembered names. Throws `invalid` for one that has no value.
  std::string fill_in(const Step& step);
  /// Those that the last fill_in() put into its step, and ${unique}.
  [[nodiscard]] const language::Parameters& parameters() const { return parameters_; }
  void use_data(const fs::path& file);
  void keep(const std::string& name, Json value) { values_[name] = std::move(value); }
  [[nodiscard]] const Json& kept() const { return values_; }

 private:
  std::string value_named(const std::string& name, const Step& step);

  const Variables& environment_;
  Secrets& secrets_;
  Json values_;
  language::Parameters parameters_;
};

}  // namespace tiller::suite
