#include "settings/navigation_policy.hpp"

#include <regex>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller {
namespace {

/// std::regex recurses for each character.
constexpr std::size_t longest_tested = 2000;

std::vector<std::regex> compiled(const std::vector<std::string>& patterns) {
  std::vector<std::regex> all;
  for (const std::string& pattern : patterns) {
    try {
      all.emplace_back(pattern, std::regex::icase);
    } catch (const std::regex_error&) {
      throw Error(Code::invalid, "in the navigationPolicy, \"{}\" is no regular expression that tiller can read",
                  pattern);
    }
  }
  return all;
}

}  // namespace

struct NavigationPolicy::Rules {
  std::vector<std::regex> allowed;
  std::vector<std::regex> denied;
  std::vector<std::string> folders;
};

NavigationPolicy::NavigationPolicy(const std::vector<std::string>& allowed, std::vector<std::string> denied,
                                   std::vector<std::string> folders) {
  // Link-local addresses, where clouds keep their metadata, and files.
  denied.insert(denied.end(), {R"(169\.254\.)", R"(^\[?fe80:)", R"(^\[::ffff:a9fe:)", "^file:"});
  rules_ = std::make_shared<Rules>(Rules{compiled(allowed), compiled(denied), std::move(folders)});
}

bool NavigationPolicy::allows(const std::string& url) const {
  if (!rules_ || url == "about:blank") return true;
  const io::Url parsed = io::parse_url(url).value_or(io::Url());
  const std::string file = fs::path(io::percent_decode(parsed.path)).lexically_normal().string() + "/";
  const auto holds_file = [&](const std::string& folder) {
    return !folder.empty() && file.starts_with((fs::path(folder) / "").string());
  };
  if (parsed.scheme == "file" && std::ranges::any_of(rules_->folders, holds_file)) return true;
  const std::string host = parsed.host.substr(0, parsed.host.size() - (parsed.host.ends_with('.') ? 1 : 0));
  const text::Strings spellings{host, url, io::percent_decode(url)};
  const auto fits = [&](const std::regex& pattern) {
    return std::ranges::any_of(
        spellings, [&](const std::string& each) { return std::regex_search(each.substr(0, longest_tested), pattern); });
  };
  return std::ranges::any_of(rules_->allowed, fits) ||
         (rules_->allowed.empty() && std::ranges::none_of(rules_->denied, fits));
}

}  // namespace tiller
