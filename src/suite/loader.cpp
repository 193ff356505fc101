#include "suite/loader.hpp"

#include <set>

#include "settings/project.hpp"
#include "suite/gherkin.hpp"
#include "suite/named_steps.hpp"
#include "suite/suite_file.hpp"

namespace tiller::suite {
namespace {

bool is_foreign(const fs::path& folder) {
  const std::string name = folder.filename().string();
  std::error_code ignored;
  return name.starts_with('.') || name == "node_modules" || name == "__pycache__" ||
         fs::exists(folder / "pyvenv.cfg", ignored) || fs::exists(folder / "CMakeCache.txt", ignored);
}

/// From the project's root down to the file's folder. The root has `.git` or the settings, or is the working directory.
std::vector<fs::path> folders_above(const fs::path& file) {
  const fs::path working = fs::current_path();
  std::vector<fs::path> folders;
  std::size_t up_to_working = 1;
  const fs::path own = fs::weakly_canonical(fs::absolute(file)).parent_path();
  const std::optional<fs::path> root = marked_root_of(own);
  for (fs::path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
    folders.insert(folders.begin(), folder);
    if (folder == root) return folders;
    if (folder == working) up_to_working = folders.size();
  }
  return {folders.end() - static_cast<std::ptrdiff_t>(std::min(up_to_working, folders.size())), folders.end()};
}

/// A run reads many files, so a fault of one's encoding must name it.
std::string text_of(const fs::path& file) {
  const std::string bytes = io::read_file(file);
  try {
    return io::decode_text(bytes);
  } catch (const Error& error) {
    throw error.reworded(fmt::format("{}: {}", file.string(), error.what()));
  }
}

class StepsFiles {
 public:
  std::vector<std::shared_ptr<const Suite>> around(const fs::path& file) {
    std::vector<std::shared_ptr<const Suite>> shared;
    std::set<fs::path> seen;
    for (const fs::path& folder : folders_above(file)) {
      if (!seen.insert(folder).second) continue;
      seen.insert(folder / "steps");
      if (!by_folder_.contains(folder)) by_folder_[folder] = read_folder(folder, shared);
      std::ranges::copy(by_folder_[folder], std::back_inserter(shared));
    }
    return shared;
  }

 private:
  using Files = std::vector<std::shared_ptr<const Suite>>;

  /// The files of one folder may use each other's named steps.
  static Files read_folder(const fs::path& folder, const Files& outer) {
    std::set<fs::path> paths;
    std::error_code ignored;
    for (const fs::path& each : {folder, folder / "steps"}) {
      for (const auto& entry : fs::directory_iterator(each, ignored)) {
        if (is_steps_file(entry.path()) && !entry.path().filename().string().starts_with('.'))
          paths.insert(fs::proximate(entry.path()));
      }
    }
    Files written;
    for (const fs::path& path : paths)
      written.push_back(std::make_shared<const Suite>(parse_suite(text_of(path), path)));
    Files expanded;
    for (const auto& own : written) {
      Suite suite = *own;
      suite.shared = outer;
      std::ranges::remove_copy(written, std::back_inserter(suite.shared), own);
      expand_steps(suite);
      expanded.push_back(std::make_shared<const Suite>(std::move(suite)));
    }
    return expanded;
  }

  std::map<fs::path, Files> by_folder_;
};

}  // namespace

std::vector<fs::path> find_files(const std::vector<fs::path>& paths, bool (*fits)(const std::string& name)) {
  std::set<fs::path> files;
  for (const auto& path : paths) {
    if (!fs::exists(path)) throw Error(Code::invalid, "there is no file or folder {}", path.string());
    if (!fs::is_directory(path)) {
      files.insert(fs::proximate(path));
      continue;
    }
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied), end; entry != end;
         ++entry) {
      if (entry->is_directory() && is_foreign(entry->path())) entry.disable_recursion_pending();
      if (entry->is_regular_file() && fits(text::lower(entry->path().filename().string())))
        files.insert(fs::proximate(entry->path()));
    }
  }
  return {files.begin(), files.end()};
}

bool is_suite_name(const std::string& name) { return name.ends_with(".test.md") || name.ends_with(".feature"); }

std::vector<Suite> load_suites(const std::vector<fs::path>& paths) {
  StepsFiles steps_files;
  std::vector<Suite> suites;
  for (const auto& file : find_files(paths, is_suite_name)) {
    if (is_steps_file(file)) continue;
    const bool is_gherkin = text::lower(file.extension().string()) == ".feature";
    Suite& suite = suites.emplace_back((is_gherkin ? parse_feature : parse_suite)(text_of(file), file));
    suite.shared = steps_files.around(file);
    expand_steps(suite);
  }
  return suites;
}

}  // namespace tiller::suite
