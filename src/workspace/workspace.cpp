#include "control_room/workspace/workspace.hpp"

#include "control_room/sys/format.hpp"

namespace control_room {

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

}  // namespace control_room
