// Windows cannot fork, so the child is the same command, run again from its start.
#include "io/detaching.hpp"

#include <fcntl.h>
#include <io.h>

#include "io/process.hpp"
#include "io/text.hpp"
#include "io/windows/api.hpp"

namespace tiller::io {
namespace {

/// Tells the child that it is one, and which handle leads to its parent.
constexpr const char* parent_variable = "TILLER_WAITING_PARENT";

Descriptor& line_to_parent() {
  static Descriptor line;
  return line;
}

}  // namespace

void go_on_in_child() {
  if (const auto handle = text::to_number(variable(parent_variable))) {
    line_to_parent() = Descriptor(static_cast<int>(*handle));
    return set_variable(parent_variable, "");
  }
  Pipe verdict;
  ::SetHandleInformation(native::handle_of(verdict.write_end), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  set_variable(parent_variable, std::to_string(verdict.write_end.get()));
  std::wstring line = ::GetCommandLineW();
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION child{};
  if (::CreateProcessW(own_executable().c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                       &child) == 0)
    throw Error(Code::limit, "cannot start a process: {}", native::last_error());
  // The child shares the console, and so hears Ctrl+C itself.
  ::SetConsoleCtrlHandler(nullptr, TRUE);
  verdict.write_end = Descriptor();
  const std::string told = native::read_some(verdict.read_end.get()).value_or("");
  if (!told.empty()) ::ExitProcess(static_cast<unsigned char>(told[0]));
  DWORD status = 0;
  ::WaitForSingleObject(child.hProcess, INFINITE);
  ::GetExitCodeProcess(child.hProcess, &status);
  ::ExitProcess(status);
}

void detach(int status) {
  std::ignore = std::fflush(nullptr);
  const int nothing = ::_open("NUL", _O_RDWR);
  for (const int stream : {0, 1, 2}) ::_dup2(nothing, stream);
  ::FreeConsole();
  native::write_all(line_to_parent().get(), std::string(1, static_cast<char>(status)));
  line_to_parent() = Descriptor();
}

}  // namespace tiller::io
