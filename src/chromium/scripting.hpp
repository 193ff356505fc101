// Running scripts, and passing nodes between the browser and the in-page runtime.
#pragma once

#include "chromium/context.hpp"

namespace tiller::chromium {

Future<std::string> call_runtime(const Worlds& worlds, std::string_view method, const Json& arguments);
Task<std::string> identify_frame_owner(Worlds parent, std::string frame, const Deadline& deadline);
/// `frames` are all in one process.
Task<> reveal_closed_roots_in(std::vector<Worlds> frames, const Deadline& deadline);
Task<Json> evaluate_script(Worlds worlds, std::string script, std::uint32_t element, const Deadline& deadline);

/// Lets go of the handles made while it lived.
class Handles {
 public:
  static constexpr const char* group = "tiller";

  explicit Handles(TargetPtr target) : target_(std::move(target)) {}
  ~Handles() { target_->session.send(cdp::runtime::ReleaseObjectGroup{.object_group = group}); }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

 private:
  TargetPtr target_;
};

/// These two give handles, of the page's world. The `function` is called with the element, unless that is 0.
Task<cdp::runtime::CallArgument> argument_for(const Worlds& worlds, std::uint32_t element, const Deadline& deadline);
Task<cdp::runtime::RemoteObject> call_in_page(const Worlds& worlds, std::string function, std::uint32_t element,
                                              const Deadline& deadline);

/// A file input, by the runtime's id or by the browser's.
struct FileInput {
  std::uint32_t element = 0;
  int backend_node = 0;
};
/// With `by_content` the files' bytes are sent, for a browser that cannot read this disk.
Task<> set_input_files(Worlds worlds, FileInput input, std::vector<std::string> paths, bool by_content,
                       const Deadline& deadline);

}  // namespace tiller::chromium
