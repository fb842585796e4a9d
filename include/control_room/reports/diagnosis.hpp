// What `doctor` finds. It only looks.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "control_room/project/location.hpp"
#include "control_room/sys/enum_names.hpp"

namespace control_room {

enum class Health { Ok, Note, Fault };
constexpr auto names_of(Health) { return std::array{"ok", "note", "fault"}; }

struct Finding {
  std::string check;
  Health health = Health::Ok;
  std::string message;
  std::string remedy;
};

Finding diagnose_git();
std::vector<Finding> diagnose_project(const Location& location);

}  // namespace control_room
