// Whether a request makes sense for a task. It is asked before the request is recorded, and again before it
// is applied.
#pragma once

#include "control_room/domain/event.hpp"
#include "control_room/domain/task_edits.hpp"

namespace control_room {

// Refuses a request whose task is in the wrong state, or whose arguments cannot be right.
Refusal admit(TaskSource& source, const Event& event);

// Whether that kind of request would be admitted for the task, and would not be a mere repeat.
bool applies_to(const Task& task, EventKind kind);

}  // namespace control_room
