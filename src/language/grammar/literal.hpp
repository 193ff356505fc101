// One operation of a sentence, with every way in which its words can be read. The page decides among those.
#pragma once

#include "core/command.hpp"

namespace tiller::language {

struct Literal : core::Command {
  Literal(core::Command usual) : core::Command(std::move(usual)) {}  // NOLINT(google-explicit-constructor)

  /// The other readings, such as choosing an option for "Set Plan to Plus". Of those that fit one element, the first
  /// runs.
  std::vector<core::Command> others;
  /// A check. Where it holds already, there is nothing to do.
  std::optional<core::Command> unless;
  /// It gives a prompt its text, which is sent when a later step accepts that prompt.
  bool is_deferred = false;

  void for_each_reading(const std::function<void(core::Command&)>& visit) {
    visit(*this);
    for (core::Command& other : others) visit(other);
  }
};

using Commands = std::vector<Literal>;

}  // namespace tiller::language
