#include "approval_guards.hpp"

#include <fmt/format.h>

#include "control_room/domain/rules.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {

namespace {

Error stale_tree(TaskId task) {
  return {"STALE_APPROVAL", task.text() + " has changed since it was shown, so nothing landed.",
          "Look at its change again, then approve that."};
}

void refuse_nested_repositories(const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  throw Error("NESTED_REPOSITORY",
              "The work holds a Git repository of its own, whose files would not be committed: " +
                  sys::abbreviate_list(paths) + ".",
              "Unstage it if it is staged. Then ignore it, add it with `git submodule add`, or delete its "
              ".git folder; and approve again.");
}

void refuse_forbidden(const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  throw Error(
      "FORBIDDEN_PATHS", "The task's card forbids changing " + sys::abbreviate_list(paths) + ".",
      "Undo those changes, or change the card in a terminal with `control-room card`; then approve again.");
}

void require_committable(const Task& task, const OwnChange& change) {
  refuse_nested_repositories(change.snapshot.own_repositories);
  if (const auto& edited = change.snapshot.own_edited_submodules; !edited.empty()) {
    throw Error("SUBMODULE_EDITED",
                "These submodules have uncommitted changes, which this commit cannot hold: " +
                    sys::abbreviate_list(edited) + ".",
                "Commit or discard the changes inside each, then approve again.");
  }
  if (change.undecided.empty()) return;
  throw Error(
      "UNDECIDED_FILES",
      fmt::format(
          "These files were yours before {} began, and have been edited or are no longer ignored: {}.",
          task.id.text(), sys::abbreviate_list(change.undecided)),
      fmt::format("Name each, or its folder: `control-room approve {0} --exclude {1}` leaves it out, and "
                  "`--include {1}` commits it.",
                  task.id.text(), sys::shell_word(change.undecided.front())));
}

void require_commits_allowed(Project& project, const Task& task, const OwnChange& change) {
  const auto card = project.store().load_notes(task.id).card;
  refuse_forbidden(list_in_scope(card, Scope::Forbidden, change.record, change.changes));
  if (change.folds_commits) return;
  for (const auto& commit : change.commits) {
    const auto forbidden = list_in_scope(card, Scope::Forbidden, change.record, commit.changes);
    if (forbidden.empty()) continue;
    throw Error(
        "FORBIDDEN_PATHS",
        fmt::format("The commit {} ({}) would land as it is, and the task's card forbids changing {}.",
                    commit.id.brief(), sys::printable(commit.subject), sys::abbreviate_list(forbidden)),
        fmt::format("To land one commit without that, run `{}` in {}; then approve again.",
                    change.revision.parent.empty() ? "git update-ref -d HEAD"
                                                   : "git reset --soft " + change.revision.parent.brief(),
                    change.checkout.folder.string()));
  }
}

void require_no_commits_passed_over(Project& project, git::Repository& repository, const Task& task,
                                    const OwnChange& change) {
  const auto worker = worker_branch(task.id);
  if (git::find_head_branch(change.checkout) == worker) return;
  const auto tip = git::find_ref(repository, worker.ref());
  if (tip == change.record.base_commit || git::contains(repository, change.revision.head, tip)) return;
  throw Error("WRONG_BRANCH",
              fmt::format("{} is on {}, but {} has commits of its own.", change.checkout.folder.string(),
                          project.base().name, worker.name),
              fmt::format("Run `git switch {}` there, then approve again.", worker.name));
}

// A workspace that has been wiped looks like a task that needed no change.
void require_work_not_gone(Project& project, git::Repository& repository, const Task& task,
                           const OwnChange& change) {
  if (!change.changes.empty() || !change.commits.empty()) return;
  auto earlier = find_revision(project, repository, task.id, task.latest_revision);
  for (; earlier && is_empty(repository, *earlier);
       earlier = find_revision(project, repository, task.id, earlier->number - 1)) {
    if (earlier->number == task.reviewed_revision) return;
  }
  const auto confirm = fmt::format(
      "If it should finish with no change, run `control-room review {}`, then approve.", task.id.text());
  // The base may have the change by now; and taking the base's side is one way to settle a conflict.
  if (earlier && !list_changed_between(repository, *earlier, change.revision).empty() &&
      (!change.record.has_had_markers ||
       carry_onto(repository, *earlier, change.revision.parent).conflicts.empty())) {
    throw Error(
        "WORK_MISSING",
        fmt::format("{} has no change now, but its revision {} had one.", task.id.text(), earlier->number),
        fmt::format("`git cherry-pick --no-commit -m 1 {}` in {} brings that back. {}",
                    revision_ref(task.id, earlier->commit), change.checkout.folder.string(), confirm));
  }
  if (change.record.was_lost)
    throw Error("WORK_MISSING", task.id.text() + "'s worktree was deleted, and the new one has no change.",
                "Do the work again. " + confirm);
}

// A file that the approval names is no surprise, and nor is one that only its --include brings in.
std::vector<std::string> list_unseen(Project& project, git::Repository& repository, const Task& task,
                                     const Event& approval, const std::optional<Revision>& reviewed,
                                     std::vector<std::string> changed) {
  const auto selection = selection_for(project, task, approval);
  if (reviewed && approval.payload.contains("include"))
    changed = list_changed_between(
        repository, *reviewed,
        read_own_change(project, repository, task, load_selection(project, task)).revision);
  const auto included = card_list(approval.payload, "include");
  std::erase_if(changed, [&](const std::string& path) {
    return selection.choice_for(path) == Choice::Exclude ||
           std::find(included.begin(), included.end(), sys::printable(path)) != included.end();
  });
  return changed;
}

// Where the user has not been watching the files, only what was presented may land.
void require_as_reviewed(Project& project, git::Repository& repository, const Task& task,
                         const OwnChange& change, bool has_review, const std::vector<std::string>& changed) {
  const auto id = task.id.text();
  const auto hint =
      fmt::format("`control-room review {}` presents its files as they are; then approve again.", id);
  if (!has_review) {
    // A review made under format 2 has a tree, and no revision.
    const auto tree = text_at(project.store().load_document(task.id, "review"), "tree");
    if (tree == git::stored_tree(repository, change.revision.tree).hex) return;
    throw Error("NOT_REVIEWED", id + "'s present files have not been reviewed, so nothing landed.", hint);
  }
  if (changed.empty()) return;
  throw Error(
      "CHANGED_SINCE_REVIEW",
      fmt::format("These files have changed since {} was reviewed, so nothing landed: {}.", id,
                  sys::abbreviate_list(changed)),
      fmt::format("{} To leave one out, add `--exclude {}`.", hint, sys::shell_word(changed.front())));
}

}  // namespace

