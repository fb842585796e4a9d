// A task's states. All that follows from a state alone is in its row, in states.cpp.
#pragma once

#include <array>
#include <span>

#include "control_room/sys/colour.hpp"
#include "control_room/sys/enum_names.hpp"

namespace control_room {

enum class TaskState { Planning, Queued, Running, Review, Approved, Paused, Done, Blocked, Canceled };

// What a task's time counts as, in `telemetry`.
enum class Phase { Waiting, Running, Review };
constexpr auto names_of(Phase) { return std::array{"waiting", "running", "review"}; }

struct StateSpec {
  TaskState state = TaskState::Planning;
  std::string_view name;
  std::string_view icon;  // in a thread's title
  Colour colour = Colour::Plain;
  bool is_active = false;   // the task is in the queue
  bool is_at_work = false;  // no one else may have its workspace
  std::optional<Phase> phase;
  std::string_view next_step;            // advice for the user, with {0} for the task's ID
  std::string_view next_step_for_agent;  // for an agent's task, if that differs
  std::string_view guidance;             // what its thread may do, with {0} for its workspace
};

std::span<const StateSpec> state_specs();
const StateSpec& spec_of(TaskState state);
std::optional<TaskState> parse_state(std::string_view name);

inline std::string_view name_of(TaskState state) { return spec_of(state).name; }
inline bool is_active(TaskState state) { return spec_of(state).is_active; }
inline bool meets_dependency(TaskState state) { return state == TaskState::Done; }

}  // namespace control_room
