#include "control_room/review/lost_landings.hpp"

#include "control_room/git/commits.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/store/store.hpp"
#include "control_room/workspace/revisions.hpp"

namespace control_room {

bool has_lost_landing(git::Repository& repository, const Task& task, const ObjectId& base_tip) {
  const auto& commit = task.landed_commit;
  if (git::contains(repository, base_tip, commit) || git::has_copy_of(repository, base_tip, commit))
    return false;
  const auto merged = carry_onto(
      repository, {.parent = task.base_commit, .tree = git::tree_of(repository, commit)}, base_tip);
  return !merged.conflicts.empty() || merged.tree != git::tree_of(repository, base_tip);
}

std::vector<Task> list_lost_landings(Project& project, git::Repository& repository) {
  auto tasks = project.store().load_landed_tasks();
  const auto base_tip = git::find_ref(repository, project.base().ref());
  std::erase_if(tasks, [&](const Task& task) {
    return base_tip.empty() || !git::has_object(repository, task.landed_commit);
  });
  if (tasks.empty()) return tasks;
  std::vector<ObjectId> commits;
  commits.reserve(tasks.size());
  for (const auto& task : tasks) commits.push_back(task.landed_commit);
  const auto missing = git::list_missing_from(repository, base_tip, commits);
  std::erase_if(tasks, [&](const Task& task) {
    return !missing.contains(task.landed_commit.hex) || !has_lost_landing(repository, task, base_tip);
  });
  return tasks;
}

}  // namespace control_room
