#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// Refuses a request that cannot be right in the state that the pending requests lead to.
Refusal admit_after_pending(Project& project, const Event& event);

}  // namespace control_room
