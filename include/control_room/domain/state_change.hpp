#pragma once

#include "control_room/domain/ids.hpp"
#include "control_room/domain/states.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

// A task entered a state, began or stopped waiting for the user's answer, or met an outage of its agent.
// What a change of state was, beyond the state. The names are stored.
enum class Remark {
  None,
  Asking,     // it is running, and waits for the user's answer
  Outage,     // it is running, and its agent has been paused
  Unchanged,  // it is back in review with the change that the user has been told of
};
constexpr auto names_of(Remark) { return std::array{"", "ASKING", "OUTAGE", "UNCHANGED"}; }

struct StateChange {
  std::int64_t sequence = 0;
  TaskId task;
  TaskState state = TaskState::Planning;
  Remark remark = Remark::None;
  sys::Time time;
  std::string note;  // why it was blocked or its agent paused, or the commit that landed

  [[nodiscard]] bool is_landing() const { return state == TaskState::Done || state == TaskState::Paused; }
};

}  // namespace control_room
