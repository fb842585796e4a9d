// Where an agent's run stands, so that whoever takes the task after a kill goes on from there.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::runner {

struct RunRecord {
  std::int64_t turns = 0;     // begun, in the task's whole life
  std::int64_t failures = 0;  // since it was last in review or blocked
  std::size_t requests_heard = 0;
  bool turn_finished = false;  // what remains is to verify its work
  std::string problem;         // for the next turn to put right
  std::string report;
  std::string subject;

  [[nodiscard]] bool has_reported() const { return !subject.empty(); }
};

RunRecord load_run(engine::Project& project, TaskId task);
void save_run(engine::Project& project, TaskId task, const RunRecord& run);

}  // namespace control_room::runner
