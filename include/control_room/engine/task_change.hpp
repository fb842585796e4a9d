// A task's own change, for showing. These look only: they take no lock and leave the repository as it was.
#pragma once

#include <string>
#include <vector>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// The keys that a review adds to the packet, and `versions`, by which the next review sees what has changed.
Json describe_reviewed_files(Project& project, const Task& task, bool includes_preexisting);

// Refuses a stale approval before it is recorded, so that its task stays as it is. The landing checks again.
void refuse_if_stale(Project& project, const Task& task, const Event& approval);
// Refuses a workspace that is on a foreign branch, or half way through a Git command.
void require_steady(Project& project, const Task& task);

enum class DiffForm { Patch, Summary };

struct TaskDiff {
  ObjectId from;
  ObjectId tree;  // what an approval would now take
  std::vector<std::string> files;
  std::string text;
};

// Its workspace against the commit that it grew from, untracked files included; or else what it landed.
TaskDiff diff_task(Project& project, const Task& task, DiffForm form);

}  // namespace control_room::engine
