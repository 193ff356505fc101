// A child and all that it starts are in one job object, which ends them when its handle closes.
#include "io/process.hpp"

#include <io.h>

#include <array>

#include "io/windows/api.hpp"

namespace tiller::io {
namespace {

using native::handle_of;

constexpr UINT killed = 137;
constexpr UINT interrupted = 130;

/// As the C library splits a command line again.
std::string quoted_argument(const std::string& argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\"") == std::string::npos) return argument;
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char each : argument) {
    if (each == '"') quoted.append(backslashes + 1, '\\');
    backslashes = each == '\\' ? backslashes + 1 : 0;
    quoted += each;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::string program_of(const Process::Options& options) {
  if (!options.is_shell_line) return options.command[0];
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(::GetSystemDirectoryW(folder.data(), MAX_PATH));
  return native::from_wide(folder) + "\\cmd.exe";
}

std::string command_line_of(const Process::Options& options) {
  std::string line = quoted_argument(fs::path(program_of(options)).make_preferred().string());
  // With /s, cmd takes all between the outer quotes as it stands.
  if (options.is_shell_line) return fmt::format(R"({} /d /s /c "{}")", line, options.command[0]);
  for (std::size_t at = 1; at < options.command.size(); ++at) line += " " + quoted_argument(options.command[at]);
  return line;
}

/// The C library's table of descriptors, as it hands that to a child: a count, each one's flags, then the handles.
/// Chromium finds its pipe there.
std::string descriptor_table(const std::vector<HANDLE>& handles) {
  constexpr char is_open = 1;
  const auto count = static_cast<int>(handles.size());
  std::string table(reinterpret_cast<const char*>(&count), sizeof count);
  table.append(handles.size(), is_open);
  return table.append(reinterpret_cast<const char*>(handles.data()), handles.size() * sizeof(HANDLE));
}

/// The child gets these handles and no others. With no `output`, it goes nowhere. Nothing on failure.
std::optional<PROCESS_INFORMATION> try_start(const Process::Options& options, int output, DWORD flags) {
  const Descriptor nowhere =
      native::owning(::CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  std::vector<int> given{nowhere.get(), output < 0 ? nowhere.get() : output, output < 0 ? nowhere.get() : output};
  given.insert(given.end(), options.inherited.begin(), options.inherited.end());
  std::vector<Descriptor> copies;
  std::vector<HANDLE> handles;
  for (const int descriptor : given) {
    handles.push_back(handle_of(copies.emplace_back(native::copy_of(descriptor))));
    ::SetHandleInformation(handles.back(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }
  std::array<void*, 32> attributes{};
  SIZE_T size = sizeof attributes;
  std::string table = descriptor_table(handles);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .cbReserved2 = static_cast<WORD>(table.size()),
                                         .lpReserved2 = reinterpret_cast<BYTE*>(table.data()),
                                         .hStdInput = handles[0],
                                         .hStdOutput = handles[1],
                                         .hStdError = handles[2]},
                         .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.data(),
                              handles.size() * sizeof(HANDLE), nullptr, nullptr);
  std::wstring environment;
  for (const std::string& entry : options.variables()) environment += native::to_wide(entry) + L'\0';
  std::wstring line = native::to_wide(command_line_of(options));
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(native::to_wide(program_of(options)).c_str(), line.data(), nullptr, nullptr, TRUE,
                       flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT, environment.data(),
                       options.folder.empty() ? nullptr : options.folder.c_str(), &startup.StartupInfo, &started) == 0)
    return std::nullopt;
  return started;
}

PROCESS_INFORMATION start(const Process::Options& options, int output, DWORD flags) {
  auto started = try_start(options, output, flags);
  // The job that this process is in may let none leave it.
  if (!started && (flags & CREATE_BREAKAWAY_FROM_JOB) != 0)
    started = try_start(options, output, flags & ~DWORD{CREATE_BREAKAWAY_FROM_JOB});
  if (!started) throw Error(Code::invalid, "cannot run {}: {}", options.command[0], native::last_error());
  return *started;
}

}  // namespace

struct Process::Child {
  Descriptor job = native::owning(::CreateJobObjectW(nullptr, nullptr));
  Descriptor process;
};

Pipe::Pipe() {
  std::array<HANDLE, 2> ends{};
  if (::CreatePipe(ends.data(), &ends[1], nullptr, 65536) == 0)
    throw Error(Code::limit, "cannot make a pipe: {}", native::last_error());
  read_end = native::owning(ends[0]);
  write_end = native::owning(ends[1]);
}

void Process::start_child(const Options& options, int output) {
  child_ = std::make_shared<Child>();
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  ::SetInformationJobObject(handle_of(child_->job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  // Suspended, so that it starts nothing outside the job. With a console of its own, Ctrl+C does not reach it.
  const PROCESS_INFORMATION started = start(options, output, CREATE_SUSPENDED | CREATE_NO_WINDOW);
  const Descriptor thread = native::owning(started.hThread);
  child_->process = native::owning(started.hProcess);
  if (::AssignProcessToJobObject(handle_of(child_->job), started.hProcess) == 0) {
    const std::string why = native::last_error();
    ::TerminateProcess(started.hProcess, killed);
    throw Error(Code::invalid, "cannot run {} in a job: {}", options.command[0], why);
  }
  ::ResumeThread(started.hThread);
}

void Process::interrupt() { ::TerminateJobObject(handle_of(child_->job), interrupted); }

void Process::kill() {
  ::TerminateJobObject(handle_of(child_->job), killed);
  ::WaitForSingleObject(handle_of(child_->process), 5000);
  // Their files cannot be removed until they have all gone.
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts{};
  for (int looks = 0; looks < 400; ++looks, ::Sleep(5)) {
    ::QueryInformationJobObject(handle_of(child_->job), JobObjectBasicAccountingInformation, &counts, sizeof counts,
                                nullptr);
    if (counts.ActiveProcesses == 0) break;
  }
}

bool Process::has_exited() {
  DWORD status = 0;
  if (!status_ && ::WaitForSingleObject(handle_of(child_->process), 0) == WAIT_OBJECT_0 &&
      ::GetExitCodeProcess(handle_of(child_->process), &status) != 0)
    status_ = static_cast<int>(status);
  return status_.has_value();
}

void start_detached(const Process::Options& options) {
  const PROCESS_INFORMATION started =
      start(options, -1, DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | CREATE_BREAKAWAY_FROM_JOB);
  ::CloseHandle(started.hThread);
  ::CloseHandle(started.hProcess);
}

Descriptor take_inherited(int number) {
  Descriptor copy = native::copy_of(static_cast<int>(::_get_osfhandle(number)));
  ::_close(number);
  return copy;
}

}  // namespace tiller::io
