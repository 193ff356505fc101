// The code behind each operation of the vocabulary, in groups.
#pragma once

#include <span>

#include "ops/step.hpp"

namespace tiller::ops {

struct Handler {
  std::string_view type;
  Task<> (*run)(Step&);
  bool needs_surface = true;
};

std::span<const Handler> input_handlers();
std::span<const Handler> navigation_handlers();
std::span<const Handler> check_handlers();
std::span<const Handler> network_handlers();
std::span<const Handler> output_handlers();

inline const Handler& handler_for(std::string_view type) {
  for (const auto group :
       {input_handlers(), navigation_handlers(), check_handlers(), network_handlers(), output_handlers()}) {
    for (const Handler& handler : group) {
      if (handler.type == type) return handler;
    }
  }
  throw Error(Code::unsupported, "{} has no handler", type);
}

/// Whether `text` shows `part`. White space is evened out, and "5 items" is no part of "15 items".
bool shows(std::string_view text, std::string_view part);

/// A request as replies and evidence list it.
std::string render_request(const NetworkEntry& entry, bool with_bodies, const Secrets& secrets);

/// A member of JSON by a path such as "data.cards[0].id", or null when there is none.
const Json* field_at(const Json& json, std::string_view path);

}  // namespace tiller::ops
