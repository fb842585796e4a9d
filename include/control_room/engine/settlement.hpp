// Settlement: apply the pending requests, then do the Git work that is due, one task at a time.
//
// Requests never wait for the Git lock. What they ask of Git is stored on the task as a duty, so any later
// settlement finds it, and a crash needs no command of its own.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "control_room/engine/reports.hpp"

namespace control_room::engine {

// Gets the output of checks and set-up as it arrives. Empty unless a person is watching.
using Progress = std::function<void(const std::string&)>;

enum class Stage {
  All,
  Requests,  // no Git work
  Start,     // everything but requests and landings
  Land,      // only the landing of `SettleOptions::task`
};

enum class Patience { WaitForOwnWork, Wait, NeverWait };

struct SettleOptions {
  Stage stage = Stage::All;
  Patience patience = Patience::WaitForOwnWork;
  std::optional<TaskId> task;                       // if given, no other task is touched
  std::optional<store::LogEntry> request;           // the caller's own, whoever applies it
  std::function<void(const std::string&)> narrate;  // told whom we are waiting for
  Progress progress;
};

struct Settlement {
  bool settled = true;
  std::vector<store::LogEntry> applied;
  std::vector<store::LogEntry> outcomes;
  std::vector<std::string> warnings;
  std::string waiting_for;  // the lock's holder, if not settled
  Progress progress;
};

// On Ctrl-C it withdraws the caller's approval, tidies up and ends the process.
Settlement settle(Project& project, const SettleOptions& options);

// Whether some process is landing a task right now.
bool is_landing_under_way(Project& project);

// What the Git steps came to, as keys of `settle`.
Json describe_settlement(Project& project, const Settlement& settlement);

}  // namespace control_room::engine
