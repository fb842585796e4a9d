// Settlement: apply the pending requests, then do the Git work that is due, one task at a time.
//
// Requests never wait for the Git lock. What they ask of Git is stored on the task, so any later
// settlement finds it, and a crash needs no command of its own.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "control_room/workspace/job.hpp"

namespace control_room {

enum class SettleScope {
  All,
  Requests,  // no Git work
  Start,     // everything but requests and landings
  Land,      // only the landing of `SettleOptions::task`
};

enum class Patience { WaitForOwnWork, Wait, NeverWait };

struct SettleOptions {
  SettleScope scope = SettleScope::All;
  Patience patience = Patience::WaitForOwnWork;
  std::optional<TaskId> task;                       // if given, no other task is touched
  std::vector<LogEntry> requests;                   // the caller's own, whoever applies them
  std::function<void(const std::string&)> narrate;  // told whom we are waiting for
  Progress progress;
};

struct Settlement : JobReport {
  bool settled = true;
  std::vector<LogEntry> applied;  // the requests, with their results
  std::string waiting_for;        // the lock's holder, if not settled
};

// On Ctrl-C it withdraws the caller's approval, tidies up and ends the process.
Settlement settle(Project& project, const SettleOptions& options);

// Whether some process is landing a task right now.
bool is_landing_under_way(Project& project);

}  // namespace control_room
