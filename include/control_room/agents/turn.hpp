// One turn of an agent: a prompt goes in, and a report comes out. When a call returns or throws, the agent
// and what it started have been ended.
#pragma once

#include "control_room/records/run_records.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::agents {

struct Assignment {
  std::string prompt;
  fs::path folder;
  sys::Environment environment;
  int child_guard = -1;
  // These are for Codex alone.
  std::string thread;  // to continue, if Codex still has it
  std::string title;
  bool is_reviewer = false;  // read-only, and its thread is not kept
};

// Thrown when an agent says that it cannot work for now, through no fault of the task's.
struct Outage : Error {
  Outage(const std::string& message, std::optional<sys::Time> until)
      : Error(ErrorCode::AgentPaused, message, ""), resets_at(until) {}
  std::optional<sys::Time> resets_at;
};

// Whoever watches over a turn.
class Supervisor {
 public:
  virtual ~Supervisor() = default;

  // Asked many times a second. The turn is cut short, with no report, once this is false.
  virtual bool may_go_on() = 0;
  virtual void log(std::string_view text) = 0;
  virtual void note_command(const std::string& command) { log("$ " + command + "\n"); }

  // Called before the first turn of a thread.
  virtual void bind(const std::string& /*thread*/) {}
  // One request is open at a time. `decision` is asked until it has one, unless the agent withdraws.
  virtual void ask(const PermissionRequest& /*request*/) {}
  virtual std::optional<bool> decision() { return false; }
  virtual void close_request() {}
};

// Runs the agent that has that name in the project's settings. All three throw if the agent fails.
std::optional<std::string> run_turn(const Settings& settings, const std::string& agent,
                                    const Assignment& assignment, Supervisor& supervisor);
std::optional<std::string> run_codex(const Assignment& assignment, Supervisor& supervisor);
// The prompt is on its stdin, and its report is the end of its stdout. Status 75, which is EX_TEMPFAIL, means
// an outage.
std::optional<std::string> run_command(const std::string& command, const Assignment& assignment,
                                       Supervisor& supervisor);

}  // namespace control_room::agents
