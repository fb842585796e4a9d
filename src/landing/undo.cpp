#include "control_room/landing/undo.hpp"

#include <algorithm>

#include "conclusion.hpp"
#include "control_room/checks/checks.hpp"
#include "control_room/landing/advance.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/project/base.hpp"
#include "control_room/review/lost_landings.hpp"
#include "control_room/review/review.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/start.hpp"
#include "control_room/workspace/sync.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {
namespace {

git::Merge revert_on(git::Repository& repository, const Task& task, const ObjectId& base_tip) {
  const auto before = git::tree_of(repository, task.base_commit);
  const auto landed = git::tree_of(repository, task.landed_commit);
  const auto now = git::tree_of(repository, base_tip);
  const auto changes = git::diff_trees(repository, before, landed);
  const auto is_taken_back = [&](const git::Change& change) {
    return git::file_at(repository, now, change.path) == change.before;
  };
  if (std::all_of(changes.begin(), changes.end(), is_taken_back) ||
      has_lost_landing(repository, task, base_tip))
    return {now};
  return git::settle_touching(repository,
                              git::merge_trees(repository, repository.primary(), landed, now, before), landed,
                              now, before);
}

std::string write_message(Job& job, const Event& request) {
  const auto& commit = job.task.landed_commit;
  return sys::format("{}\n\nThis reverts commit {}.",
                     request.subject.empty() ? "Revert \"" + git::subject_of(job.repository, commit) + "\""
                                             : request.subject,
                     commit.hex);
}

// False if the base has moved meanwhile.
bool attempt_undo(Job& job, Approval& approval, std::optional<Pause>& pause) {
  auto& repository = job.repository;
  const auto id = job.task.id.text();
  const auto base_tip = require_base_tip(job.project, repository, job.task.landed_commit);
  const auto merged = revert_on(repository, job.task, base_tip);
  if (!merged.conflicts.empty()) {
    throw Error(ErrorCode::CannotUndo,
                sys::format("Later commits have changed what {} landed in {}.", id,
                            sys::abbreviate_list(merged.conflicts)),
                sys::format("Undo those first, or settle it by hand after `git revert {}`.",
                            job.task.landed_commit.brief()));
  }
  if (merged.tree == git::tree_of(repository, base_tip)) {
    record_undo(job, approval, base_tip, {});
    return true;
  }

  const auto request = job.project.load_event(approval.event);
  if (approval.candidate_base != base_tip || !git::has_object(repository, approval.candidate)) {
    git::Committer committer(repository, job.project.primary(),
                             limits_for(job.project, job.task.id, approval.event));
    approval.candidate = committer.write(merged.tree, base_tip, write_message(job, request));
    approval.candidate_base = base_tip;
    approval.checks.clear();
  }
  if (request.skips_checks || has_passed_all(job.project, merged.tree))
    return move_base(job, approval, {base_tip, approval.candidate});
  job.keep("approved", approval.candidate);
  repository.flush();
  if (update_approval(job.project, job.task.id, approval)) pause = AwaitChecks{};
  return true;
}

}  // namespace

std::optional<Pause> take_back(Job& job, Approval& approval, bool is_next) {
  if (!is_next) return AwaitEarlierApproval{};
  if (!git::has_object(job.repository, job.task.landed_commit)) {
    throw Error(ErrorCode::CannotUndo,
                sys::format("The commit that {} landed, {}, is no longer in the repository.",
                            job.task.id.text(), job.task.landed_commit.brief()),
                next_step(job.task));
  }
  if (job.task.has_workspace) require_steady_workspace(job.project, job.task);
  std::optional<Pause> pause;
  repeat_while_base_moves(job.project.base(), [&] { return attempt_undo(job, approval, pause); });
  return pause;
}

void restore(Job& job) {
  if (job.project.has_lost_worktree(job.task)) {
    if (!restore_worktree(job)) return;
    job.save();
  } else if (job.record.landed) {
    sync_with_revision(job, load_revision(job.project, job.task.id, job.task.reviewed_revision));
  }
  job.record.landed = false;
  auto review = prepare_review(job.project, job.task, {EventKind::Review, job.task.id});
  job.conclude(outcome::Restored{}, [&](TaskEdits&, Task& task) {
    if (task.state == TaskState::Review) store_review(job.project, task, std::move(review));
  });
}

}  // namespace control_room
