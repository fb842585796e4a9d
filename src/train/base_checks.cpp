#include "control_room/train/base_checks.hpp"

#include "control_room/checks/checks.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/records/train_records.hpp"

namespace control_room {

bool is_base_known_to_fail(Project& project) {
  const auto key = load_base_failure(project);
  if (key.empty()) return false;
  git::Repository repository(project.primary(), git::ForAdding{});
  const auto tree = git::tree_of(repository, git::find_ref(repository, project.base().ref()));
  return key == key_of_run(project, tree) && !has_passed_all(project, tree);
}

bool check_base_fails(Project& project, TaskId task, const Progress& progress) {
  git::Repository repository(project.primary(), git::ForAdding{});
  const auto tip = git::find_ref(repository, project.base().ref());
  const auto key = key_of_run(project, git::tree_of(repository, tip));
  const auto is_wanted = [&] { return project.require_task(task).is_at_work(); };
  if (!find_check_failure(project, run_checks(project, {task, tip, progress, is_wanted})) || !is_wanted())
    return false;
  save_base_failure(project, key);
  return true;
}

}  // namespace control_room
