// Bounds the screenshots that tiller takes by itself after do, check and get. Nothing else is ever removed.
#pragma once

#include "session/session.hpp"

namespace tiller::tools {

constexpr int pictures_kept_of_a_driver = 200;
constexpr std::size_t drivers_with_pictures = 20;

/// The path for the session's next picture, such as screenshots/03-LABEL.png. Older ones are removed to make room.
fs::path next_picture(const fs::path& home, session::Session& session, const std::string& label);

}  // namespace tiller::tools
