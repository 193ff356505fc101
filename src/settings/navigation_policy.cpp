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
      throw Error(Code::invalid, "in the navigationPolicy, \"{}\" is not a regular expression that tiller can read",
                  pattern);
    }
  }
  return all;
}

/// A pattern that allows, taken apart so that no part of it can be met by another part of an address.
struct Allowance {
  explicit Allowance(const std::string& written) : anywhere(compiled({written}).front()) {
    std::string pattern = text::replace_all(written, "\\/", "/");
    // In a plain name, a dot is a dot.
    if (pattern.find_first_of("\\^$*+?()[]{}|") == std::string::npos) pattern = text::replace_all(pattern, ".", "\\.");
    const std::size_t slashes = pattern.find("://");
    const std::size_t start = slashes == std::string::npos ? 0 : slashes + 3;
    std::size_t end = pattern.find('/', start);
    while (end != std::string::npos && pattern.find(']', end) < pattern.find('[', end))
      end = pattern.find('/', end + 1);
    const std::string authority = pattern.substr(start, end - start);
    const auto parts = compiled(
        {start > 0 ? pattern.substr(0, slashes) : ".*",
         fmt::format(R"({}(?:{}))", start > 0 ? "" : R"((?:.*\.|.*(?=\.))?)", authority.empty() ? ".*" : authority),
         end == std::string::npos ? "" : pattern.substr(end)});
    scheme = parts[0];
    host = parts[1];
    path = parts[2];
  }

  [[nodiscard]] bool fits(const std::string& address, const io::Url& url, const std::string& name) const {
    if (name.empty())
      return std::regex_search(address.substr(0, longest_tested), anywhere, std::regex_constants::match_continuous);
    return std::regex_match(url.scheme, scheme) &&
           (std::regex_match(name, host) || std::regex_match(fmt::format("{}:{}", name, url.port), host)) &&
           std::regex_search(url.path_and_query().substr(0, longest_tested), path,
                             std::regex_constants::match_continuous);
  }

  std::regex anywhere;  ///< For an address with no host, such as a file's.
  std::regex scheme;
  std::regex host;
  std::regex path;
};

}  // namespace

struct NavigationPolicy::Rules {
  std::vector<Allowance> allowed;
  std::vector<std::regex> denied;
  std::vector<std::string> folders;
};

NavigationPolicy::NavigationPolicy(const std::vector<std::string>& allowed, std::vector<std::string> denied,
                                   std::vector<std::string> folders) {
  denied.emplace_back("^file:");
  rules_ = std::make_shared<Rules>(
      Rules{std::vector<Allowance>(allowed.begin(), allowed.end()), compiled(denied), std::move(folders)});
}

bool NavigationPolicy::allows(const std::string& url) const {
  const io::Url parsed = io::parse_url(url).value_or(io::Url());
  const bool is_link_local =
      std::ranges::any_of(link_local_hosts, [&](std::string_view start) { return parsed.host.starts_with(start); });
  if (!rules_ || url == "about:blank") return !is_link_local;
  const std::string file = parsed.scheme == "file" ? fs::path(io::path_of_file_url(url)).generic_string() + "/" : "";
  const auto holds_file = [&](const std::string& folder) {
    return !folder.empty() && file.starts_with((fs::path(folder) / "").generic_string());
  };
  if (std::ranges::any_of(rules_->folders, holds_file)) return true;
  const std::string host = parsed.host.substr(0, parsed.host.size() - (parsed.host.ends_with('.') ? 1 : 0));
  const text::Strings spellings{host, url, io::percent_decode(url)};
  const auto fits = [&](const std::regex& pattern) {
    return std::ranges::any_of(
        spellings, [&](const std::string& each) { return std::regex_search(each.substr(0, longest_tested), pattern); });
  };
  return std::ranges::any_of(rules_->allowed, [&](const Allowance& each) { return each.fits(url, parsed, host); }) ||
         (rules_->allowed.empty() && !is_link_local && std::ranges::none_of(rules_->denied, fits));
}

}  // namespace tiller
