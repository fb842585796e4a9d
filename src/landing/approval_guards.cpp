#include "control_room/landing/approval_guards.hpp"

#include <algorithm>

#include "control_room/records/review_record.hpp"
#include "control_room/review/lost_landings.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

namespace {

// An approval with --tree is for that tree, apart from the files that it names itself.
Refusal refuse_other_tree(Project& project, git::Repository& repository, const Task& task,
                          const Event& approval, const OwnChange& change) {
  if (approval.tree.empty() || git::stored_tree(repository, change.revision.tree) == approval.tree)
    return std::nullopt;
  const bool names_files = !approval.files.included.empty() || !approval.files.excluded.empty();
  if (names_files && read_current_tree(project, task) == approval.tree) return std::nullopt;
  return Error(ErrorCode::StaleApproval,
               task.id.text() + " has changed since it was shown, so nothing landed.",
               "Look at its change again, then approve that.");
}

Refusal refuse_nested_repositories(const std::vector<std::string>& paths) {
  if (paths.empty()) return std::nullopt;
  return Error(ErrorCode::NestedRepository,
               "The work holds a Git repository of its own, whose files would not be committed: " +
                   sys::abbreviate_list(paths) + ".",
               "Unstage it if it is staged. Then ignore it, add it with `git submodule add`, or delete its "
               ".git folder; and approve again.");
}

Refusal refuse_forbidden(const std::vector<std::string>& paths) {
  if (paths.empty()) return std::nullopt;
  return Error(
      ErrorCode::ForbiddenPaths, "The task's card forbids changing " + sys::abbreviate_list(paths) + ".",
      "Undo those changes, or change the card in a terminal with `control-room card`; then approve again.");
}

Refusal refuse_uncommittable(const Task& task, const OwnChange& change) {
  if (auto refusal = refuse_nested_repositories(change.snapshot.own_repositories)) return refusal;
  if (const auto& edited = change.snapshot.own_edited_submodules; !edited.empty()) {
    return Error(ErrorCode::SubmoduleEdited,
                 "These submodules have uncommitted changes, which this commit cannot hold: " +
                     sys::abbreviate_list(edited) + ".",
                 "Commit or discard the changes inside each, then approve again.");
  }
  if (change.undecided.empty()) return std::nullopt;
  return Error(
      ErrorCode::UndecidedFiles,
      sys::format(
          "These files were yours before {} began, and have been edited or are no longer ignored: {}.",
          task.id.text(), sys::abbreviate_list(change.undecided)),
      sys::format("Name each, or its folder: `control-room approve {0} --exclude {1}` leaves it out, and "
                  "`--include {1}` commits it.",
                  task.id.text(), sys::shell_word(change.undecided.front())));
}

Refusal refuse_forbidden_changes(Project& project, const Task& task, const OwnChange& change) {
  const auto found = find_forbidden(project, task.id, change);
  if (found.empty()) return std::nullopt;
  const auto& [commit, paths] = found.front();
  if (commit == nullptr) return refuse_forbidden(paths);
  return Error(
      ErrorCode::ForbiddenPaths,
      sys::format("The commit {} ({}) would land as it is, and the task's card forbids changing {}.",
                  commit->id.brief(), sys::printable(commit->subject), sys::abbreviate_list(paths)),
      sys::format("To land one commit without that, run `{}` in {}; then approve again.",
                  change.revision.parent.empty() ? "git update-ref -d HEAD"
                                                 : "git reset --soft " + change.revision.parent.brief(),
                  change.checkout.folder.string()));
}

Refusal refuse_commits_passed_over(Project& project, git::Repository& repository, const Task& task,
                                   const OwnChange& change) {
  const auto worker = worker_branch(task.id);
  if (git::find_head_branch(change.checkout) == worker) return std::nullopt;
  const auto tip = git::find_ref(repository, worker.ref());
  if (tip == change.record.base_commit || git::contains(repository, change.revision.head, tip))
    return std::nullopt;
  return Error(ErrorCode::WrongBranch,
               sys::format("{} is on {}, but {} has commits of its own.", change.checkout.folder.string(),
                           project.base().name, worker.name),
               sys::format("Run `git switch {}` there, then approve again.", worker.name));
}

// A workspace that has been wiped looks like a task that needed no change.
Refusal refuse_vanished_work(Project& project, git::Repository& repository, const Task& task,
                             const OwnChange& change) {
  if (!change.changes.empty() || !change.commits.empty()) return std::nullopt;
  auto earlier = find_revision(project, repository, task.id, task.latest_revision);
  for (; earlier && is_empty(repository, *earlier);
       earlier = find_revision(project, repository, task.id, earlier->number - 1)) {
    if (earlier->number == task.reviewed_revision) return std::nullopt;
  }
  const auto confirm = sys::format(
      "If it should finish with no change, run `control-room review {}`, then approve.", task.id.text());
  // The base may have the change by now; and taking the base's side is one way to settle a conflict.
  if (earlier && !list_changed_between(repository, *earlier, change.revision).empty() &&
      (!change.record.has_had_markers ||
       carry_onto(repository, *earlier, change.revision.parent).conflicts.empty())) {
    return Error(
        ErrorCode::WorkMissing,
        sys::format("{} has no change now, but its revision {} had one.", task.id.text(), earlier->number),
        sys::format("`git cherry-pick --no-commit -m 1 {}` in {} brings that back. {}",
                    revision_ref(task.id, earlier->commit), change.checkout.folder.string(), confirm));
  }
  if (!change.record.was_lost) return std::nullopt;
  return Error(ErrorCode::WorkMissing,
               task.id.text() + "'s worktree was deleted, and the new one has no change.",
               "Do the work again. " + confirm);
}

// The files changed since the review, apart from those that this approval includes or excludes.
std::vector<std::string> list_unseen(Project& project, git::Repository& repository, const Task& task,
                                     const Event& approval, const std::optional<Revision>& reviewed,
                                     std::vector<std::string> changed) {
  const auto selection = selection_for(project, task, approval);
  if (reviewed && !approval.files.included.empty())
    changed =
        list_changed_between(repository, *reviewed, read_own_change(project, repository, task).revision);
  const auto& included = approval.files.included;
  std::erase_if(changed, [&](const std::string& path) {
    return selection.choice_for(path) == Choice::Exclude ||
           std::find(included.begin(), included.end(), sys::printable(path)) != included.end();
  });
  return changed;
}

// Refuses files that differ from the review. It is for an agent's task and for a remote approval, where the
// user has not been watching the files.
Refusal refuse_unreviewed(Project& project, git::Repository& repository, const Task& task,
                          const OwnChange& change, bool has_review, const std::vector<std::string>& changed) {
  const auto id = task.id.text();
  const auto hint =
      sys::format("`control-room review {}` presents its files as they are; then approve again.", id);
  if (!has_review) {
    // A review made under format 2 has a tree, and no revision.
    const auto review = find_review(project, task.id);
    if (review && review->tree == git::stored_tree(repository, change.revision.tree)) return std::nullopt;
    return Error(ErrorCode::NotReviewed, id + "'s present files have not been reviewed, so nothing landed.",
                 hint);
  }
  if (changed.empty()) return std::nullopt;
  return Error(
      ErrorCode::ChangedSinceReview,
      sys::format("These files have changed since {} was reviewed, so nothing landed: {}.", id,
                  sys::abbreviate_list(changed)),
      sys::format("{} To leave one out, add `--exclude {}`.", hint, sys::shell_word(changed.front())));
}

Refusal refuse_lost_dependency(Job& job, const ObjectId& base_tip) {
  for (const auto id : job.task.dependencies) {
    const auto dependency = job.project.require_task(id);
    if (!dependency.has_landed() || dependency.landed_commit.empty() ||
        !git::has_object(job.repository, dependency.landed_commit) ||
        !has_lost_landing(job.repository, dependency, base_tip))
      continue;
    return Error(
        ErrorCode::DependenciesPending,
        sys::format("{} depends on {}, whose landing is no longer on {}.", job.task.id.text(), id.text(),
                    job.project.base().name),
        sys::format(
            "`control-room undo {1}` returns {1} to review; or run `control-room depend {0} --remove {1}`.",
            job.task.id.text(), id.text()));
  }
  return std::nullopt;
}

}  // namespace

