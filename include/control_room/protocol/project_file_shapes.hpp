#pragma once

#include "control_room/project/project_files.hpp"
#include "control_room/sys/json.hpp"

namespace control_room {

// What `init` and `install-routing` say of a project file that they have updated.
Json project_file_json(ProjectFile file, const FileState& state);

}  // namespace control_room
