// A task as it is shown: what is stored, and what follows from that.
#pragma once

#include "control_room/records/check_records.hpp"
#include "control_room/reports/waits.hpp"

namespace control_room {

struct TaskView : Task {
  std::string workspace;  // empty if it has none
  std::vector<Wait> waits;
  std::vector<std::string_view> actions;
  std::optional<CheckRun> checks;

  // Null if it does not wait for that.
  [[nodiscard]] const Wait* find_wait(WaitReason reason) const;

  // What keeps it from starting, or its agent from running. Empty if nothing does.
  [[nodiscard]] std::string waiting_on() const;

  // Whether it has a worktree of its own, or will get one.
  [[nodiscard]] bool is_isolated() const {
    return mode == WorkspaceMode::Isolated || wants_worktree || !agent.empty();
  }
};

TaskView view_task(Project& project, Task task);
std::vector<TaskView> view_tasks(Project& project, std::vector<Task> tasks);

}  // namespace control_room
