// What tiller saw of an action's effect. Every action gives one, and there is no default: code that has observed
// nothing can only say `unverified`.
#pragma once

#include <cstdint>
#include <string>

namespace tiller {

class Evidence {
 public:
  enum class Observation : std::uint8_t {
    event_landed,  ///< The page's runtime saw the real event arrive.
    page_reacted,  ///< Another document, a dialog or a tab came; in an app, the screen changed.
    read_back,     ///< Once the page had settled, it held what was asked for.
  };

  static Evidence confirmed(Observation /*what*/) { return {Kind::confirmed, ""}; }
  /// The page shows something other than what was asked for. The action fails with this reason.
  static Evidence contradicted(std::string reason) { return {Kind::contradicted, std::move(reason)}; }
  /// Nothing could be read. The reason follows "unverified, since".
  static Evidence unverified(std::string reason) { return {Kind::unverified, std::move(reason)}; }

  /// For a value that was read back: it `agrees`, or else `otherwise` says what is wrong with it.
  static Evidence of_reading(bool agrees, std::string otherwise) {
    return agrees ? confirmed(Observation::read_back) : contradicted(std::move(otherwise));
  }

  [[nodiscard]] bool is_confirmed() const { return kind_ == Kind::confirmed; }
  [[nodiscard]] bool is_contradicted() const { return kind_ == Kind::contradicted; }
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  enum class Kind : std::uint8_t { confirmed, contradicted, unverified };

  Evidence(Kind kind, std::string reason) : kind_(kind), reason_(std::move(reason)) {}

  Kind kind_;
  std::string reason_;
};

}  // namespace tiller
