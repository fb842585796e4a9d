#pragma once

#include "control_room/domain/events.hpp"
#include "control_room/engine/project.hpp"

namespace control_room::engine {

// Refuses a request that cannot be right in the state that the pending requests lead to.
void admit_after_pending(Project& project, const Event& event);

}  // namespace control_room::engine
