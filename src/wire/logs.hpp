// Console messages, requests and places in code as lines, with credentials masked.
#pragma once

#include "core/result.hpp"
#include "io/text.hpp"
#include "settings/secrets.hpp"

namespace tiller::wire {

/// What an operation that lists things says.
struct Listing {
  std::string line;
  Json value;
};

enum class Paging : bool { from_first, from_latest };

/// Under `heading`, as many entries as a reply has room for after the first `cursor`, and how to go on.
std::string paged(const std::string& heading, const text::Strings& entries, int cursor,
                  Paging order = Paging::from_first);

/// "src/cart.js:12"
std::string render_place(const CodePlace& place);
/// With its function's name, and the line of code.
std::string render_call(const CodePlace& place);
/// The innermost that is not a library's, if any.
const CodePlace* own_call_in(const Stack& stack);

std::string render_message(const LoggedMessage& message, const Secrets& secrets);
std::string render_request(const NetworkEntry& entry, bool with_bodies, const Secrets& secrets);

Listing to_listing(const outcome::ConsoleListed& listed, const Secrets& secrets);
Listing to_listing(const outcome::RequestsListed& listed, const Secrets& secrets);
Listing to_listing(const outcome::StorageListed& listed, const Secrets& secrets);

}  // namespace tiller::wire
