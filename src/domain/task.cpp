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

std::vector<RequestedDuty> Task::duties() const {
  auto all = later_duties;
  if (duty != Duty::None) all.insert(all.begin(), {duty, duty_event});
  return all;
}

std::int64_t Task::approval_event() const {
  for (const auto& each : duties()) {
    if (each.duty == Duty::Land) return each.event;
  }
  return 0;
}

void Task::add_duty(Duty added, std::int64_t event) {
  later_duties.push_back({added, event});
  if (duty == Duty::None) finish_duty();
}

void Task::finish_duty() {
  duty = Duty::None;
  if (later_duties.empty()) return;
  duty = later_duties.front().duty;
  duty_event = later_duties.front().event;
  later_duties.erase(later_duties.begin());
}

void Task::drop_duties(Duty dropped) {
  std::erase_if(later_duties, [&](const RequestedDuty& each) { return each.duty == dropped; });
  if (duty == dropped) finish_duty();
}

}  // namespace control_room
