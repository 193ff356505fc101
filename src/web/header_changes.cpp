#include "web/header_changes.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::web {
namespace {

std::optional<std::string> value_in(const io::Headers& headers, const std::string& name) {
  const auto found =
      std::ranges::find_if(headers, [&](const auto& each) { return text::equal_ignoring_case(each.first, name); });
  return found == headers.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

void HeaderChanges::note(const io::Headers& before, const io::Headers& after, const std::string& url) {
  origin_ = io::parse_url(url).value_or(io::Url()).origin();
  for (const io::Headers* headers : {&before, &after}) {
    for (const auto& [name, value] : *headers) {
      if (value_in(before, name) != value_in(after, name)) values_[text::lower(name)] = value_in(after, name);
    }
  }
}

void HeaderChanges::redirect(const std::string& method, const std::string& url) {
  // The browser chooses the cookies of each step, and may have dropped the body.
  std::erase_if(values_, [&](const auto& each) {
    return each.first == "cookie" || (method == "GET" && each.first.starts_with("content-"));
  });
  if (!values_.empty() && io::parse_url(url).value_or(io::Url()).origin() != origin_)
    left_behind_ = std::exchange(values_, {});
}

io::Headers HeaderChanges::applied_to(io::Headers headers) const {
  std::erase_if(headers, [&](const auto& each) {
    const std::string name = text::lower(each.first);
    return values_.contains(name) || (left_behind_.contains(name) && left_behind_.at(name) == each.second);
  });
  for (const auto& [name, value] : values_) {
    if (value) headers.emplace_back(name, *value);
  }
  return headers;
}

}  // namespace tiller::web
