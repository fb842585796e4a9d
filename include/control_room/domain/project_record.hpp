// What is stored about a project as a whole.
#pragma once

#include "control_room/domain/ids.hpp"
#include "control_room/sys/files.hpp"

namespace control_room {

enum class Access { Read, Write };

struct ProjectRecord {
  fs::path root;
  std::string console_thread;
  Branch base;
  TaskId next_task{1};
  std::string checkout_obstacle;  // why no shared task could start at the last settlement
};

// Owns the records that belong to no task.
inline constexpr TaskId whole_project{0};

// Who takes a task up: a person or their Codex thread, or `work`.
enum class Worker { Person, Agent };

struct Exclusion {
  std::string reason;
  std::string created_at;
};

}  // namespace control_room
