// What programs do to a page with fewer checks than an ordinary action has.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Acted> set_focus(Action& action, Handle target, bool has_focus);
Task<Acted> hold_key(Action& action, std::string key, bool is_down);
Task<Acted> use_mouse(Action& action, Mousing how);
Task<Acted> insert_text(Action& action, std::string text);
Task<Acted> choose_options(Action& action, Handle target, Json wanted);
Task<Acted> set_content(Action& action, std::string html);

}  // namespace tiller::web
