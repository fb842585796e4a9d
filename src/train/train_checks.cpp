#include "control_room/train/train_checks.hpp"

#include <algorithm>

#include "control_room/checks/check_task.hpp"
#include "control_room/checks/checks.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/project/callers.hpp"

namespace control_room {

void TrainChecker::follow(const Train& train, std::size_t most,
                          const std::function<bool(const Task&)>& is_ours) {
  runs_.remove_if([&](const Run& run) {
    return std::none_of(train.entries.begin(), train.entries.end(),
                        [&](const TrainEntry& entry) { return entry.tree == run.tree; });
  });
  for (const auto& entry : train.entries) {
    if (runs_.size() >= most) return;
    if (entry.status != TrainStatus::Unchecked) continue;
    const auto is_its = [&](const Run& run) { return run.tree == entry.tree; };
    // A failure is confirmed once all before it has passed. If the task is about to land, its landing does
    // that.
    const bool is_landing = entry.task.state == TaskState::Approved && entry.task.stands_on.empty();
    const bool may_run = !entry.failure || (entry.follows_passes && !is_landing);
    if (may_run && is_ours(entry.task) && !broken_.contains(entry.tree.hex) &&
        std::none_of(runs_.begin(), runs_.end(), is_its)) {
      std::vector<std::string> words{"check-tree", entry.task.id.text(), entry.tree.hex};
      if (entry.follows_passes) words.emplace_back("--certain");
      runs_.emplace_back(entry.tree, own_command(project_.location(), std::move(words)));
    }
    // The trees behind a failure most likely fail too.
    if (entry.failure) return;
  }
}

bool TrainChecker::collect(const std::function<void(const std::string&)>& narrate) {
  return runs_.remove_if([&](Run& run) {
    for (const auto& line : run.child.read_lines()) {
      if (narrate) narrate(line);
    }
    if (run.child.status().value_or(0) != 0) broken_.insert(run.tree.hex);
    return run.child.status().has_value();
  }) > 0;
}

void check_train_tree(Project& project, TaskId task, const ObjectId& tree, bool is_certain) {
  git::Repository repository(project.primary(), git::ForAdding{});
  const auto key = key_of_run(project, tree);
  const auto approval = project.require_task(task).approval_event();
  if (has_passed_all(project, tree)) return;
  const auto commit =
      hold_for_checks(repository, task, tree, git::find_ref(repository, project.base().ref()));
  auto results = run_checks(
      project,
      {.task = task, .commit = commit, .is_wanted = [] { return true; }, .retries_alone = is_certain});
  if (find_check_failure(project, results))
    save_train_failure(project, task, {key, approval, is_certain, std::move(results)});
}

}  // namespace control_room
