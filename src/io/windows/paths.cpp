// g++ 12's std::filesystem::path gives its text as UTF-8, but takes each byte that it is given for one character. The
// linker sends that conversion here instead; see cmake/toolchain.cmake.
#include <codecvt>
#include <locale>

extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*converter*/, std::mbstate_t& state, const char* from, const char* from_end, const char*& from_next,
    wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end, to_next);
}
