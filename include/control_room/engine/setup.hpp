#pragma once

#include <optional>
#include <string>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

struct SetupRequest {
  std::string console_thread;  // empty keeps the present one
  std::optional<Branch> base;  // by default the present one, or for a new project the branch checked out
};

struct Setup {
  Project project;
  bool created = false;
  std::optional<fs::path> moved_from;
  ObjectId base_commit;
};

// Creates the project, or relinks it to a moved repository, a renamed base or a new console. Safe to repeat.
Setup set_up(const Site& site, const SetupRequest& request);

}  // namespace control_room::engine
