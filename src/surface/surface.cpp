#include "surface/surface.hpp"

namespace tiller {

void Surface::lacks(std::string_view feature) const {
  throw Error(Code::unsupported, "{} is not available on {}", feature, platform());
}

// NOLINTBEGIN(readability-named-parameter,performance-unnecessary-value-param)
Task<std::string> Surface::title(const Deadline&) { lacks("a page title"); }
Task<Capture> Surface::capture(const CaptureRequest&, const Deadline&) { lacks("a screenshot"); }
Task<> Surface::click_at(Point, bool, const Deadline&) { lacks("clicking at a point"); }
Task<Nodes> Surface::drag(Handle, Handle, const Deadline&) { lacks("dragging"); }
Task<Entered> Surface::choose(Handle, const std::vector<std::string>&, const Deadline&) { lacks("select_option"); }
Task<bool> Surface::type(const std::string&, bool, const Deadline&) { lacks("typing at the focus"); }
Task<> Surface::press(const std::string&, std::optional<Handle>, const Deadline&) { lacks("pressing keys"); }
Task<Node> Surface::upload(Handle, const std::vector<std::string>&, const Deadline&) { lacks("uploading"); }
Task<ScrollPosition> Surface::scroll(std::optional<Handle>, const std::string&, double, const Deadline&) {
  lacks("scrolling");
}
Task<Event> Surface::answer_dialog(bool, const std::optional<std::string>&, const Deadline&) { lacks("handle_dialog"); }
Task<> Surface::navigate(const std::string&, const Deadline&) { lacks("navigation"); }
Task<> Surface::traverse(int, const Deadline&) { lacks("history"); }
Task<std::vector<TabInfo>> Surface::tabs(const Deadline&) { lacks("a list of tabs"); }
Task<int> Surface::open_tab(const Deadline&) { lacks("opening a tab"); }
Task<> Surface::switch_tab(int, const Deadline&) { lacks("switching tabs"); }
Task<> Surface::close_tab(int, const Deadline&) { lacks("closing a tab"); }
Task<> Surface::resize(int, int, const Deadline&) { lacks("set_viewport"); }
Task<Json> Surface::evaluate(const std::string&, std::optional<Handle>, const Deadline&) { lacks("running a script"); }
Task<std::string> Surface::print_pdf(const Deadline&) { lacks("printing to PDF"); }
std::vector<ConsoleEntry> Surface::console() const { lacks("the console"); }
Task<std::vector<NetworkEntry>> Surface::network(bool, const Deadline&) { lacks("the network log"); }
Task<> Surface::add_route(const Route&, const Deadline&) { lacks("mock_route"); }
Task<> Surface::add_credentials(const Credentials&, const Deadline&) { lacks("HTTP authentication"); }
Task<Json> Surface::cookies(const Deadline&) { lacks("reading cookies"); }
Task<> Surface::set_cookies(const Json&, const Deadline&) { lacks("setting cookies"); }
Task<Json> Surface::local_storage(const Deadline&) { lacks("reading local storage"); }
Task<> Surface::set_local_storage(const Json&, const Deadline&) { lacks("setting local storage"); }
// NOLINTEND(readability-named-parameter,performance-unnecessary-value-param)

}  // namespace tiller
