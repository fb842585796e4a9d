// Keeping track of which turn each Codex thread is in.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// Whether Codex's hooks have ever run in this project.
bool has_seen_hooks(Project& project);

// Stores `change` of the thread's turn. Returns whether that ended a turn which a workspace was waiting for.
[[nodiscard]] bool change_turn(Project& project, const std::string& thread,
                               const std::function<void(Turn&)>& change);

// Whether the task's thread may still be writing files, although the task was stopped from elsewhere.
bool is_still_in_turn(Project& project, const Task& task);

// For a task that is waiting for an answer, and did not say to what.
void note_question(Project& project, TaskId task, const std::string& text);

}  // namespace control_room
