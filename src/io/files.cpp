#include "io/files.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>

#include "io/charset.hpp"
#include "io/error.hpp"
#include "io/native.hpp"
#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::io {
namespace {

constexpr std::string_view temporary_prefix = "tiller-tmp-";
constexpr std::string_view owner_lock = "owner.lock";

using native::last_error;

const char* encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return "UTF-8";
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

/// A path that cannot be followed fails later, when it is used.
fs::path real_or_given(const fs::path& path) {
  try {
    return real_path(path);
  } catch (const fs::filesystem_error&) {
    return path;
  }
}

/// The state folder that holds the path, or "".
fs::path home_of(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = real_or_given(path);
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
    std::ofstream(folder / ".gitignore", std::ios::binary)
        << ignore_all << (holds_cache ? "!/cache/\n!/cache/**\n" : "");
}

fs::path temporary_root(const fs::path& chosen) {
  if (!chosen.empty()) return chosen;
  std::error_code error;
  fs::path root = fs::temp_directory_path(error);
  if (!error) return root;
  throw Error::unavailable(Code::storage,
                           fmt::format("there is no folder for temporary files; correct {}, which is \"{}\"",
                                       temporary_variable, variable(temporary_variable)));
}

}  // namespace

void remove_abandoned_folders(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(temporary_root(parent), ignored)) {
    const fs::path lock = entry.path() / owner_lock;
    if (entry.path().filename().string().starts_with(temporary_prefix) && native::is_own_folder(entry.path()) &&
        fs::exists(lock, ignored) && !is_locked(lock))
      fs::remove_all(entry.path(), ignored);
  }
}

std::string read_file(const fs::path& path) {
  const Descriptor file = native::open_to_read(path);
  auto content = file ? native::read_all(file.get()) : std::nullopt;
  if (!content) throw Error(Code::invalid, "cannot read {}: {}", path.string(), last_error());
  return std::move(*content);
}

std::string read_standard_input() {
  const auto content = native::read_all(native::copy_of_standard_stream(0).get());
  if (!content) throw Error(Code::invalid, "cannot read standard input: {}", last_error());
  return decode_text(*content);
}

void keep_private(const fs::path& home) {
  const fs::path real = real_or_given(home);
  const std::scoped_lock lock(homes().mutex);
  homes().folders.insert(real.has_filename() ? real : real.parent_path());
}

void make_folders(const fs::path& folder) {
  const fs::path home = home_of(folder);
  std::error_code error;
  fs::create_directories(home.empty() ? folder : home.parent_path(), error);
  if (!home.empty() && !error) {
    const bool is_own = native::make_private_folder(home) || home.filename() == ".tiller";
    if (is_own) make_private(home);
    if (is_own) hide_from_git(home, true);
    // In a folder of the user's, the topmost folder that tiller adds is hidden instead.
    bool is_hidden = is_own;
    fs::path inner = home;
    for (const fs::path& part : real_path(folder).lexically_relative(home)) {
      inner /= part;
      is_hidden |= inner == home / "cache" || (inner != home / "." && fs::exists(inner.parent_path() / ".gitignore") &&
                                               inner.parent_path() != home);
      if (native::make_private_folder(inner) && !std::exchange(is_hidden, true)) hide_from_git(inner, false);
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
  if (!native::is_device(path) && fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored) &&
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
  // After a colon, NTFS would write a hidden stream of another file.
  if (on_windows && path.relative_path().string().find_first_of(R"(<>:"|?*)") != std::string::npos)
    throw failure(R"(on Windows a name cannot have any of < > : " | ? *)");
  if (path.has_parent_path()) make_folders(path.parent_path());
  if (!home_of(path).empty()) readers = Readers::owner;

  if (native::is_device(path)) {
    const Descriptor device = native::open_to_append(path);
    if (!device || !native::write_all(device.get(), content)) throw failure(last_error());
    return;
  }
  const fs::path draft = path.parent_path() / (".tiller-" + text::random_hex(12));
  const Descriptor file = native::create_file(draft, readers);
  if (!file || !native::write_all(file.get(), content) || !native::replace_file(draft, path)) {
    const std::string why = last_error();
    std::error_code ignored;
    fs::remove(draft, ignored);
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

bool has_folder(std::string_view path) {
  return path.find_first_of(on_windows ? "/\\:" : "/") != std::string_view::npos;
}

std::optional<fs::path> find_on_path(std::string_view program) {
  for (const auto& folder : text::split_list(variable("PATH"), on_windows ? ';' : ':')) {
    fs::path path = fs::path(folder) / program;
    if (on_windows && path.extension() != ".exe") path += ".exe";
    if (is_executable(path)) return path;
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  remove_abandoned_folders(parent);
  for (int tries = 1;; ++tries) {
    // Short, because a browser puts a socket in it.
    path_ = temporary_root(parent) / (std::string(temporary_prefix) + text::random_hex(6));
    if (native::make_private_folder(path_)) break;
    if (tries == 10) throw Error(Code::storage, "cannot make {}: {}", path_.string(), last_error());
  }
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
  lock_.reset();
  if (left == 0) fs::remove_all(path_, ignored);
}

}  // namespace tiller::io
