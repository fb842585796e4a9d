// Where a task's own change begins.
#pragma once

#include "control_room/records/workspace_record.hpp"

namespace control_room {

// The commit from which the task's own change is measured. The recorded one holds even if the base has
// since dropped it, so that dropped commits stay dropped; the user's own merge or rebase moves it.
ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task,
                         const WorkspaceRecord& record, const ObjectId& head, const ObjectId& base_tip);

}  // namespace control_room
