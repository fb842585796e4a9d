// All the projects under one state root.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// Nothing if there is no such state, or if its repository is no longer where it says.
std::optional<Project> find_project_by_id(const fs::path& state_root, const std::string& id);

struct ProjectList {
  std::vector<Project> projects;      // by path
  std::vector<std::string> problems;  // with those whose state cannot be read, which must not hide the others
};

ProjectList list_projects(const fs::path& state_root);

}  // namespace control_room
