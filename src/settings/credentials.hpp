// Finds the credentials in a text that nobody has named: by the name that they are given, and by their shape.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tiller {

struct CredentialSpan {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string name;  ///< Of the field, parameter or header that held it; "" for one that is known by its shape.
};

/// Such as "pwd", "X-Api-Key" or "refreshToken", but not "token_type".
bool is_credential_name(std::string_view name);

/// In JSON, addresses, forms, headers and prose. It undoes no escapes.
std::vector<CredentialSpan> find_credentials(std::string_view text);

}  // namespace tiller
