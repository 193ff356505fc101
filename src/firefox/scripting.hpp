// Running scripts, and passing nodes between the browser and the in-page runtime.
#pragma once

#include "firefox/context.hpp"

namespace tiller::firefox {

/// Calls a function in the runtime's world. Gives its result as BiDi writes a value; throws `script` for an exception.
Future<Json> call_in_runtime(Context& context, const std::string& frame, std::string_view function, Json arguments);
/// {"sharedId": ...}, which any world of the frame can take.
Future<Json> reference_to(Context& context, const std::string& frame, std::uint32_t element);
Task<std::string> identify_frame_owner(Context& context, std::string frame, std::string parent,
                                       const Deadline& deadline);
Task<> reveal_closed_roots_in(Context& context, std::string frame, const Deadline& deadline);
Task<Json> evaluate_script(Context& context, std::string frame, std::string script, std::uint32_t element,
                           const Deadline& deadline);

}  // namespace tiller::firefox
