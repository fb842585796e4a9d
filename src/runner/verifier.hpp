// Finding what is wrong with an agent's work. Each function returns the first problem, or nothing.
#pragma once

#include "control_room/sys/rolling_log.hpp"
#include "control_room/workspace/catch_up.hpp"

namespace control_room::runner {

class Verifier {
 public:
  // `run_command` runs one of our commands on the task, and returns its failure.
  Verifier(Project& project, TaskId task, sys::RollingLog& log, int child_guard,
           std::function<Refusal(std::string_view)> run_command)
      : project_(project),
        task_(task),
        log_(log),
        child_guard_(child_guard),
        run_command_(std::move(run_command)) {}

  // Syncs onto the latest base and what the task stands on, so that the agent can see whatever the checks
  // see.
  std::optional<Error> catch_up();
  // What would stop an approval, and can be seen without running anything.
  std::optional<Error> inspect();
  // Those two, the pre-commit hook, and then the checks.
  std::optional<Error> verify();

 private:
  void apply_pre_commit();

  Project& project_;
  TaskId task_;
  sys::RollingLog& log_;
  int child_guard_;
  std::function<Refusal(std::string_view)> run_command_;
};

}  // namespace control_room::runner
