#pragma once

#include "control_room/domain/ids.hpp"
#include "control_room/domain/states.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

// A task entered a state, or began or stopped waiting for the user's answer.
struct StateChange {
  std::int64_t sequence = 0;
  TaskId task;
  TaskState state = TaskState::Planning;
  bool is_asking = false;
  sys::Time time;
  std::string note;  // why it was blocked, or the commit that landed

  [[nodiscard]] bool is_landing() const { return state == TaskState::Done || state == TaskState::Paused; }
};

}  // namespace control_room
