#pragma once

#include <optional>
#include <string>

#include "control_room/project/project.hpp"

namespace control_room {

struct InitRequest {
  std::string console_thread;  // empty keeps the present one
  std::optional<Branch> base;  // by default the present one, or for a new project the branch checked out
};

struct Initialization {
  Project project;
  bool created = false;
  std::optional<fs::path> moved_from;
  ObjectId base_commit;
};

// Creates the project, or relinks it to a moved repository, a renamed base or a new console. Safe to repeat.
Initialization initialize(const Location& location, const InitRequest& request);

}  // namespace control_room
