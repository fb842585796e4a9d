// Checking the train's trees ahead of their landings, several at a time.
#pragma once

#include <list>

#include "control_room/sys/child.hpp"
#include "control_room/train/train.hpp"

namespace control_room {

// Gives each tree to a `check-tree` process, which ends with us or as soon as its tree has left the train.
class TrainChecker {
 public:
  explicit TrainChecker(Project& project) : project_(project) {}

  // Starts what it can, first things first, so that at most `most` run. `is_ours` says which tasks it is for.
  void follow(const Train& train, std::size_t most, const std::function<bool(const Task&)>& is_ours);

  // Says whether any has ended since the last call. What they printed goes to `narrate`.
  bool collect(const std::function<void(const std::string&)>& narrate);

  [[nodiscard]] bool is_busy() const { return !runs_.empty(); }

 private:
  struct Run {
    Run(ObjectId checked, const sys::Command& command)
        : tree(std::move(checked)), child(command, {.merges_errors = true}) {}
    ObjectId tree;
    sys::Child child;
  };

  Project& project_;
  std::list<Run> runs_;
  std::set<std::string> broken_;  // trees whose process failed, and that are left to their landings
};

// What such a process does. It stores a pass or a failure. `is_certain` says that all before it has passed.
void check_train_tree(Project& project, TaskId task, const ObjectId& tree, bool is_certain);

}  // namespace control_room
