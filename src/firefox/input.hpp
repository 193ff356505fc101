// Mouse and keyboard events as WebDriver actions.
#pragma once

#include "firefox/context.hpp"

namespace tiller::firefox {

Future<> send_mouse(Context& context, const std::string& tab, const std::vector<web::MouseEvent>& events);
/// It holds the context, since it goes on even when nobody waits for it.
Task<> send_keys(std::shared_ptr<Context> context, std::string frame, std::vector<web::KeyEvent> events,
                 Deadline deadline);

}  // namespace tiller::firefox
