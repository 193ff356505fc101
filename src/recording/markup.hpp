// A document as the trace viewer wants it: nested arrays of a tag, its attributes and its children.
#pragma once

#include "core/types.hpp"
#include "settings/secrets.hpp"

namespace tiller::recording {

struct Markup {
  std::string json;
  std::size_t nodes = 0;      ///< Its elements and texts.
  bool shows_secret = false;  ///< One was masked in a text or a field.
};

/// `call` is the id that the marked element gets.
Markup to_markup(const DocumentCopy& document, const Secrets& secrets, const std::string& call);

}  // namespace tiller::recording
