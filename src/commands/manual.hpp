// The parts from which help, the command reference and the man page are all made.
#pragma once

#include <array>

#include "control_room/commands/table.hpp"

namespace control_room::commands {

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

// "-m, --commit-message TEXT"
std::string spell(const Option& option);
// "control-room block [TASK] --reason TEXT [options]"
std::string usage_of(const Command& command);

std::string write_reference();
std::string write_man_page();

}  // namespace control_room::commands
