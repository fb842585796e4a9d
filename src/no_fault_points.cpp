#include "control_room/sys/fault.hpp"

void control_room::sys::fault_point(const char* /*name*/) {}
