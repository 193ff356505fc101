#include "io/error.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace tiller {
namespace {

constexpr auto code_names = std::to_array<std::string_view>(
    {"invalid", "not_found", "ambiguous", "stale", "covered", "disabled", "mismatch", "timeout", "navigation", "dialog",
     "crashed", "blocked", "unsupported", "model", "browser", "script", "storage", "limit", "cancelled"});
static_assert(code_names.size() == static_cast<std::size_t>(Code::cancelled) + 1);

}  // namespace

std::string_view name_of(Code code) { return code_names.at(static_cast<std::size_t>(code)); }

Code code_named(std::string_view name) {
  const auto* found = std::ranges::find(code_names, name);
  return found == code_names.end() ? Code::invalid : static_cast<Code>(found - code_names.begin());
}

std::string Error::describe() const { return fmt::format("{}: {}", name_of(code_), what()); }

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::filesystem::filesystem_error& error) {
    return {Code::storage, "{}: {}", error.path1().string(), error.code().message()};
  } catch (const std::exception& error) {
    return {Code::invalid, error.what()};
  }
}

}  // namespace tiller
