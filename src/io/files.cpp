#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include <poll.h>
#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>
#include "io/charset.hpp"
#include "io/error.hpp"
#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::io {
namespace {

constexpr std::string_view temporary_prefix = "tiller-tmp-";
constexpr std::string_view owner_lock = "owner.lock";

std::string last_error() { return std::generic_category().message(errno); }

const char* encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return "UTF-8";
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// Nothing on failure, with the reason in errno.
std::optional<std::string> read_all(int descriptor) {
  std::string content;
  std::array<char, 65536> chunk{};
  for (;;) {
    const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count > 0) content.append(chunk.data(), static_cast<std::size_t>(count));
    pollfd readable{descriptor, POLLIN, 0};
    if (count < 0 && errno != EINTR && (errno != EAGAIN || ::poll(&readable, 1, -1) < 0)) return std::nullopt;
  }
}

constexpr const char* ignore_all = "# tiller's state is private. Only its replay cache is meant to be committed.\n*\n";

/// Files are written from several threads.
struct Homes {
  std::mutex mutex;
  std::set<fs::path> folders;
};

Homes& homes() {
  static Homes all;
  return all;
}

/// The state folder that holds the path, or "".
fs::path home_of(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  const std::scoped_lock lock(homes().mutex);
  for (const fs::path& home : homes().folders) {
    const auto [rest_of_home, rest] = std::ranges::mismatch(home, real);
    if (rest_of_home != home.end()) continue;
    // The state folder may be one of the user's own, with their files in it.
    const std::string part = rest == real.end() ? "" : rest->string();
    if (home.filename() == ".tiller" || !fs::exists(home, ignored) ||
        text::contains("|runs|artifacts|profiles|results.db|report.html||", "|" + part + "|") || part == "cache")
      return home;
  }
  return {};
}

void hide_from_git(const fs::path& folder, bool holds_cache) {
  std::error_code ignored;
  if (!fs::exists(folder / ".gitignore", ignored))
    std::ofstream(folder / ".gitignore") << ignore_all << (holds_cache ? "!/cache/\n!/cache/**\n" : "");
}

fs::path temporary_root(const fs::path& chosen) {
  if (!chosen.empty()) return chosen;
  std::error_code error;
  fs::path root = fs::temp_directory_path(error);
  if (!error) return root;
  throw Error::unavailable(
      Code::storage,
      fmt::format("there is no folder for temporary files; correct TMPDIR, which is \"{}\"", variable("TMPDIR")));
}

}  // namespace

void remove_abandoned_folders(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(temporary_root(parent), ignored)) {
    struct stat status{};
    if (!entry.path().filename().string().starts_with(temporary_prefix)) continue;
    if (::lstat(entry.path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid())
      continue;
    const Descriptor lock(::open((entry.path() / owner_lock).c_str(), O_RDWR | O_CLOEXEC));
    if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
  }
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string read_file(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto content = file ? read_all(file.get()) : std::nullopt;
  if (!content) throw Error(Code::invalid, "cannot read {}: {}", path.string(), last_error());
  return std::move(*content);
}

std::string read_standard_input() {
  const auto content = read_all(STDIN_FILENO);
  if (!content) throw Error(Code::invalid, "cannot read standard input: {}", last_error());
  return decode_text(*content);
}

void keep_private(const fs::path& home) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(home, ignored);
  const std::scoped_lock lock(homes().mutex);
  homes().folders.insert(real.has_filename() ? real : real.parent_path());
}

void make_folders(const fs::path& folder) {
  const fs::path home = home_of(folder);
  std::error_code error;
  fs::create_directories(home.empty() ? folder : home.parent_path(), error);
  if (!home.empty() && !error) {
    const bool is_own = ::mkdir(home.c_str(), S_IRWXU) == 0 || home.filename() == ".tiller";
    if (is_own) ::chmod(home.c_str(), S_IRWXU);
    if (is_own) hide_from_git(home, true);
    // In a folder of the user's, the topmost folder that tiller adds is hidden instead.
    bool is_hidden = is_own;
    fs::path inner = home;
    for (const fs::path& part : fs::weakly_canonical(fs::absolute(folder)).lexically_relative(home)) {
      inner /= part;
      is_hidden |= inner == home / "cache" || (inner != home / "." && fs::exists(inner.parent_path() / ".gitignore") &&
                                               inner.parent_path() != home);
      if (::mkdir(inner.c_str(), S_IRWXU) == 0 && !std::exchange(is_hidden, true)) hide_from_git(inner, false);
    }
    fs::create_directories(folder, error);  // For its error, if that failed.
  }
  if (error) throw Error(Code::storage, "cannot make {}: {}", folder.string(), error.message());
}

