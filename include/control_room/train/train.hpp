// The train: the tasks that wait to land, in landing order, each with the tree that it would land as.
//
// It is worked out from revisions alone. It touches no workspace, takes no lock, and is never stored.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/records/revision_record.hpp"
#include "control_room/records/train_records.hpp"

namespace control_room {

enum class TrainStatus {
  Ready,  // it has passed, or needs no check
  Unchecked,
  // A task with one of these three has left the train, and those behind it are tried without it.
  Failed,
  Conflicts,
  Held,  // it stands on a task that is not in the train, or has no revision
};

constexpr auto names_of(TrainStatus) {
  return std::array{"ready", "unchecked", "failed", "conflicts", "held"};
}

struct TrainEntry {
  Task task;
  TrainStatus status = TrainStatus::Held;
  Revision revision;
  ObjectId tree_before;  // the base, with all that is before it in the train
  ObjectId tree;
  bool follows_passes = false;  // all that is before it is ready
  std::vector<std::string> conflicts;
  std::optional<TrainFailure> failure;  // while it is unchecked, one that is not certain yet

  [[nodiscard]] bool is_in_train() const {
    return status == TrainStatus::Ready || status == TrainStatus::Unchecked;
  }
};

struct Train {
  ObjectId base_tip;
  ObjectId tree;  // once all of it has landed
  std::vector<TrainEntry> entries;
};

enum class TrainPart { Approved, Whole };

Train build_train(Project& project, git::Repository& repository, TrainPart part);

// The tasks in the train that change any of `paths`.
std::vector<TaskId> list_changers(git::Repository& repository, const Train& train,
                                  const std::vector<std::string>& paths);

}  // namespace control_room
