// What the shared checkout holds before a task starts in it.
#pragma once

#include "control_room/workspace/job.hpp"

namespace control_room {

// Whatever is uncommitted before the task has done anything is not the task's. This puts it in the job's
// record.
void note_preexisting(Job& job);

}  // namespace control_room
