#include "control_room/workspace/fork_point.hpp"

#include <algorithm>

#include "control_room/git/commits.hpp"
#include "control_room/git/merge.hpp"

namespace control_room {
namespace {

bool has_taken_in_history(git::Repository& repository, const Branch& branch) {
  const auto log = git::read_reflog(repository, branch.ref());
  return std::any_of(log.begin(), log.end(), [](const git::LoggedUpdate& update) {
    const auto& reason = update.reason;
    return reason.starts_with("rebase") || reason.starts_with("merge") || reason.starts_with("pull") ||
           reason.starts_with("commit (merge)");
  });
}

ObjectId find_fork_from_base(Project& project, git::Repository& repository, TaskId task,
                             const ObjectId& recorded, const ObjectId& head, const ObjectId& base_tip) {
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

}  // namespace

ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task,
                         const WorkspaceRecord& record, const ObjectId& head, const ObjectId& base_tip) {
  if (head == record.base_commit) return head;
  if (record.stack_base.empty())
    return find_fork_from_base(project, repository, task, record.base_commit, head, base_tip);
  const auto fork = find_fork_from_base(project, repository, task, record.stack_base, head, base_tip);
  if (fork == record.stack_base) return record.base_commit;

  // After a merge or a rebase, the changes of the tasks below must still not pass for this task's own.
  const auto tree_of = [&](const ObjectId& commit) { return git::tree_of(repository, commit); };
  const auto merged = git::merge_trees(repository, repository.primary(), tree_of(record.stack_base),
                                       tree_of(fork), tree_of(record.base_commit));
  return git::write_repeatable_commit(repository, merged.tree, fork, "What " + task.text() + " stands on");
}

}  // namespace control_room