Selection selection_for(Project& project, const Task& task, const Event& approval) {
  auto selection = load_selection(project, task);
  selection.add(approval.files);
  return selection;
}

std::vector<std::string> list_changed_since_review(Project& project, git::Repository& repository,
                                                   const Task& task, const OwnChange& change) {
  const auto reviewed = find_revision(project, repository, task.id, task.reviewed_revision);
  return reviewed ? list_changed_between(repository, *reviewed, change.revision) : std::vector<std::string>();
}

Refusal refuse_approval(Project& project, git::Repository& repository, const Task& task,
                        const Event& approval, const OwnChange& change,
                        const std::vector<std::string>& changed_since_review) {
  if (auto refusal = refuse_other_tree(project, repository, task, approval, change)) return refusal;
  if (auto refusal = refuse_conflicts(repository, change.checkout, change.record, change.snapshot))
    return refusal;
  if (auto refusal = refuse_commits_passed_over(project, repository, task, change)) return refusal;
  if (auto refusal = refuse_uncommittable(task, change)) return refusal;

  const bool names_tree = !approval.tree.empty();
  if (auto refusal = names_tree ? std::nullopt : refuse_vanished_work(project, repository, task, change))
    return refusal;

  const auto state = task.state == TaskState::Approved ? task.prior_state : task.state;
  const bool is_remote_review = !approval.channel.empty() && state == TaskState::Review;
  if (approval.revision != 0 && approval.revision != task.reviewed_revision)
    return Error(ErrorCode::StaleApproval,
                 task.id.text() + " has been presented again since it was shown, so nothing landed.",
                 "Look at its change again, then approve that.");
  if (is_remote_review || approval.revision != 0 || (!task.agent.empty() && !names_tree)) {
    const auto reviewed = find_revision(project, repository, task.id, task.reviewed_revision);
    const auto unseen = list_unseen(project, repository, task, approval, reviewed, changed_since_review);
    if (auto refusal = refuse_unreviewed(project, repository, task, change, reviewed.has_value(), unseen))
      return refusal;
  }
  return refuse_forbidden_changes(project, task, change);
}

