#include "control_room/landing/undo.hpp"

#include "conclusion.hpp"
#include "control_room/checks/checks.hpp"
#include "control_room/git/line_changes.hpp"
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

// The next task to land often adds its lines right beside this one's, which Git takes for a conflict.
git::Merge revert_on(git::Repository& repository, const Task& task, const ObjectId& base_tip) {
  const std::array trees{git::tree_of(repository, task.landed_commit), git::tree_of(repository, base_tip),
                         git::tree_of(repository, task.base_commit)};
  auto merged = git::merge_trees(repository, repository.primary(), trees[0], trees[1], trees[2]);
  std::vector<git::Change> settled;
  std::erase_if(merged.conflicts, [&](const std::string& path) {
    const auto mode = git::file_at(repository, trees[0], path).mode;
    std::vector<std::string> texts;
    for (const auto& tree : trees) {
      const auto file = git::file_at(repository, tree, path);
      if (!file.is_blob() || file.mode != mode) return false;
      texts.push_back(git::read_blob(repository, file.id));
    }
    const auto text = git::merge_touching(texts[0], texts[1], texts[2]);
    if (text) settled.push_back({path, {}, {mode, git::write_blob(repository, *text)}});
    return text.has_value();
  });
  merged.tree = git::apply_changes(repository, merged.tree, std::move(settled));
  return merged;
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
  const auto merged = has_lost_landing(repository, job.task, base_tip)
                          ? git::Merge{git::tree_of(repository, base_tip)}
                          : revert_on(repository, job.task, base_tip);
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
