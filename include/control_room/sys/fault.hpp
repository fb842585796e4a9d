#pragma once

namespace control_room::sys {

// Marks a moment after a durable step. The product links an empty definition; the test build links one
// that can kill the process here.
void fault_point(const char* name);

}  // namespace control_room::sys
