// What an invocation refers to: its project, its task, and whether its caller applies titles.
#pragma once

#include <optional>

#include "control_room/commands/table.hpp"
#include "control_room/engine/reports.hpp"

namespace control_room::commands {

using engine::Access;
using engine::Project;

inline constexpr Option task_argument{"TASK", "T", "The task, as T0003, t3 or 3; by default, your own"};
inline constexpr Option task_option{"--task", "T", "The same as TASK"};

void refuse_subagent(const Caller& caller);
fs::path project_folder(const Invocation& call);
engine::Site locate(const Invocation& call);

std::optional<TaskId> find_named_task(const Invocation& call);
// The named task; or the calling thread's; or, outside Codex, the one
// whose workspace holds the current folder.
std::optional<Task> find_task(Project& project, const Invocation& call);
Task require_task(Project& project, const Invocation& call);
Task require_task_with_workspace(Project& project, const Invocation& call);

// A leading slash means the top of the project, so a full path would silently match nothing.
void refuse_absolute_globs(const Project& project, const Fields& card);

// A person at a terminal cannot rename threads, so titles that only they have seen stay due.
engine::Titles titles_for(const Invocation& call);

}  // namespace control_room::commands
