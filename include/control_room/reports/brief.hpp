// What a task's worker is told when the task starts.
#pragma once

#include "control_room/reports/review_packet.hpp"

namespace control_room {

// How the hook knows a brief. The activation's ID follows. A $ would make Codex load the skill a second time.
inline constexpr std::string_view brief_opening = "ControlRoom activation brief";

struct Brief {
  Task task;
  std::string project_root;
  std::string workspace;
  Branch base;
  ReviewPacket packet;
  bool needs_model = false;
  std::string setup_failure;
  std::string context;
  std::string instruction;
};

Brief write_brief(Project& project, const Task& task);

// The part of the brief that is sent to the task's thread as a message.
std::string write_instruction(Project& project, const Task& task);

// Whether the task's context says anything that the instruction does not.
bool has_more_than_brief(Project& project, const Task& task);

}  // namespace control_room
