// Running a command from the project's settings, with a time limit and a bounded log.
#pragma once

#include <string>

#include "control_room/project/progress.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

struct CommandFailure {
  std::string ending;  // such as "exited with status 1", or "timed out after 600 s"
  std::string output;  // the last of what it printed, safe to show

  [[nodiscard]] std::string text() const { return output.empty() ? ending : ending + ":\n" + output; }
};

struct CommandRun {
  std::optional<CommandFailure> failure;
  std::string log;  // the end of what it printed
  double seconds = 0;
};

CommandRun run_user_command(Project& project, const Check& command, const fs::path& folder, int child_guard,
                            const Progress& progress, const std::function<bool()>& is_wanted = {});

}  // namespace control_room
