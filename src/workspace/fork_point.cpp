#include "control_room/workspace/fork_point.hpp"

#include <algorithm>

#include "control_room/git/refs.hpp"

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

}  // namespace

ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task, const ObjectId& recorded,
                         const ObjectId& head, const ObjectId& base_tip) {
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

}  // namespace control_room
