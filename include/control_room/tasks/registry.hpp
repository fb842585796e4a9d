// Who is who: giving threads tasks, and keeping others out.
#pragma once

#include <optional>
#include <string>

#include "control_room/domain/task_draft.hpp"
#include "control_room/tasks/thread_titles.hpp"

namespace control_room {

enum class Role { Console, Worker, Excluded, Unregistered };
constexpr auto names_of(Role) { return std::array{"CONTROL_ROOM", "WORKER", "EXCLUDED", "UNREGISTERED"}; }

struct Membership {
  Role role = Role::Unregistered;
  std::optional<Task> task;  // an excluded thread's too, if it ever had one
  std::optional<Exclusion> exclusion;
};

Membership load_membership(Project& project, const std::string& thread);

enum class Exclusions { Respect, Adopt };

struct Registration {
  Task task;
  bool created = false;
  bool adopted = false;
};

// Call inside a transaction.
Task create_task(Project& project, const TaskDraft& draft);
// A thread that has a task gets that one back.
Registration register_task(Project& project, const TaskDraft& draft, Exclusions exclusions, Titles title);
// Gives an existing task to a thread that has none. Its old thread becomes unregistered.
Task hand_task_to(Project& project, TaskId id, const std::string& thread);
inline constexpr const char* usual_exclusion_reason = "Left by request";

// For a thread with no task. False if it was excluded already.
bool exclude_thread(Project& project, const std::string& thread, const std::string& reason);

}  // namespace control_room
