#include "control_room/workspace/release.hpp"

#include "control_room/git/detached_checkout.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/project/base.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/thread_turns.hpp"
#include "control_room/workspace/catch_up.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/move_aside.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/user_files.hpp"
#include "leftovers.hpp"

namespace control_room {
namespace {

using outcome::ReasonToKeep;

bool has_own_commits(Job& job) {
  const auto tip = job.branch_tip();
  return tip != job.record.base_commit && (!job.record.landed || tip != job.record.landed_head) &&
         !git::contains(job.repository, git::find_ref(job.repository, job.project.base().ref()), tip);
}

// Drops the copies of the user's files. The earlier version of any that is still changed goes to the
// leftovers.
void close_user_files(Job& job, outcome::Released& result) {
  if (job.record.user_files.empty()) return;
  const UserFiles user_files(job.project.primary(), job.record);
  const auto folder = leftovers_folder(job) / "your-files";
  for (const auto& path : user_files.list_replaced()) sys::move_path(user_files.copy_of(path), folder / path);
  if (sys::is_present(folder)) result.saved_user_files = folder.string();
  user_files.discard();
  job.record.user_files.clear();
}

void conclude_preserved(Job& job, ReasonToKeep reason) {
  outcome::Released result{.kept_for = reason, .worktree = job.project.worktree_of(job.task.id).string()};
  close_user_files(job, result);
  job.conclude(std::move(result), [](TaskEdits&, Task& task) {
    task.mode = WorkspaceMode::Isolated;
    task.obstacle.clear();
  });
}

// If its worktree was deleted by hand, its latest revision is all that is left of its work.
enum class Revisions { Close, Keep };

void conclude_removed(Job& job, Revisions revisions = Revisions::Close) {
  outcome::Released result{.was_isolated = job.task.mode == WorkspaceMode::Isolated};
  const bool in_use = !git::list_checkouts_of(job.project.primary(), job.branch()).empty();
  if (in_use) {
    job.warn("the branch " + job.branch().name + " is kept, because another worktree has it checked out.");
  } else {
    git::set_ref(job.repository, job.branch().ref(), {});
  }
  result.branch_deleted = !in_use;
  git::remove_temporary_branch(job.repository, job.branch());
  std::vector<std::string_view> spent{"checked", "conflicts", "leaving"};
  if (job.record.landed) spent.insert(spent.end(), {"work", "approved"});
  if (job.record.landed && !job.task.landed_commit.empty()) spent.emplace_back("revision");
  if (!job.record.altered_user_files) spent.emplace_back("preexisting");
  job.discard_kept(spent);
  if (job.record.altered_user_files) {
    for (const auto& kept : job.list_kept("preexisting")) result.saved_preexisting = kept.name;
  }
  close_user_files(job, result);
  if (job.task.mode == WorkspaceMode::Isolated && sys::is_present(leftovers_folder(job)))
    result.leftovers = leftovers_folder(job).string();

  job.conclude(std::move(result), [&](TaskEdits&, Task& task) {
    if (revisions == Revisions::Close) {
      task.latest_revision = task.reviewed_revision = 0;
      save_selection(job.project, task.id, {});
    }
    forget_approval(job.project, task.id);
    task.has_workspace = false;
    task.obstacle.clear();
    if (is_active(task.state) && task.git_work != GitWork::Start) task.mode = WorkspaceMode::Shared;
  });
}

// The approval that has just landed, if it still has its revision.
std::optional<Approval> find_landed_approval(Job& job) {
  auto approval = job.record.landed ? find_approval(job.project, job.task.id) : std::nullopt;
  return approval && approval->revision && git::has_object(job.repository, approval->revision->commit)
             ? approval
             : std::nullopt;
}

bool is_in_use(const git::Checkout& worktree) {
  return git::find_operation_in_progress(worktree) || !git::find_head_branch(worktree) ||
         sys::is_present(worktree.git_dir / "locked");
}

bool has_only_own_files(const Snapshot& snapshot) {
  return snapshot.left_out.empty() && snapshot.undecided.empty() && snapshot.scan.unmerged.empty() &&
         snapshot.own_repositories.empty() && snapshot.own_edited_submodules.empty();
}

// Whether the worktree holds exactly what landed, so that it can be removed without being updated first.
bool holds_only_what_landed(Job& job, const git::Checkout& worktree, const git::Status& status,
                            const Approval& approval) {
  const auto& revision = approval.revision.value();
  const auto snapshot =
      take_snapshot(job.repository, worktree, job.record,
                    {approval.selection, status,
                     find_untouched_files(job.repository, worktree, revision).value_or(git::Entries())});
  const bool is_as_hooked =
      approval.hooked && snapshot.tree == git::tree_of(job.repository, approval.hooked->commit);
  return snapshot.head == revision.head && snapshot.staged == revision.staged &&
         (snapshot.tree == revision.tree || is_as_hooked) && has_only_own_files(snapshot);
}

std::optional<ReasonToKeep> keep_if_it_has_commits(Job& job) {
  return has_own_commits(job) ? std::optional(ReasonToKeep::Commits) : std::nullopt;
}

// Nothing if no file or commit there would be missed. If it changes the worktree, it reads `status` again.
std::optional<ReasonToKeep> find_reason_to_keep(Job& job, const git::Checkout& worktree,
                                                git::Status& status) {
  const auto approval = find_landed_approval(job);
  if (is_in_use(worktree) && (!approval || git::find_operation_in_progress(worktree)))
    return ReasonToKeep::Changes;
  git::require_index_free(worktree);
  if (approval) {
    if (!is_in_use(worktree) && holds_only_what_landed(job, worktree, status, *approval))
      return keep_if_it_has_commits(job);
    try {
      catch_up(job, worktree, *approval);
    } catch (const Error& failure) {
      if (failure.code() != ErrorCode::FilesInTheWay) throw;
      return ReasonToKeep::Changes;
    }
    if (is_in_use(worktree)) return ReasonToKeep::Changes;
    status = git::read_status(job.repository, worktree, git::Ignored::List);
  }
  const auto snapshot = take_snapshot(job.repository, worktree, job.record, {.status = status});
  if (!snapshot.own.empty() || !snapshot.scan.staged.empty() || !has_only_own_files(snapshot))
    return ReasonToKeep::Changes;
  return keep_if_it_has_commits(job);
}

void release_worktree(Job& job) {
  const auto folder = job.project.worktree_of(job.task.id);
  const bool is_lost = !sys::is_present(folder);
  if (!is_lost) {
    const auto worktree = git::find_worktree(job.project.primary(), folder);
    if (!worktree) {
      job.warn(folder.string() + " is no longer this task's worktree, so it is left as it is.");
      return conclude_preserved(job, ReasonToKeep::Changes);
    }
    auto status = git::read_status(job.repository, *worktree, git::Ignored::List);
    if (const auto reason = find_reason_to_keep(job, *worktree, status))
      return conclude_preserved(job, *reason);
    set_aside_leftovers(job, *worktree, status);
  }
  set_aside_submodule_history(job);
  git::remove_worktree(job.repository, folder);
  if (has_own_commits(job)) {
    job.warn("its worktree is gone, and its commits are kept on the branch " + job.branch().name + ".");
    return conclude_preserved(job, ReasonToKeep::Commits);
  }
  const auto latest = is_lost
                          ? find_revision(job.project, job.repository, job.task.id, job.task.latest_revision)
                          : std::nullopt;
  if (!latest || is_empty(job.repository, *latest)) return conclude_removed(job);
  job.warn(
      sys::format("its worktree is gone, and its latest revision is kept as {0}. `control-room reopen {1}`, "
                  "then `run {1} --isolated`, brings it back.",
                  revision_ref(job.task.id, latest->commit), job.task.id.text()));
  conclude_removed(job, Revisions::Keep);
}

void return_checkout_to_base(Job& job) {
  auto& repository = job.repository;
  const auto& primary = job.project.primary();
  const auto& base = job.project.base();
  if (git::find_head_branch(primary) != job.branch()) return;
  if (const auto elsewhere = git::list_checkouts_of(primary, base); !elsewhere.empty()) {
    throw Error(ErrorCode::BaseBusy,
                base.name + " is checked out in " + elsewhere.front().folder.string() + ".",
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
    throw Error(ErrorCode::OperationInProgress,
                sys::format("A `git {}` is in progress in the shared checkout.", *operation),
                "Finish or abort it, then run `control-room settle`.");
  }
  const bool unborn = require_base_tip(job.project, job.repository, job.record.base_commit).empty() ||
                      job.branch_tip().empty();
  if (unborn && job.task.state == TaskState::Blocked) return;

  if (const auto approval = find_landed_approval(job)) catch_up(job, primary, *approval);

  // After a landing, edits made since the approval simply stay where they are.
  Snapshot snapshot;
  const bool takes_work_out = holds_its_files && !unborn && !job.record.landed;
  if (takes_work_out) {
    snapshot = take_snapshot(job.repository, primary, job.record);
    throw_if(refuse_conflicts(job.repository, primary, {}, snapshot));
    job.record.altered_user_files = job.record.altered_user_files || !snapshot.altered.empty();
    if (!snapshot.own_edited_submodules.empty()) {
      job.warn("its edits inside " + sys::abbreviate_list(snapshot.own_edited_submodules) +
               " stay in the shared checkout.");
    }
  } else if (!holds_its_files && !job.record.landed) {
    job.warn(
        "the shared checkout is not on its branch, so any uncommitted files there are left as they are.");
  }

  // Commits made after the approval are already saved under a ref, so they need no worktree.
  const bool commits =
      has_own_commits(job) && !(job.record.landed && job.has_kept("commits", job.branch_tip()));
  const auto edited = takes_work_out ? list_edited_user_files(job, snapshot) : std::vector<std::string>();
  if (!unborn && (commits || job.task.state == TaskState::Blocked || !edited.empty() ||
                  has_work_to_move(job.record, snapshot))) {
    if (const auto step = copy_aside(job, snapshot, edited)) finish_leaving(job, *step);
    return;
  }
  return_checkout_to_base(job);
  if (takes_work_out) put_back_user_files(job);
  commits ? conclude_preserved(job, ReasonToKeep::Commits) : conclude_removed(job);
}

}  // namespace

void release(Job& job) {
  if (!job.task.has_workspace || job.task.is_at_work()) {
    return job.save([](TaskEdits&, Task& task) { task.drop_git_work(GitWork::Release); });
  }
  if (is_still_in_turn(job.project, job.task)) {
    throw Error(ErrorCode::TurnInProgress,
                "Its Codex turn is still running, so its workspace is released when that ends.",
                "If that turn is long over, run `control-room cancel " + job.task.id.text() + "` again.");
  }
  job.task.mode == WorkspaceMode::Shared ? release_checkout(job) : release_worktree(job);
}

void finish_leaving(Job& job, const Leaving& step) {
  clear_checkout(job, step);
  return_checkout_to_base(job);
  put_back_committed_user_files(job);
  if (!job.record.landed) put_back_user_files(job);
  if (!job.record.altered_user_files) job.discard_kept({"preexisting"});
  job.record.foreign_changes.clear();
  job.record.foreign_repositories.clear();
  job.record.format2_ignored.clear();
  job.record.step = {};
  conclude_preserved(
      job, step.has_changes || !has_own_commits(job) ? ReasonToKeep::Changes : ReasonToKeep::Commits);
  job.discard_kept({"leaving"});
}

}  // namespace control_room
