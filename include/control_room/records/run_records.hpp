// Where an agent's run stands, so that whoever takes the task after a kill goes on from there.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

struct RunRecord {
  std::int64_t turns = 0;     // begun, in the task's whole life
  std::int64_t failures = 0;  // since it was last in review or blocked
  std::size_t requests_heard = 0;
  bool turn_finished = false;  // what remains is to verify its work
  std::string problem;         // for the next turn to put right
  std::string report;
  std::string subject;

  bool has_long_subject = false;  // the one that it proposed; `subject` then stands in for it
  bool was_suspected = false;     // a turn of its has been put down to an outage on no other evidence

  [[nodiscard]] bool has_reported() const { return !subject.empty(); }
};

RunRecord load_run(Project& project, TaskId task);
void save_run(Project& project, TaskId task, const RunRecord& run);

// A turn that failed and changed nothing. Several in a row mean an outage.
struct EmptyFailure {
  TaskId task;
  std::string reason;
};

// Whether an agent can be reached. See tasks/outages.hpp.
struct Availability {
  std::int64_t failed_tries = 0;  // in the present outage; 0 if there is none
  std::string reason;
  sys::Time next_try;
  bool is_suspected = false;                 // from `empty_failures`; the agent has not said so
  bool has_reset_time = false;               // the agent itself named `next_try`
  std::vector<EmptyFailure> empty_failures;  // since its last good turn, the latest last

  [[nodiscard]] bool is_out() const { return failed_tries > 0; }
};

Availability load_availability(Project& project, const std::string& agent);
void save_availability(Project& project, const std::string& agent, const Availability& availability);

enum class PermissionKind { Command, Files };
constexpr auto names_of(PermissionKind) { return std::array{"command", "files"}; }

// An agent's request to go outside its sandbox. A task has at most one.
struct PermissionRequest {
  PermissionKind kind = PermissionKind::Command;
  std::string text;  // the command, or the patch
  std::string folder;
  std::string reason;
  std::string id;
  sys::Time expires;
  std::optional<bool> allowed;  // nothing until the user has answered
};

std::optional<PermissionRequest> find_permission_request(Project& project, TaskId task);
void save_permission_request(Project& project, TaskId task, const std::optional<PermissionRequest>& request);

}  // namespace control_room
