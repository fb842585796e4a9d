#include "control_room/domain/task.hpp"

namespace control_room {

std::string_view name_of(TaskState state) {
  constexpr std::array<std::string_view, all_states.size()> names{
      "PLANNING", "QUEUED", "RUNNING", "REVIEW", "APPROVED", "PAUSED", "DONE", "BLOCKED", "CANCELED"};
  return names.at(static_cast<std::size_t>(state));
}

std::optional<TaskState> parse_state(std::string_view name) {
  for (const auto state : all_states) {
    if (name_of(state) == name) return state;
  }
  return std::nullopt;
}

bool is_active(TaskState state) {
  using enum TaskState;
  return state == Queued || state == Running || state == Review || state == Approved || state == Blocked;
}

bool Task::is_at_work() const {
  return state == TaskState::Running || state == TaskState::Review || state == TaskState::Approved;
}

bool Task::occupies_checkout() const {
  return mode == WorkspaceMode::Shared && (is_at_work() || duty == Duty::Start);
}

}  // namespace control_room
