// All the projects under one state root.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// Nothing if there is no such state, if it cannot be read, or if its repository is no longer where it says.
std::optional<Project> find_project_by_id(const fs::path& state_root, const std::string& id);
// By path.
std::vector<Project> list_projects(const fs::path& state_root);

}  // namespace control_room::engine
