// What `web` needs of a browser, over WebDriver BiDi.
#pragma once

#include "firefox/context.hpp"

namespace tiller::firefox {

std::unique_ptr<web::Port> make_port(std::shared_ptr<Context> context, io::Loop& loop);

}  // namespace tiller::firefox
