// What `doctor` finds. It only looks.
#pragma once

#include <string>
#include <vector>

#include "control_room/engine/site.hpp"

namespace control_room::engine {

enum class Health { Ok, Note, Fault };

struct Finding {
  std::string check;
  Health health = Health::Ok;
  std::string message;
  std::string remedy;
};

Finding diagnose_git();
std::vector<Finding> diagnose_project(const Site& site);

}  // namespace control_room::engine
