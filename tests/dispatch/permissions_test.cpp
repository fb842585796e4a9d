// Who may run each command. The lists are kept apart from the commands' own, so that a wider permission
// shows.
#include "control_room/dispatch/authority.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/sys/text.hpp"
#include "support/in_process.hpp"

namespace control_room::test {
namespace {

struct Gatekeeper : OpenProject {
  bool allows(const Command& command, const Caller& caller, Fields values = {}) {
    values["--project-root"] = repo.string();
    return !authorize(command, {values, caller});
  }

  // Of the commands that are not events.
  std::string allowed_to(const Caller& caller) {
    Words names;
    for (const auto& command : command_table()) {
      if (command.events.empty() && allows(command, caller)) names.emplace_back(command.name);
    }
    return sys::join(names, " ");
  }

  const std::string reads = "queue inbox status diff log telemetry projects path brief titles";
};

}  // namespace

TEST_CASE_METHOD(Gatekeeper, "An unattended agent can read, check and settle") {
  const Caller agent{.parent_project = repo.string(), .agent_task = "T0001"};
  CHECK(allowed_to(agent) == reads +
                                 " check overlaps schedule context remember docs doctor help completion "
                                 "version settle review-packet hook complete");
  CHECK_FALSE(allows(require_command("schedule"), agent, {{"ACTION", "run"}}));
  CHECK_FALSE(allows(require_command("remember"), agent, {{"TEXT", "x"}}));
  CHECK_FALSE(allows(require_command("docs"), agent, {{"ACTION", "confirm"}}));
}

TEST_CASE_METHOD(Gatekeeper, "A reviewer gets nothing of the project") {
  CHECK(allowed_to({.parent_project = repo.string(), .agent_task = reviewer_task}) == "help version hook");
}

TEST_CASE_METHOD(Gatekeeper, "A check can read a setting, and not change one") {
  const Caller check{.parent_project = repo.string()};
  CHECK(allows(require_command("config"), check, {{"ACTION", "get"}}));
  CHECK_FALSE(allows(require_command("config"), check, {{"ACTION", "set"}}));
}

TEST_CASE_METHOD(Gatekeeper, "No thread, board or script starts a process that runs until it is stopped") {
  for (const auto& command : command_table()) {
    CAPTURE(command.name);
    CHECK(allows(command, {}));
    if (!command.runs_until_stopped) continue;
    for (const Caller& caller :
         {Caller{.thread = "t"}, Caller{.channel = "board"}, Caller{.parent_project = repo.string()}})
      CHECK_FALSE(allows(command, caller));
  }
}

TEST_CASE_METHOD(Gatekeeper, "The board cannot skip the checks or follow a log") {
  const Caller board{.channel = "board"};
  CHECK(allows(require_command("approve"), board));
  CHECK_FALSE(allows(require_command("approve"), board, {{"--skip-checks", ""}}));
  CHECK_FALSE(allows(require_command("log"), board, {{"--follow", ""}}));
}

}  // namespace control_room::test
