#include "control_room/project/log_files.hpp"

namespace control_room {

fs::path agent_log_file(const Project& project, TaskId task) {
  return project.state_folder() / "logs" / (task.text() + ".log");
}

fs::path check_log_file(const Project& project, TaskId task, const std::string& check) {
  return project.state_folder() / "logs" / (task.text() + "-" + check + ".log");
}

}  // namespace control_room
