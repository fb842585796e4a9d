// What Codex's hooks have seen of a thread's latest turn. It is the evidence behind an approval.
#pragma once

#include <cstdint>
#include <string>

#include "control_room/domain/event.hpp"
#include "control_room/domain/task.hpp"

namespace control_room {

struct Turn {
  std::string id;
  bool open = false;
  bool typed = false;  // by the user, in a top-level thread
  bool edited_files = false;
  bool mentions_approval = false;
  bool must_end = false;  // its task was stopped from elsewhere, so its workspace waits for it

  // These describe the thread, and carry over from turn to turn.
  bool side_chat = false;
  bool desktop = false;  // that client shows a new title only if its own model sets it
  std::int64_t host_process = 0;

  bool operator==(const Turn&) const = default;
};

// For an event that only the user may ask for. Refuses it unless `turn`, of the thread `caller`, shows that
// the user did.
Refusal admit_as_users(const Turn& turn, const std::string& caller, EventKind kind, const Task& task);

}  // namespace control_room
