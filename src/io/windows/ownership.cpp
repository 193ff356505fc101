// Who owns a file, and who else may use it.
#include "io/windows/api.hpp"
// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

#include <array>

#include "io/error.hpp"
#include "io/system.hpp"

namespace tiller::io {
namespace {

std::wstring written(PSID account) {
  wchar_t* text = nullptr;
  if (::ConvertSidToStringSidW(account, &text) == 0) return {};
  std::wstring copy = text;
  ::LocalFree(text);
  return copy;
}

/// TokenUser is the user. TokenOwner is who owns what they make, which for an administrator is their group.
std::wstring own_account(TOKEN_INFORMATION_CLASS kind) {
  std::array<PSID, 32> answer{};
  DWORD size = 0;
  HANDLE token = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token);
  const Descriptor held = native::owning(token);
  if (::GetTokenInformation(token, kind, answer.data(), sizeof answer, &size) == 0)
    throw Error(Code::storage, "cannot tell which user this is: {}", native::last_error());
  return written(answer[0]);
}

std::wstring owner_of(HANDLE object) {
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR held = nullptr;
  if (::GetSecurityInfo(object, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr, nullptr, nullptr, &held) !=
      ERROR_SUCCESS)
    return {};
  std::wstring account = owner != nullptr ? written(owner) : L"";
  ::LocalFree(held);
  return account;
}

Descriptor open_to_ask(const fs::path& path) {
  return native::owning(::CreateFileW(path.c_str(), READ_CONTROL,
                                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

}  // namespace

SECURITY_ATTRIBUTES* native::private_to_owner() {
  static SECURITY_ATTRIBUTES attributes = [] {
    const std::wstring user = own_account(TokenUser);
    const std::wstring rules = L"O:" + user + L"D:P(A;OICI;FA;;;" + user + L")(A;OICI;FA;;;SY)";
    SECURITY_ATTRIBUTES made{sizeof made, nullptr, FALSE};
    if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                               &made.lpSecurityDescriptor, nullptr) == 0)
      throw Error(Code::storage, "cannot make files private: {}", last_error());
    return made;
  }();
  return &attributes;
}

bool native::is_own(HANDLE object) {
  const std::wstring owner = owner_of(object);
  return owner == own_account(TokenUser) || owner == own_account(TokenOwner);
}

bool native::is_own_folder(const fs::path& folder) {
  const DWORD kind = ::GetFileAttributesW(folder.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
  return kind == FILE_ATTRIBUTE_DIRECTORY && is_own(handle_of(open_to_ask(folder)));
}

void make_private(const fs::path& path) {
  ::SetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                     native::private_to_owner()->lpSecurityDescriptor);
}

bool has_trusted_owner(const fs::path& file, const fs::path& folder) {
  constexpr std::wstring_view administrators = L"S-1-5-32-544";
  const Descriptor opened = open_to_ask(file);
  if (!opened) return false;
  const std::wstring owner = owner_of(native::handle_of(opened));
  return native::is_own(native::handle_of(opened)) || owner == administrators ||
         owner == owner_of(native::handle_of(open_to_ask(folder)));
}

}  // namespace tiller::io
