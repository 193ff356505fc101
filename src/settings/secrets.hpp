// Puts secrets into operations at the last moment, and takes them out of everything that leaves tiller.
//
// A reply is redact()ed: it loses the secrets that tiller was given, and is otherwise exact, since its caller may need
// a token that the page shows. Whatever is stored is mask()ed: it also loses all else that may be a credential.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <algorithm>
#include <functional>
#include "io/http_client.hpp"
#include "io/json.hpp"
#include "settings/settings.hpp"

namespace tiller {

/// Whom a text is for. What is hidden from one is hidden from those after it. A program gets the passwords that it
/// typed as they are, since it compares values and cannot see that two masks differ.
enum class Audience : std::uint8_t { program, reader, storage };

class Secrets {
 public:
  /// Knows every TILLER_SECRET_* variable by its name, and masks the keys and tokens among the others.
  explicit Secrets(const Variables& variables);

  /// The NAME of each ${secret.NAME} in the text.
  static std::vector<std::string> named_in(std::string_view text);

  /// Replaces each ${secret.NAME}. Throws `invalid` for one that is not set.
  [[nodiscard]] std::string expand(std::string_view text) const;

  /// Hides a password from now on. One that is so like a word that hiding it would garble pages is only masked.
  void add_password(const std::string& password, Audience hidden_from = Audience::program);
  /// Gives a password that a step spells out a name that expand() knows, and returns the placeholder.
  std::string name_password(const std::string& name, const std::string& password);

  /// Masks from now on, wherever they turn up, the credentials that this address or body names, or these headers carry.
  void learn_from(std::string_view text, const io::Headers& headers = {});
  /// Hides from now on whatever the other does.
  void learn_from(const Secrets& other);

  /// Also finds a value that has been escaped in any usual way, cut short or, if it is long, put in another case. So it
  /// may be called before or after text is quoted or shortened.
  [[nodiscard]] std::string redact(std::string text, Audience audience = Audience::reader) const;
  void redact_all(Json& value, Audience audience = Audience::reader) const;
  /// For what is stored: redact(), and every credential that is known by its origin, its name or its shape.
  [[nodiscard]] std::string mask(const std::string& text) const;
  /// As mask(), with what `replace` gives for each credential. It is told the credential's name, if it has one.
  using Replacer = std::function<std::string(const std::string& value, const std::string& name)>;
  [[nodiscard]] std::string mask(const std::string& text, const Replacer& replace) const;
  /// A header's value, with the shape that tells what is wrong with it: the names of cookies, and the word "Bearer".
  [[nodiscard]] std::string mask_header(const std::string& name, const std::string& value) const;
  [[nodiscard]] bool holds_credential(const Json& value) const;
  /// The parts of the text that are hidden from that audience.
  [[nodiscard]] std::vector<std::string> found_in(const std::string& text, Audience audience) const;

  [[nodiscard]] bool is_named(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] bool has_value(const std::string& name, const std::string& value) const {
    return is_named(name) && values_.at(name) == value;
  }
  /// Those that have a name.
  [[nodiscard]] std::vector<std::string> values() const;
  /// Those that were typed and are no named secret, with their beginnings, which may be passwords too. For a program,
  /// which may read them anyway, and whose later failures may show them.
  [[nodiscard]] std::vector<std::string> typed_passwords() const;
  /// Whether redact() has nothing to look for.
  [[nodiscard]] bool is_empty() const {
    return std::ranges::all_of(hidden_, [](const Form& form) { return form.hidden_from == Audience::storage; });
  }

 private:
  struct Form {
    std::string text;
    std::string mask;
    bool is_in_lower_case = false;
    Audience hidden_from = Audience::program;
    bool operator==(const Form&) const = default;
  };

  struct Span {
    std::size_t end = 0;
    std::string mask;  ///< "" for one that is not a known secret.
    std::string name;
  };

  /// By their starts. None overlaps another.
  [[nodiscard]] std::map<std::size_t, Span> spans_in(const std::string& text, Audience audience) const;
  void hide(const std::string& value, const std::string& mask, Audience hidden_from);
  void add(const Form& form);

  Variables values_;
  std::vector<Form> hidden_;
  std::set<std::string> typed_;
  std::size_t learnt_ = 0;
};

}  // namespace tiller