Selection selection_for(Project& project, const Task& task, const Event& approval) {
  auto selection = load_selection(project, task);
  selection.add(approval.payload);
  return selection;
}

void require_as_shown(Project& project, git::Repository& repository, const Task& task, const Event& approval,
                      const OwnChange& change) {
  const ObjectId shown{field_text(approval.payload, "tree")};
  if (shown.empty() || git::stored_tree(repository, change.revision.tree) == shown) return;
  const bool names_files = approval.payload.contains("include") || approval.payload.contains("exclude");
  if (!names_files || read_current_tree(project, task) != shown) throw stale_tree(task.id);
}

void require_landed_as_shown(Project& project, const Task& task, const Event& approval) {
  const auto shown = field_text(approval.payload, "tree");
  const auto landings = project.store().load_series(task.id, "landing");
  if (shown.empty() || landings.empty() || text_at(landings.back(), "approvedTree") == shown) return;
  if (diff_task(project, task, DiffForm::Summary).tree.hex == shown) return;
  throw Error("STALE_APPROVAL", task.id.text() + " has already landed, with another tree than that.",
              next_step(task));
}

std::vector<std::string> require_fit_to_approve(Project& project, git::Repository& repository,
                                                const Task& task, const Event& approval,
                                                const OwnChange& change) {
  require_no_conflicts(repository, change.checkout, change.record, change.snapshot);
  require_no_commits_passed_over(project, repository, task, change);
  require_committable(task, change);

  const auto reviewed = find_revision(project, repository, task.id, task.reviewed_revision);
  auto changed =
      reviewed ? list_changed_between(repository, *reviewed, change.revision) : std::vector<std::string>();
  const bool names_tree = approval.payload.contains("tree");
  if (!names_tree) require_work_not_gone(project, repository, task, change);
  const auto state = task.state == TaskState::Approved ? task.prior_state : task.state;
  const bool is_remote_review = approval.payload.contains("channel") && state == TaskState::Review;
  if (is_remote_review || (!task.agent.empty() && !names_tree)) {
    require_as_reviewed(project, repository, task, change, reviewed.has_value(),
                        list_unseen(project, repository, task, approval, reviewed, changed));
  }
  require_commits_allowed(project, task, change);
  return changed;
}

void require_fit_to_land(Job& job, const ObjectId& base_tip, const ObjectId& commit) {
  const auto tree = git::tree_of(job.repository, commit);
  const auto changes = git::diff_trees(job.repository, git::tree_of(job.repository, base_tip), tree);
  refuse_nested_repositories(git::list_unregistered_submodules(job.repository, changes, tree));
  refuse_forbidden(
      list_in_scope(job.project.store().load_notes(job.task.id).card, Scope::Forbidden, job.record, changes));
}

}  // namespace control_room::engine
