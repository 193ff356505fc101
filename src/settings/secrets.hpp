// Puts secrets into operations at the last moment, and takes them out of everything that leaves tiller.
#pragma once

#include <string>
#include <vector>

#include "io/json.hpp"
#include "settings/settings.hpp"

namespace tiller {

class Secrets {
 public:
  /// Knows every TILLER_SECRET_* variable, and no other.
  explicit Secrets(const Variables& variables);

  /// The NAME of each ${secret.NAME} in the text.
  static std::vector<std::string> named_in(std::string_view text);

  /// Replaces each ${secret.NAME}. Throws `invalid` for one that is not set.
  [[nodiscard]] std::string expand(std::string_view text) const;

  /// Hides a typed password from now on, unless it is so like a word that hiding it would garble pages.
  void add_password(const std::string& password);
  /// Gives a password that a step spells out a name that expand() knows, and returns the placeholder.
  std::string name_password(const std::string& name, const std::string& password);

  /// Hides from now on whatever the other does.
  void learn_from(const Secrets& other);

  /// Also finds a value that has been escaped in any usual way, cut short or, if it is long, put in another case. So it
  /// may be called before or after text is quoted or shortened.
  [[nodiscard]] std::string redact(std::string text) const;
  void redact_all(Json& value) const;
  /// Those that have a name.
  [[nodiscard]] std::vector<std::string> values() const;
  [[nodiscard]] bool is_empty() const { return hidden_.empty(); }

 private:
  struct Form {
    std::string text;
    std::string mask;
    bool is_in_lower_case = false;
    bool operator==(const Form&) const = default;
  };

  void hide(const std::string& value, const std::string& mask);
  void add(const Form& form);

  Variables values_;
  std::vector<Form> hidden_;
};

/// Masks the values of JSON members, form fields and query parameters with names such as "password" and "token".
std::string mask_credentials(std::string text);

}  // namespace tiller
