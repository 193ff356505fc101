// A Chromium context as a web::Port.
#pragma once

#include "web/port.hpp"

namespace tiller::chromium {

class Context;

std::unique_ptr<web::Port> make_port(std::unique_ptr<Context> context);

}  // namespace tiller::chromium
