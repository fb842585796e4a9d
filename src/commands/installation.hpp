#pragma once

#include "control_room/engine/diagnosis.hpp"

namespace control_room::commands {

engine::Finding diagnose_installation();

}  // namespace control_room::commands
