// The order in which tasks land, when some stand on others.
#pragma once

#include "control_room/domain/task_edits.hpp"

namespace control_room {

// Approved ones first, as they were approved, and then the others, as they came to review. But none comes
// before a task that it stands on.
std::vector<Task> in_landing_order(std::vector<Task> tasks);

// All that a task stands on, directly or through others, in landing order.
std::vector<Task> load_tasks_below(TaskSource& source, const Task& task);

// Of `tasks`, the approved ones that wait for nothing but other approvals among them, in landing order.
std::vector<TaskId> list_free_to_land(const std::vector<Task>& tasks);

Error stands_on_canceled(TaskId task, TaskId canceled);

}  // namespace control_room
