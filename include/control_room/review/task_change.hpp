// Recording, inspecting and diffing a task's own change, for callers that have no repository open.
#pragma once

#include <string>
#include <vector>

#include "control_room/project/project.hpp"

namespace control_room {

// Records the workspace's files as a revision, unless nothing has changed.
void record_revision(Project& project, const Task& task);

// The rest only look: they take no lock and leave the repository as it was.

// What would stop an approval, and can be seen without running anything.
struct Objections {
  std::vector<std::string> open_conflicts;
  std::vector<std::string> forbidden_files;
};
// Refuses a workspace that is on a foreign branch, or half way through a Git command.
Objections find_objections(Project& project, const Task& task);

// The tree that an approval would now take.
ObjectId read_current_tree(Project& project, const Task& task);

// Refuses a path that is neither in the workspace nor in the commits that it grew from.
void require_known_path(Project& project, const Task& task, const std::string& path);

enum class DiffForm { Patch, Summary };

struct TaskDiff {
  ObjectId from;
  ObjectId tree;
  std::vector<std::string> files;
  std::string text;
};

// Its workspace against the commit that it grew from, untracked files included; or else what it landed.
TaskDiff diff_task(Project& project, const Task& task, DiffForm form);
// From the review before last to the last, without what the base brought. After a first review, from that to
// the files as they are.
TaskDiff diff_since_review(Project& project, const Task& task, DiffForm form);

}  // namespace control_room
