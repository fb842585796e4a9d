#include "control_room/train/train.hpp"

#include <algorithm>

#include "control_room/checks/checks.hpp"
#include "control_room/domain/landing_order.hpp"
#include "control_room/git/merge.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/stack.hpp"

namespace control_room {
namespace {

class TrainBuilder {
 public:
  TrainBuilder(Project& project, git::Repository& repository) : project_(project), repository_(repository) {
    train_.base_tip = git::find_ref(repository, project.base().ref());
    train_.tree = git::tree_of(repository, train_.base_tip);
  }

  void add(Task task) {
    auto& entry = train_.entries.emplace_back(
        TrainEntry{.task = std::move(task), .tree_before = train_.tree, .follows_passes = are_all_ready_});
    entry.status = place(entry);
    if (!entry.is_in_train()) return;
    train_.tree = entry.tree;
    members_.insert(entry.task.id);
    are_all_ready_ = are_all_ready_ && entry.status == TrainStatus::Ready;
  }

  Train finish() && { return std::move(train_); }

 private:
  TrainStatus place(TrainEntry& entry) {
    const auto& task = entry.task;
    const auto revision = find_presented_revision(project_, repository_, task);
    if (!revision) return TrainStatus::Held;
    entry.revision = *revision;
    if (!std::all_of(task.stands_on.begin(), task.stands_on.end(),
                     [&](TaskId id) { return members_.contains(id); }))
      return TrainStatus::Held;

    auto work = *revision;
    const auto approval = task.state == TaskState::Approved ? find_approval(project_, task.id) : std::nullopt;
    if (approval && approval->hooked) work.tree = git::tree_of(repository_, approval->hooked->commit);
    auto merged = git::merge_trees(repository_, repository_.primary(), git::tree_of(repository_, work.parent),
                                   train_.tree, work.tree);
    entry.conflicts = std::move(merged.conflicts);
    if (!entry.conflicts.empty()) return TrainStatus::Conflicts;
    entry.tree = merged.tree;
    return judge_checks(entry);
  }

  TrainStatus judge_checks(TrainEntry& entry) {
    const auto approval = entry.task.approval_event();
    if (entry.tree == entry.tree_before || has_passed_all(project_, entry.tree) ||
        (approval != 0 && project_.load_event(approval).skips_checks))
      return TrainStatus::Ready;
    // An approval is a request to try again, so an earlier failure does not count against it.
    auto failure = find_train_failure(project_, entry.task.id);
    if (failure && failure->key == key_of_run(project_, entry.tree) &&
        (approval == 0 || failure->approval == approval))
      entry.failure = std::move(failure);
    return entry.failure && entry.failure->is_certain ? TrainStatus::Failed : TrainStatus::Unchecked;
  }

  Project& project_;
  git::Repository& repository_;
  Train train_;
  std::set<TaskId> members_;
  bool are_all_ready_ = true;
};

}  // namespace

Train build_train(Project& project, git::Repository& repository, TrainPart part) {
  auto tasks = project.load_engaged_tasks();
  std::erase_if(tasks, [&](const Task& task) {
    return task.state != TaskState::Approved &&
           (part == TrainPart::Approved || task.state != TaskState::Review);
  });
  TrainBuilder builder(project, repository);
  for (auto& task : in_landing_order(std::move(tasks))) builder.add(std::move(task));
  return std::move(builder).finish();
}

std::vector<TaskId> list_changers(git::Repository& repository, const Train& train,
                                  const std::vector<std::string>& paths) {
  std::vector<TaskId> changers;
  for (const auto& entry : train.entries) {
    const auto is_changed = [&](const std::string& path) {
      return git::entry_at(repository, entry.tree_before, path) !=
             git::entry_at(repository, entry.tree, path);
    };
    if (entry.is_in_train() && std::any_of(paths.begin(), paths.end(), is_changed))
      changers.push_back(entry.task.id);
  }
  return changers;
}

}  // namespace control_room
