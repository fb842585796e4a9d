// The parts from which help, the command reference and the man page are all made.
#pragma once

#include <array>

#include "control_room/dispatch/command.hpp"

namespace control_room {

inline constexpr const char* tagline =
    "a queue, review and linear commits for many tasks in one Git repository";

struct Chapter {
  Group group;
  const char* heading;
};

inline constexpr std::array<Chapter, 7> chapters{{
    {Group::Look, "Look"},
    {Group::Queue, "Queue"},
    {Group::Work, "Work and land"},
    {Group::Unattended, "Away from the terminal"},
    {Group::Knowledge, "Remember"},
    {Group::Project, "Project"},
    {Group::Protocol, "Protocol (always JSON; requests wait for settle)"},
}};

// The words, and what they do.
inline constexpr std::array<std::pair<const char*, const char*>, 17> chat_commands{{
    {"$control-room init", "Set up the project and its console"},
    {"$control-room join", "Give this thread a task"},
    {"$control-room exclude", "Keep this thread out of ControlRoom"},
    {"$control-room queue", "Show the queue (also: Queue status)"},
    {"$control-room help", "Show these commands"},
    {"Status", "Show this task"},
    {"Enqueue [after T0005]", "Wait in the queue, and start by itself"},
    {"Return to planning", "Leave the queue"},
    {"Run now", "Start at once in the shared checkout"},
    {"Run isolated now", "Start at once in a worktree"},
    {"Move first | to 3 | before T0005 | after T0005", "Change place in the queue"},
    {"Depends on T0005", "Wait until that task is done"},
    {"Remove dependency T0005", "Stop waiting for it"},
    {"Independent review", "Have a second agent read the change"},
    {"Approve [and pause]", "Commit and land the work"},
    {"Resume", "Go on with a paused or blocked task"},
    {"Cancel", "Stop the task, keeping its work"},
}};

// "-m, --commit-message TEXT"
std::string spell(const Option& option);
// "control-room block [TASK] --reason TEXT [options]"
std::string usage_of(const Command& command);

std::string write_reference();
std::string write_man_page();

std::string_view program_version();

}  // namespace control_room
