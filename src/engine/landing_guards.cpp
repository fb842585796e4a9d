#include "landing_guards.hpp"

#include <set>

#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

void refuse_nested_repositories(const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  throw Error("NESTED_REPOSITORY",
              "The work holds a Git repository of its own, whose files would not be committed: " +
                  sys::abbreviate_list(paths) + ".",
              "Unstage it if it is staged. Then ignore it, add it with `git submodule add`, or delete its "
              ".git folder; and approve again.");
}

}  // namespace

void require_committable(const Snapshot& snapshot) {
  refuse_nested_repositories(snapshot.own_repositories);
  if (!snapshot.own_edited_submodules.empty()) {
    throw Error("SUBMODULE_EDITED",
                "These submodules have uncommitted changes, which this commit cannot hold: " +
                    sys::abbreviate_list(snapshot.own_edited_submodules) + ".",
                "Commit or discard the changes inside each, then approve again.");
  }
}

void require_nothing_swept_in(Job& job, const ObjectId& commit) {
  const std::set<std::string> users(job.record.approval.value().left_uncommitted.begin(),
                                    job.record.approval.value().left_uncommitted.end());
  auto swept = git::paths_of(git::diff_trees(job.repository, job.record.approval.value().tree,
                                             git::tree_of(job.repository, commit)));
  std::erase_if(swept, [&](const std::string& path) { return !users.contains(path); });
  if (swept.empty()) return;
  throw Error("HOOK_ADDED_FILES",
              "A hook added files that are not this task's: " + sys::abbreviate_list(swept) + ".",
              "Stash or commit them, or approve with --include-preexisting.");
}

void require_fit_to_land(Job& job, const ObjectId& base_tip, const ObjectId& commit) {
  const auto changes = git::diff_trees(job.repository, git::tree_of(job.repository, base_tip),
                                       git::tree_of(job.repository, commit));
  refuse_nested_repositories(
      git::list_unregistered_submodules(job.repository, changes, git::tree_of(job.repository, commit)));
  const auto forbidden =
      list_in_scope(job.project.store().load_notes(job.task.id).card, Scope::Forbidden, job.record, changes);
  if (forbidden.empty()) return;
  throw Error(
      "FORBIDDEN_PATHS", "The task's card forbids changing " + sys::abbreviate_list(forbidden) + ".",
      "Undo those changes, or change the card in a terminal with `control-room card`; then approve again.");
}

void require_as_shown(git::Repository& repository, TaskId task, const Snapshot& snapshot,
                      const std::string& shown) {
  if (git::stored_tree(repository, snapshot.tree).hex == shown) return;
  throw Error("STALE_APPROVAL", task.text() + " has changed since it was shown, so nothing landed.",
              "Look at its change again, then approve that.");
}

}  // namespace control_room::engine
