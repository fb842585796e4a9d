// A stack is the base with the changes of the tasks that a task stands on, one private commit for each.
//
// A workspace begins at its stack, so the task's own change is measured from there, and never holds theirs.
#pragma once

#include "control_room/records/revision_record.hpp"
#include "control_room/records/workspace_record.hpp"

namespace control_room {

struct Stack {
  ObjectId base_tip;
  ObjectId commit;  // `base_tip` itself, for a task that stands on nothing
  std::map<TaskId, std::int64_t> revisions;
  Refusal obstacle;  // why it cannot be built; then the rest means nothing
};

// The revision that the user has approved, or else the one that was last presented for review.
std::optional<Revision> find_presented_revision(Project& project, git::Repository& repository,
                                                const Task& task);

Stack build_stack(Project& project, git::Repository& repository, const Task& task, const ObjectId& base_tip);

// Makes it the place where the workspace begins.
void note_stack(WorkspaceRecord& record, const Stack& stack);

// The tasks whose unlanded work is in the workspace's stack, and that the task no longer stands on.
std::vector<TaskId> list_dropped_tasks(Project& project, const Task& task);

// Whether the workspace has a revision of another task that has since been replaced or dropped, or lacks one.
bool has_stale_stack(Project& project, git::Repository& repository, const Task& task);

}  // namespace control_room
