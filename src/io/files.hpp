// Files, read as people save them and written so that a failure destroys nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tiller {

namespace fs = std::filesystem;

namespace io {

/// Owns a file descriptor, or on Windows a handle.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Throws `invalid` when the file cannot be read.
std::string read_file(const fs::path& path);

/// UTF-8 with "\n" line ends, from UTF-8, UTF-16 or Windows-1252, with or without a byte order mark.
std::string decode_text(std::string_view bytes);
inline std::string read_text_file(const fs::path& path) { return decode_text(read_file(path)); }

/// All of it as text, whether it is a file, a pipe, a socket or a terminal.
std::string read_standard_input();

/// Declares tiller's state folder. From now on, what is made under it is private to its owner and hidden from git,
/// apart from the replay cache. Nothing is made yet.
void keep_private(const fs::path& home);
/// Makes the folder and those above it. Throws `storage`.
void make_folders(const fs::path& folder);

/// Throws `invalid` unless the file is missing, empty, or starts like one of that `kind`: a slip in an output's name
/// must not cost the user a file of their own.
void require_replaceable(const fs::path& path, std::string_view kind,
                         std::initializer_list<std::string_view> signatures);
/// Whether a plain file has one of these near its start.
bool starts_like(const fs::path& path, std::initializer_list<std::string_view> signatures);

/// Under the state folder, files are always the owner's alone.
enum class Readers : bool { anyone, owner };

/// Replaces the file in one step, making its folders. On failure, throws `storage` and leaves the old content.
void write_file(const fs::path& path, std::string_view content, Readers readers = Readers::anyone);

/// Closes a file or a folder to other users.
void make_private(const fs::path& path);

/// Absolute, with its links followed as far as it exists.
fs::path real_path(const fs::path& path);
/// Whether it has a folder in it, and so is more than a name.
bool has_folder(std::string_view path);

/// `wanted`, or the first of "name-2.ext", "name-3.ext"... that does not exist.
fs::path unused_path(const fs::path& wanted);

/// An exclusive lock, held until the descriptor closes or the process dies. Nothing when another holds it.
/// Its holder may remove the file.
std::optional<Descriptor> try_lock(const fs::path& path);

bool is_locked(const fs::path& path);

/// On Windows, with or without its ".exe".
std::optional<fs::path> find_on_path(std::string_view program);
bool is_executable(const fs::path& path);
bool is_writable(const fs::path& path);

/// Those of killed processes.
void remove_abandoned_folders(const fs::path& parent = {});

/// A private folder that goes with its owner. One left by a killed process goes when the next one is made.
class TemporaryFolder {
 public:
  /// In `parent`, or else where the system keeps such things.
  explicit TemporaryFolder(const fs::path& parent = {});
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::optional<Descriptor> lock_;
};

}  // namespace io
}  // namespace tiller
