// Bounds the screenshots that tiller takes by itself after do, check and get. Nothing else is ever removed.
#pragma once

#include "session/session.hpp"

namespace tiller::tools {

constexpr int pictures_kept_of_a_driver = 200;
constexpr std::size_t drivers_with_pictures = 20;

/// Call it when the session's count of pictures has grown.
void prune_pictures(const fs::path& home, const session::Session& session);

}  // namespace tiller::tools
