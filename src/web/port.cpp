#include "web/port.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {

Future<> all_of(const std::vector<Future<>>& parts) {
  const Future<> whole;
  if (parts.empty()) whole.resolve({});
  const auto left = std::make_shared<std::size_t>(parts.size());
  for (const auto& part : parts) {
    part.on_ready([whole, left](const Future<>& ready) {
      try {
        ready.take();
        if (--*left == 0) whole.resolve({});
      } catch (...) {
        whole.reject(std::current_exception());
      }
    });
  }
  return whole;
}

const Route* route_for(const std::vector<Route>& routes, const std::string& method, const std::string& url) {
  const std::string without_query = url.substr(0, url.find('?'));
  const auto found = std::find_if(routes.rbegin(), routes.rend(), [&](const Route& route) {
    return (route.method.empty() || route.method == method) &&
           (text::fits_pattern(url, route.pattern) || text::fits_pattern(without_query, route.pattern));
  });
  return found == routes.rend() ? nullptr : &*found;
}

Event keep_download(const fs::path& saved_as, const std::string& suggested_name) {
  std::string name = suggested_name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; }, '_');
  name.erase(0, name.find_first_not_of(". "));
  const fs::path path =
      io::unused_path(saved_as.parent_path() / (name.empty() ? "download" : text::shorten(name, 200)));
  std::error_code error;
  fs::rename(saved_as, path, error);
  if (error) return {Event::Kind::download, "saved on the browser's own machine", name};
  return {Event::Kind::download, fmt::format("saved {} bytes", fs::file_size(path, error)), path.string()};
}

}  // namespace tiller::web
