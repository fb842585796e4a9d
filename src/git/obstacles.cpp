#include "obstacles.hpp"

#include <algorithm>

#include "control_room/git/refs.hpp"
#include "index.hpp"
#include "working_files.hpp"

namespace control_room::git {
namespace {

std::vector<std::string> files_below(const Checkout& checkout, const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& item : fs::recursive_directory_iterator(checkout.folder / folder)) {
    if (item.symlink_status().type() == fs::file_type::directory) continue;
    files.push_back(item.path().lexically_relative(checkout.folder).string());
  }
  return files;
}

// What is on disk that must go before the path can be written: a file above it, or a folder's contents.
std::vector<std::string> list_displaced(const Checkout& checkout, const Change& change) {
  if (!change.after.exists()) return {};
  if (const auto parent = find_blocking_parent(checkout, change.path)) return {*parent};
  const bool over_folder = sys::type_of(checkout.folder / change.path) == fs::file_type::directory;
  return over_folder && !change.after.is_submodule() ? files_below(checkout, change.path)
                                                     : std::vector<std::string>();
}

}  // namespace

std::set<std::string> find_obstructed(Repository& repository, const Checkout& checkout,
                                      const std::vector<Change>& changes) {
  std::set<std::string> obstructed;
  Entries on_disk;
  for (const auto& change : changes) {
    const auto type = working_type(checkout, change.path);
    if (type == fs::file_type::regular || type == fs::file_type::symlink) {
      on_disk[change.path] = change.before.is_blob() ? change.before : change.after;
    } else if (type != fs::file_type::not_found && type != fs::file_type::directory) {
      obstructed.insert(change.path);
    }
  }

  const auto hashed = hash_files(repository, checkout, on_disk, Content::OnlyHash);
  std::set<std::string> leaving;
  for (const auto& [path, before, after] : changes) {
    const auto found = hashed.find(path);
    if (found != hashed.end() && found->second != before && found->second != after) {
      obstructed.insert(path);
    } else if (!after.exists()) {
      leaving.insert(path);
    }
  }
  for (const auto& change : changes) {
    const auto displaced = list_displaced(checkout, change);
    if (!std::all_of(displaced.begin(), displaced.end(),
                     [&](const auto& path) { return leaving.contains(path); })) {
      obstructed.insert(change.path);
    }
  }
  return obstructed;
}

std::set<std::string> find_staged_in_the_way(Repository& repository, const Checkout& checkout,
                                             const ObjectId& unstaged, const std::vector<Change>& files) {
  std::set<std::string> obstructed;

  auto staged = load_staged(repository, checkout, unstaged);
  // What the mover staged may have been unstaged since, and HEAD's version is never lost.
  const auto head = tree_of(repository, head_commit(repository, checkout));
  if (head != unstaged)
    std::erase_if(staged,
                  [&](const auto& each) { return each.second == file_at(repository, head, each.first); });
  for (const auto& [path, before, after] : files) {
    const auto found = staged.find(path);
    if (found != staged.end() && found->second != before && found->second != after) obstructed.insert(path);
  }
  // An entry that is only staged is also lost if a file takes its folder's name, or a folder its name.
  std::set<std::string> touched;
  std::set<std::string> written_files;
  std::set<std::string> written_folders;
  for (const auto& change : files) {
    touched.insert(change.path);
    if (change.after.exists()) written_files.insert(change.path);
    for (auto& folder : change.after.exists() ? folders_above(change.path) : std::vector<std::string>())
      written_folders.insert(std::move(folder));
  }
  for (const auto& [path, entry] : staged) {
    const auto folders = folders_above(path);
    const auto becomes_file = [&](const std::string& folder) { return written_files.contains(folder); };
    if (entry.exists() && !touched.contains(path) &&
        (written_folders.contains(path) || std::any_of(folders.begin(), folders.end(), becomes_file))) {
      obstructed.insert(path);
    }
  }
  return obstructed;
}

bool is_half_written(Repository& repository, const Checkout& checkout, const Change& change) {
  if (working_type(checkout, change.path) != fs::file_type::regular) return false;
  const auto written = sys::find_file_text(checkout.folder / change.path).value_or("");
  const auto begins = [&](const Entry& whole) {
    return whole.is_blob() &&
           repository.git(checkout, {{"cat-file", "--filters", "--path=" + change.path, whole.id.hex}})
               .starts_with(written);
  };
  return begins(change.after) || begins(change.before);
}

}  // namespace control_room::git
