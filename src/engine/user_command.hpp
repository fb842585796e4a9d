// Running a command from the project's settings, with a time limit and a bounded log.
#pragma once

#include <string>

#include "control_room/domain/settings.hpp"
#include "control_room/engine/settlement.hpp"

namespace control_room::engine {

struct CommandRun {
  bool passed = false;
  std::string ending;  // "exited with status 1", or "timed out after 600 s"
  std::string log;     // the end of what it printed
  double seconds = 0;

  [[nodiscard]] std::string output_tail() const;
  [[nodiscard]] std::string describe_failure() const;
};

CommandRun run_user_command(Project& project, const Check& command, const fs::path& folder, int child_guard,
                            const Progress& progress, const std::function<bool()>& is_wanted = {});

}  // namespace control_room::engine
