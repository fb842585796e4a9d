// While an approval waits for those before it, the tree that it will land as is checked already.
#pragma once

#include "control_room/train/train_checks.hpp"

namespace control_room {

class ChecksAhead {
 public:
  ChecksAhead(Project& project, std::function<bool(const Task&)> is_ours)
      : project_(project), is_ours_(std::move(is_ours)), checker_(project) {}

  // Call it often. It costs next to nothing unless something has changed.
  void keep_going();
  // For what this process has written, which the project's version does not show.
  void note_change() { version_.reset(); }

 private:
  Project& project_;
  std::function<bool(const Task&)> is_ours_;
  TrainChecker checker_;
  std::optional<std::int64_t> version_;
};

}  // namespace control_room
