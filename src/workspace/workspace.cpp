#include "control_room/workspace/workspace.hpp"

#include <algorithm>

#include "control_room/git/merge.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

git::MarkerCount markers_in(git::Repository& repository, const git::Entry& entry) {
  return entry.is_blob() ? git::count_markers(git::read_blob(repository, entry.id)) : git::MarkerCount{};
}

bool is_still_open(git::Repository& repository, const git::Entry& written, const git::Entry& now) {
  // Under format 2 no ref held it.
  const auto then =
      git::has_object(repository, written.id) ? markers_in(repository, written) : git::MarkerCount{};
  if (then.ours == 0) return now == written;
  // Each conflict came with two labeled lines and one of each unlabeled kind; any others were the file's own.
  const auto own = [&](std::size_t count) { return count - std::min(count, then.ours / 2); };
  const auto left = markers_in(repository, now);
  return left.dividers > own(then.dividers) || left.ancestors > own(then.ancestors);
}

bool has_taken_in_history(git::Repository& repository, const Branch& branch) {
  const auto log = git::read_reflog(repository, branch.ref());
  return std::any_of(log.begin(), log.end(), [](const git::LoggedUpdate& update) {
    const auto& reason = update.reason;
    return reason.starts_with("rebase") || reason.starts_with("merge") || reason.starts_with("pull") ||
           reason.starts_with("commit (merge)");
  });
}

}  // namespace

std::optional<git::Checkout> find_workspace(Project& project, const Task& task) {
  if (!task.has_workspace) return std::nullopt;
  return task.mode == WorkspaceMode::Shared
             ? project.primary()
             : git::find_worktree(project.primary(), project.worktree_of(task.id));
}

Error no_workspace(const Task& task) {
  return {ErrorCode::NoWorkspace,
          sys::format("{} is {} and has no workspace.", task.id.text(), name_of(task.state)),
          next_step(task)};
}

git::Checkout require_workspace(Project& project, const Task& task) {
  const auto id = task.id.text();
  if (!task.has_workspace) throw no_workspace(task);
  if (auto checkout = find_workspace(project, task)) return std::move(*checkout);
  const auto folder = project.worktree_of(task.id);
  if (!sys::is_present(folder)) {
    throw Error(ErrorCode::WorkspaceMissing,
                sys::format("The worktree of {}, {}, is missing.", id, folder.string()),
                sys::format("`control-room sync {0}` gives it a new one, with its latest revision; "
                            "`control-room cancel {0}` drops the task.",
                            id));
  }
  throw Error(ErrorCode::NotTheWorktree,
              sys::format("{} is not the worktree of {}: its .git file is missing or points elsewhere.",
                          folder.string(), id),
              "Your files there are untouched. `control-room init` links it again.");
}

git::Checkout require_steady_workspace(Project& project, const Task& task) {
  auto checkout = require_workspace(project, task);
  const auto where = checkout.folder.string();
  if (const auto operation = git::find_operation_in_progress(checkout)) {
    throw Error(ErrorCode::OperationInProgress,
                sys::format("A `git {}` is in progress in {}.", *operation, where),
                sys::format("Finish it, or run `git {} {}` there; then run the command again.", *operation,
                            operation == "bisect" ? "reset" : "--abort"));
  }
  const auto worker = worker_branch(task.id);
  if (const auto head = git::find_head_branch(checkout); head != worker && head != project.base()) {
    throw Error(ErrorCode::WrongBranch,
                sys::format("{} is on {}, not on {}.", where,
                            head ? "the branch " + head->name : "a detached HEAD", worker.name),
                sys::format("Run `git switch {}` there, then run the command again.", worker.name));
  }
  return checkout;
}

ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task, const ObjectId& recorded,
                         const ObjectId& head, const ObjectId& base_tip) {
  if (head == recorded || head == base_tip) return head;
  const auto shared = git::merge_base(repository, head, base_tip);
  if (shared.empty()) return recorded;
  auto fork = git::contains(repository, shared, recorded) || !git::contains(repository, head, recorded)
                  ? shared
                  : recorded;
  if (!has_taken_in_history(repository, worker_branch(task))) return fork;
  // What the user merged may have been dropped from the base since; only the base's reflog still knows of it.
  auto former = git::find_former_tip(repository, project.base(), head);
  return !former.empty() && git::contains(repository, former, fork) ? former : fork;
}

std::vector<std::string> list_in_scope(const Card& card, Scope scope, const WorkspaceRecord& record,
                                       const std::vector<git::Change>& changes) {
  std::vector<std::string> paths;
  for (const auto& change : changes) {
    const auto foreign = record.foreign_changes.find(change.path);
    const bool ours = foreign != record.foreign_changes.end() && foreign->second.author == Author::Init &&
                      foreign->second.after == change.after;
    if (!ours && scope_of(card, change.path) == scope) paths.push_back(change.path);
  }
  return paths;
}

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
