#include "control_room/project/callers.hpp"

#include "control_room/git/repository.hpp"

namespace control_room {
namespace {

sys::Environment without_caller() {
  auto environment = git::neutral_environment();
  for (const char* name : {"CODEX_THREAD_ID", "CODEX_SESSION_ID", channel_variable, project_variable,
                           task_variable, git::locked_variable})
    environment[name] = std::nullopt;
  return environment;
}

}  // namespace

sys::Environment environment_for(const Project& project, const std::string& task) {
  auto environment = without_caller();
  environment[project_variable] = project.root().string();
  if (!task.empty()) environment[task_variable] = task;
  return environment;
}

sys::Command own_command(const Location& location, std::vector<std::string> words) {
  words.insert(words.begin() + 1, "--state-root=" + location.state_root.string());
  words.insert(words.begin(), sys::own_executable().string());
  return {std::move(words), location.primary.folder, without_caller()};
}

}  // namespace control_room