Refusal refuse_if_stale(Project& project, const Task& task, const Event& approval) {
  if (approval.tree.empty() || !task.is_editable()) return std::nullopt;
  git::Repository repository(project.primary());
  return refuse_other_tree(
      project, repository, task, approval,
      read_own_change(project, repository, task, selection_for(project, task, approval)));
}

Refusal refuse_if_landed_otherwise(Project& project, const Task& task, const Event& approval) {
  const auto landings = load_landings(project, task.id);
  if (approval.tree.empty() || landings.empty() || landings.back().approved_tree == approval.tree)
    return std::nullopt;
  if (diff_task(project, task, DiffForm::Summary).tree == approval.tree) return std::nullopt;
  return Error(ErrorCode::StaleApproval, task.id.text() + " has already landed, with another tree than that.",
               next_step(task));
}

Refusal refuse_landing(Job& job, const ObjectId& base_tip, const ObjectId& commit) {
  if (auto refusal = refuse_lost_dependency(job, base_tip)) return refusal;
  const auto tree = git::tree_of(job.repository, commit);
  const auto changes = git::diff_trees(job.repository, git::tree_of(job.repository, base_tip), tree);
  if (auto refusal =
          refuse_nested_repositories(git::list_unregistered_submodules(job.repository, changes, tree)))
    return refusal;
  return refuse_forbidden(
      list_in_scope(job.project.load_notes(job.task.id).card, Scope::Forbidden, job.record, changes));
}

}  // namespace control_room
