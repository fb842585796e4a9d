#include "control_room/workspace/conflicts.hpp"

#include <algorithm>

#include "control_room/git/merge.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

git::MarkerCount markers_in(git::Repository& repository, const git::Entry& entry) {
  return entry.is_blob() ? git::count_markers(git::read_blob(repository, entry.id)) : git::MarkerCount{};
}

bool is_still_open(git::Repository& repository, const git::Entry& written, const git::Entry& now) {
  // Format 2 kept no ref to this blob, so `git gc` may have removed it.
  const auto then =
      git::has_object(repository, written.id) ? markers_in(repository, written) : git::MarkerCount{};
  if (then.ours == 0) return now == written;
  // Each conflict came with two labeled lines and one of each unlabeled kind; any others were the file's own.
  const auto own = [&](std::size_t count) { return count - std::min(count, then.ours / 2); };
  const auto left = markers_in(repository, now);
  return left.dividers > own(then.dividers) || left.ancestors > own(then.ancestors);
}

}  // namespace

std::optional<std::string> find_conflict(const WorkspaceRecord& record, const std::string& named) {
  std::optional<std::string> found;
  for (const auto& [path, written] : record.conflicts) {
    if (named == sys::printable(path)) return path;
    // From a subfolder, a path copied from our own message arrives with that folder in front.
    if (!found && named.ends_with("/" + sys::printable(path))) found = path;
  }
  return found;
}

std::vector<std::string> list_open_conflicts(git::Repository& repository, const git::Checkout& checkout,
                                             const WorkspaceRecord& record, const ObjectId& tree) {
  std::set<std::string> open;
  for (const auto& [path, written] : record.conflicts) {
    if (is_still_open(repository, written, git::entry_at(repository, tree, path))) open.insert(path);
  }
  // Markers can be renamed, copied and committed by hand, so every file that the task would land is read.
  if (record.has_had_markers) {
    for (const auto& change :
         git::diff_trees(repository, git::tree_of(repository, record.base_commit), tree)) {
      // A filter such as Git LFS hides them in the blob, and an encoding such as UTF-16 in the file.
      const auto file = checkout.folder / change.path;
      const auto on_disk =
          sys::type_of(file) == fs::file_type::regular ? sys::find_file_text(file).value_or("") : "";
      const auto markers =
          std::max(markers_in(repository, change.after).ours, git::count_markers(on_disk).ours);
      if (markers > markers_in(repository, change.before).ours) open.insert(change.path);
    }
  }
  return {open.begin(), open.end()};
}

Refusal refuse_conflicts(git::Repository& repository, const git::Checkout& checkout,
                         const WorkspaceRecord& record, const Snapshot& snapshot) {
  if (!snapshot.scan.unmerged.empty()) {
    return Error(
        ErrorCode::UnmergedPaths,
        "Git has unmerged paths in the workspace: " + sys::abbreviate_list(snapshot.scan.unmerged) + ".",
        "Settle each conflict and `git add` the file, then run the command again.");
  }
  if (const auto open = list_open_conflicts(repository, checkout, record, snapshot.tree); !open.empty()) {
    return Error(
        ErrorCode::UnresolvedConflicts, "These conflicts are still open: " + sys::abbreviate_list(open) + ".",
        "Edit each file, removing any conflict markers. To keep one that has no markers as it stands, "
        "run `control-room resolve PATH`.");
  }
  return std::nullopt;
}

}  // namespace control_room
