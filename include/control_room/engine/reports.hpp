// The protocol's JSON shapes. All of them come from the database alone.
#pragma once

#include "control_room/engine/project.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::engine {

// How the hook knows a brief. The activation's ID follows. A $ would make Codex load the skill a second time.
inline constexpr std::string_view brief_opening = "ControlRoom activation brief";

Json describe_task(Project& project, const Task& task);
Json describe_tasks(Project& project, const std::vector<Task>& tasks);
Json describe_state_counts(Project& project);
Json describe_packet(Project& project, const Task& task);
// Null if it has none.
Json describe_card(Project& project, const Task& task);
// Whether the task's context says anything that its brief's instruction does not.
bool has_more_than_brief(Project& project, const Task& task);
Json describe_brief(Project& project, const Task& task);
Json describe_title(const Task& task);
Json describe_error(const Error& error);
Error read_error(const Json& described);
// A report is cut short, never the work.
inline constexpr std::size_t most_listed_paths = 200;
Json describe_paths(const std::vector<std::string>& paths);

// The titles that differ from those last handed out. `Handed` records that these now have been.
enum class Titles { StayDue, Handed };
Json take_title_updates(Project& project, Titles titles);

}  // namespace control_room::engine