bool starts_like(const fs::path& path, std::initializer_list<std::string_view> signatures) {
  std::string start(512, '\0');
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return std::ranges::any_of(signatures, [&](std::string_view each) { return text::contains(start, each); });
}

void require_replaceable(const fs::path& path, std::string_view kind,
                         std::initializer_list<std::string_view> signatures) {
  std::error_code ignored;
  const bool is_device = path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
  if (!is_device && fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored) &&
      !starts_like(path, signatures))
    throw Error(Code::invalid, "{} exists and is no {}, so it is not replaced; name another file", path.string(), kind);
}

std::string decode_text(std::string_view bytes) {
  auto decoded = convert_text(bytes, encoding_of(bytes), "UTF-8");
  if (!decoded) decoded = convert_text(bytes, "WINDOWS-1252", "UTF-8");
  if (!decoded || text::contains(*decoded, std::string_view("\0", 1))) {
    throw Error(Code::invalid, "the file is not text; save it as UTF-8");
  }
  std::string_view content = *decoded;
  while (content.starts_with("\uFEFF")) content.remove_prefix(3);
  return text::replace_all(text::replace_all(content, "\r\n", "\n"), "\r", "\n");
}

void write_file(const fs::path& path, std::string_view content, Readers readers) {
  const auto failure = [&](const std::string& why) {
    return Error(Code::storage, "cannot write {}: {}", path.string(), why);
  };
  std::error_code error;
  if (path.has_parent_path()) make_folders(path.parent_path());
  if (!home_of(path).empty()) readers = Readers::owner;

  // A device or pipe is written to, never replaced. So is /dev/stdout, which may lead to a plain file.
  if (fs::is_other(fs::status(path, error)) || path.parent_path() == "/dev" || path.parent_path() == "/dev/fd") {
    const Descriptor device(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!device || !write_all(device.get(), content)) throw failure(last_error());
    return;
  }
  const fs::path draft = path.parent_path() / (".tiller-" + text::random_hex(12));
  const Descriptor file(
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::owner ? 0600 : 0666));
  if (!file || !write_all(file.get(), content) || ::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string why = last_error();
    ::unlink(draft.c_str());
    throw failure(why);
  }
}

fs::path unused_path(const fs::path& wanted) {
  fs::path path = wanted;
  std::error_code ignored;
  for (int number = 2; fs::exists(fs::symlink_status(path, ignored)); ++number) {
    path.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return path;
}

std::optional<Descriptor> try_lock(const fs::path& path) {
  for (;;) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file) throw Error(Code::storage, "cannot write {}: {}", path.string(), last_error());
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
    // The last holder may have removed the file in between.
    struct stat status{};
    if (::fstat(file.get(), &status) != 0 || status.st_nlink > 0) return file;
  }
}

bool is_locked(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

bool is_writable(const fs::path& path) { return ::access(path.c_str(), W_OK) == 0; }

std::optional<fs::path> find_on_path(std::string_view program) {
  const char* folders = std::getenv("PATH");
  for (const auto& folder : text::split_list(folders != nullptr ? folders : "", ':')) {
    if (fs::path path = fs::path(folder) / program; is_executable(path)) return path;
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  remove_abandoned_folders(parent);
  std::string name = (temporary_root(parent) / temporary_prefix).string() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw Error(Code::storage, "cannot make {}: {}", name, last_error());
  path_ = name;
  // Locked before it has its name, so that no other tiller takes this folder for an abandoned one.
  lock_ = try_lock(path_ / "new.lock");
  fs::rename(path_ / "new.lock", path_ / owner_lock);
}

TemporaryFolder::~TemporaryFolder() {
  // The lock goes last: a folder that a dying browser still writes to is then swept by the next start.
  std::error_code ignored;
  std::size_t left = 0;
  for (const auto& entry : fs::directory_iterator(path_, ignored)) {
    std::error_code error;
    if (entry.path().filename() != owner_lock) fs::remove_all(entry.path(), error);
    if (error) ++left;
  }
  if (left == 0) fs::remove_all(path_, ignored);
}

}  // namespace tiller::io
