// Watching over one turn of a task's agent: its time, its log, its requests, and whether it is still wanted.
#pragma once

#include "control_room/agents/turn.hpp"
#include "control_room/sys/rolling_log.hpp"

namespace control_room::runner {

// Whether an agent should be working on it.
bool is_for_agent(const Task& task);

class TurnSupervisor final : public agents::Supervisor {
 public:
  TurnSupervisor(Project& project, TaskId task, sys::RollingLog& log, std::chrono::seconds limit);

  [[nodiscard]] bool is_out_of_time() const { return !asked_ && Clock::now() >= deadline_; }

  bool may_go_on() override;
  void log(std::string_view text) override { log_.append(text); }
  void bind(const std::string& thread) override;
  void ask(const PermissionRequest& request) override;
  std::optional<bool> decision() override;
  void close_request() override;

 private:
  using Clock = std::chrono::steady_clock;

  Project& project_;
  TaskId task_;
  sys::RollingLog& log_;
  Clock::time_point deadline_;
  std::optional<Clock::time_point> asked_;  // the time limit does not run while the user is being asked
  std::optional<std::int64_t> version_;
  bool is_wanted_ = true;
};

}  // namespace control_room::runner
