// One operation, as a type. The alternatives are generated from protocol/operations.json; `wire` reads and writes them.
#pragma once

#include <functional>

#include "core/command_types.hpp"

namespace tiller::core {

struct Command {
  command::Any action;
  std::optional<Millis> timeout;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&action);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&action);
  }
  template <class... Kinds>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Kinds>(action) || ...);
  }

  /// "click_element"
  [[nodiscard]] std::string_view type() const;
  /// A drag has two, and a check one for each condition about an element.
  std::vector<Locator*> targets();
  /// The first of them, or null.
  [[nodiscard]] const Locator* target() const;
  /// Null unless it is a check.
  [[nodiscard]] const std::vector<Condition>* conditions() const;
  /// The text that it types or the options that it chooses; "" for none.
  [[nodiscard]] std::string entered_text() const;
  /// Visits every text that the caller wrote, in its targets and conditions too.
  void for_each_text(const std::function<void(std::string&)>& visit);
};

void for_each_text(Locator& locator, const std::function<void(std::string&)>& visit);
void for_each_text(Json& json, const std::function<void(std::string&)>& visit);

}  // namespace tiller::core
