#pragma once

#include <string>

#include "control_room/project/project.hpp"

namespace control_room {

// For a project with a known lock file and no `setup`: a sentence with the command to set. Otherwise empty.
std::string advise_setup(Project& project);

}  // namespace control_room
