// Which threads' titles have changed since they were last handed out.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// `Handed` records that the caller has been given them, and will apply them.
enum class Titles { StayDue, Handed };

// The tasks whose titles differ from those last handed out, by number.
std::vector<Task> take_retitled_tasks(Project& project, Titles titles);

// Call inside the transaction that takes the task from its thread, which then gets a plain title.
void retire_title(Project& project, const Task& task);

}  // namespace control_room
