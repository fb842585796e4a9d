// Who is who: giving threads tasks, and keeping others out.
#pragma once

#include <optional>
#include <string>

#include "control_room/engine/reports.hpp"

namespace control_room::engine {

enum class Role { Console, Worker, Excluded, Unregistered };
std::string_view name_of(Role role);

struct Membership {
  Role role = Role::Unregistered;
  std::optional<Task> task;  // an excluded thread's too, if it ever had one
  std::optional<store::Exclusion> exclusion;
};

Membership load_membership(Project& project, const std::string& thread);

enum class Exclusions { Respect, Adopt };

struct Registration {
  Task task;
  bool created = false;
  bool adopted = false;
};

struct TaskDraft {
  std::string name;
  std::string thread;
  std::string agent;
  Fields card;
};

// Call inside a transaction.
Task create_task(Project& project, const TaskDraft& draft);
// A thread that has a task gets that one back.
Registration register_task(Project& project, const TaskDraft& draft, Exclusions exclusions, Titles title);
// Gives an existing task to a thread that has none. Its old thread becomes unregistered.
Task hand_task_to(Project& project, TaskId id, const std::string& thread);
// For a thread with no task. False if it was excluded already.
bool exclude_thread(Project& project, const std::string& thread, const std::string& reason);

}  // namespace control_room::engine
