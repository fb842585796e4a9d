#pragma once

#include "control_room/reports/diagnosis.hpp"

namespace control_room {

struct Installation {
  fs::path skill;
  fs::path rules;
  std::vector<std::string> files;  // that were written, or removed
  std::vector<std::string> notes;
};

// Codex may run the `allowed` commands without asking the user.
Installation install(const std::vector<std::string_view>& allowed);
Installation uninstall();
Finding diagnose_installation(const std::vector<std::string_view>& allowed);

}  // namespace control_room
