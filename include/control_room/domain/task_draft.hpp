#pragma once

#include "control_room/domain/card.hpp"

namespace control_room {

// All that is needed to make a task.
struct TaskDraft {
  std::string name;
  std::string thread;
  std::string agent;
  Card card;
};

}  // namespace control_room
