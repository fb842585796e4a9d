#include "control_room/workspace/start_obstacles.hpp"

#include "control_room/git/refs.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/project/base.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/thread_turns.hpp"

namespace control_room {

std::string find_checkout_obstacle(Project& project, git::Repository& repository) {
  const auto& primary = project.primary();
  const auto engaged = project.load_engaged_tasks();
  if (const auto operation = git::find_operation_in_progress(primary)) {
    return sys::format(
        "a `git {}` is in progress in the shared checkout; finish or abort it, then run `control-room "
        "settle`",
        *operation);
  }
  const auto head = git::find_head_branch(primary);
  const bool unborn = git::find_ref(repository, project.base().ref()).empty();
  for (const auto& task : engaged) {
    const bool holds = task.has_workspace && task.mode == WorkspaceMode::Shared;
    if (holds && is_still_in_turn(project, task))
      return task.id.text() + "'s Codex turn is still running in the shared checkout";
    if (holds && unborn && task.state == TaskState::Blocked) {
      return task.id.text() +
             " is blocked in the shared checkout, and nothing can move before the first commit; resume or "
             "cancel it";
    }
    if (head != worker_branch(task.id) || !(holds || task.interrupted)) continue;
    return task.obstacle.empty() ? ""
                                 : task.id.text() + " cannot leave the shared checkout: " + task.obstacle;
  }
  if (head == project.base()) {
    const auto unmerged = git::list_unmerged(repository, primary);
    return unmerged.empty() ? ""
                            : "the shared checkout has unmerged paths (" + sys::abbreviate_list(unmerged) +
                                  "); settle them and `git add` each, then run `control-room settle`";
  }
  if (unborn) return missing_base(project.base()).message_and_hint();
  return sys::format("the shared checkout is on {}; run `git switch {}` there, then `control-room settle`",
                     head ? "the branch " + head->name : "a detached HEAD", project.base().name);
}

std::string find_task_obstacle(Project& project, git::Repository& repository, const Task& task,
                               WorkspaceMode mode) {
  if (task.has_workspace || task.interrupted) return "";
  const auto worker = worker_branch(task.id);
  auto clashes = git::list_refs(repository, worker.ref() + "/");
  for (const auto& name : {worker.ref(), Branch{"control-room"}.ref()}) {
    if (const auto target = git::find_ref(repository, name); !target.empty())
      clashes.push_back({name, target});
  }
  if (!clashes.empty()) {
    return sys::format("the existing branch {} is in the way; rename it with `git branch -m`",
                       clashes.front().name.substr(Branch{}.ref().size()));
  }
  if (mode == WorkspaceMode::Shared) return "";
  if (git::find_ref(repository, project.base().ref()).empty()) {
    return sys::format(
        "the base branch {} has no commit to make a worktree from; land a shared task first, or if the "
        "branch was renamed, run `control-room init --base-branch NEW-NAME`",
        project.base().name);
  }
  const auto folder = project.worktree_of(task.id);
  for (const auto& parent : {folder.parent_path().parent_path(), folder.parent_path()}) {
    if (sys::is_present(parent) && !fs::is_directory(parent))
      return parent.string() + " is not a folder; move it away";
  }
  return sys::is_present(folder) ? folder.string() + " already exists; move it away" : "";
}

std::optional<Task> find_next_for_checkout(Project& project, const std::set<TaskId>& passed_over) {
  auto next = project.store().find_next_ready(0);
  while (next && (next->git_work != GitWork::None || next->interrupted || passed_over.contains(next->id)))
    next = project.store().find_next_ready(next->queue_position);
  return next;
}

}  // namespace control_room
