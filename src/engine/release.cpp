#include "release.hpp"

#include <fmt/format.h>

#include "checks.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/git/move.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/sys/text.hpp"
#include "leftovers.hpp"
#include "move_aside.hpp"
#include "workspace.hpp"

namespace control_room::engine {
namespace {

constexpr const char* dirty = "DIRTY_WORKSPACE";
constexpr const char* has_commits = "TASK_COMMITS_PRESENT";

bool has_own_commits(Job& job) {
  const auto tip = job.branch_tip();
  return tip != job.record.base_commit &&
         !git::contains(job.repository, git::find_ref(job.repository, job.project.base().ref()), tip);
}

void conclude_preserved(Job& job, const char* reason) {
  job.conclude(outcome::released,
               {{"preserved", true},
                {"reason", reason},
                {"worktreePath", job.project.worktree_of(job.task.id).string()}},
               [](Ledger&, Task& task) {
                 task.mode = WorkspaceMode::Isolated;
                 task.obstacle.clear();
               });
}

void conclude_removed(Job& job) {
  Json result{{"removed", true}, {"isolated", job.task.mode == WorkspaceMode::Isolated}};
  const bool in_use = !git::list_checkouts_of(job.project.primary(), job.branch()).empty();
  if (in_use) {
    job.warn("the branch " + job.branch().name + " is kept, because another worktree has it checked out.");
  } else {
    git::set_ref(job.repository, job.branch().ref(), {});
  }
  result["branchDeleted"] = !in_use;
  if (job.record.landed) job.discard_kept("work");
  if (!job.record.altered_user_files) job.discard_kept("preexisting");
  if (const auto kept = git::list_refs(job.repository, job.kept_name("preexisting", {})); !kept.empty()) {
    result["savedPreexisting"] = kept.back().name;
  }
  if (sys::is_present(leftovers_folder(job))) result["leftovers"] = leftovers_folder(job).string();
  job.conclude(outcome::released, std::move(result), [](Ledger&, Task& task) {
    task.has_workspace = false;
    task.obstacle.clear();
    if (is_active(task.state) && task.duty != Duty::Start) task.mode = WorkspaceMode::Shared;
  });
}

// Null if nothing there would be missed.
const char* find_reason_to_keep(Job& job, const git::Checkout& worktree, const git::Status& status) {
  const auto head = git::find_head_branch(worktree);
  if (git::find_operation_in_progress(worktree) || !head || sys::is_present(worktree.git_dir / "locked"))
    return dirty;
  git::require_index_free(worktree);
  const auto snapshot = take_snapshot(job.repository, worktree, job.record, UserChanges::LeaveOut, status);
  const bool clean = snapshot.own.empty() && snapshot.scan.staged.empty() && snapshot.left_out.empty() &&
                     snapshot.scan.unmerged.empty() && snapshot.own_repositories.empty() &&
                     snapshot.own_edited_submodules.empty();
  if (!clean) return dirty;
  return has_own_commits(job) ? has_commits : nullptr;
}

void release_worktree(Job& job) {
  const auto folder = job.project.worktree_of(job.task.id);
  if (sys::is_present(folder)) {
    const auto worktree = git::find_worktree(job.project.primary(), folder);
    if (!worktree) {
      job.warn(folder.string() + " is no longer this task's worktree, so it is left as it is.");
      return conclude_preserved(job, dirty);
    }
    const auto status = git::read_status(job.repository, *worktree, git::Ignored::List);
    if (const char* reason = find_reason_to_keep(job, *worktree, status))
      return conclude_preserved(job, reason);
    set_aside_leftovers(job, *worktree, status);
  }
  set_aside_submodule_history(job);
  git::remove_worktree(job.repository, folder);
  if (!has_own_commits(job)) return conclude_removed(job);
  job.warn("its worktree is gone, and its commits are kept on the branch " + job.branch().name + ".");
  conclude_preserved(job, has_commits);
}

void return_checkout_to_base(Job& job) {
  auto& repository = job.repository;
  const auto& primary = job.project.primary();
  const auto& base = job.project.base();
  if (git::find_head_branch(primary) != job.branch()) return;
  if (const auto elsewhere = git::list_checkouts_of(primary, base); !elsewhere.empty()) {
    throw Error("BASE_BUSY", base.name + " is checked out in " + elsewhere.front().folder.string() + ".",
                "Switch that worktree to another branch, then run `control-room settle`.");
  }
  const auto base_tip = require_base_tip(job.project, repository, job.record.base_commit);
  const auto from = git::tree_of(repository, job.branch_tip());
  // Before the first commit there is nothing to go back to, so the files stay for the next task.
  const auto to = base_tip.empty() ? from : git::tree_of(repository, base_tip);
  git::perform_move(repository,
                    {.checkout = primary, .files_from = from, .files_to = to, .index_to = to, .head = base});
}

void release_checkout(Job& job) {
  const auto& primary = job.project.primary();
  const auto head = git::find_head_branch(primary);
  const bool holds_its_files = head == job.branch() || head == job.project.base();
  if (const auto operation = git::find_operation_in_progress(primary);
      operation && (holds_its_files || !head)) {
    throw Error("OPERATION_IN_PROGRESS",
                fmt::format("A `git {}` is in progress in the shared checkout.", *operation),
                "Finish or abort it, then run `control-room settle`.");
  }
  const bool unborn = require_base_tip(job.project, job.repository, job.record.base_commit).empty() ||
                      job.branch_tip().empty();
  if (unborn && job.task.state == TaskState::Blocked) return;

  // After a landing, edits made since the approval simply stay where they are.
  Snapshot snapshot;
  if (holds_its_files && !unborn && !job.record.landed) {
    snapshot = take_snapshot(job.repository, primary, job.record, UserChanges::LeaveOut);
    require_no_conflicts(job.repository, primary, {}, snapshot);
    job.record.altered_user_files = job.record.altered_user_files || !snapshot.altered.empty();
    if (!snapshot.own_edited_submodules.empty()) {
      job.warn("its edits inside " + sys::abbreviate_list(snapshot.own_edited_submodules) +
               " stay in the shared checkout.");
    }
  } else if (!holds_its_files && !job.record.landed) {
    job.warn(
        "the shared checkout is not on its branch, so any uncommitted files there are left as they are.");
  }

  const bool commits = has_own_commits(job);
  if (!unborn &&
      (commits || job.task.state == TaskState::Blocked || has_work_to_move(job.record, snapshot))) {
    if (const auto step = copy_aside(job, snapshot)) finish_leaving(job, *step);
    return;
  }
  return_checkout_to_base(job);
  commits ? conclude_preserved(job, has_commits) : conclude_removed(job);
}

}  // namespace

void release(Job& job) {
  if (!job.task.has_workspace || job.task.is_at_work()) {
    return job.save([](Ledger&, Task& task) {
      if (task.duty == Duty::Release) task.duty = Duty::None;
    });
  }
  if (job.record.before_trial && is_being_checked(job.project, job.task.id)) {
    throw Error("CHECKS_RUNNING", "Its checks are still running, so its workspace is released when they end.",
                "Wait for them.");
  }
  if (is_still_in_turn(job.project, job.task)) {
    throw Error("TURN_IN_PROGRESS",
                "Its Codex turn is still running, so its workspace is released when that ends.",
                "If that turn is long over, run `control-room cancel " + job.task.id.text() + "` again.");
  }
  job.task.mode == WorkspaceMode::Shared ? release_checkout(job) : release_worktree(job);
}

void finish_leaving(Job& job, const Leaving& step) {
  clear_checkout(job, step);
  return_checkout_to_base(job);
  put_back_committed_user_files(job);
  if (!job.record.altered_user_files) job.discard_kept("preexisting");
  job.record.foreign_changes.clear();
  job.record.foreign_repositories.clear();
  job.record.ignored.clear();
  job.record.step = {};
  conclude_preserved(job, step.has_changes || !has_own_commits(job) ? dirty : has_commits);
}

}  // namespace control_room::engine
