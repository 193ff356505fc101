// Source maps, revision 3. It does no I/O.
#pragma once

#include "core/debugging.hpp"
#include "io/json.hpp"

namespace tiller::web {

/// Moves `place` to where `map`, whose address is `base`, says that it was written. False when the map does not say.
bool trace_to_source(const Json& map, const std::string& base, CodePlace& place);

/// The line of a style sheet's `source` that has a declaration, the first after its selector; 0 when that is unclear.
int line_of_declaration(const std::string& source, const std::string& selector, const std::string& declaration);

/// The one line of a template that opens an element such as "input.find"; 0 when that is unclear.
int line_of_tag(const std::string& source, const std::string& selector);

/// By the folders that package managers and development servers use.
bool is_library_file(std::string_view url);

}  // namespace tiller::web
