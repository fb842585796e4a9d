// Each row of the event table gives two commands: a protocol one that records the event, and an everyday one
// that also settles. One that needs more than its row says, such as `review`, has a file that starts from
// these.
#pragma once

#include "control_room/dispatch/command.hpp"

namespace control_room {

// For that kind of event, and for the others that share its everyday command.
Command everyday_command(EventKind kind, const std::vector<Option>& more_options = {});

// Records and settles events for several tasks. One that is refused does not stop the others.
Reply request_several(Project& project, const Invocation& call, const std::vector<Event>& events);

// The event that an everyday command's options ask for, for one of several tasks.
Event read_event_for(Project& project, const Invocation& call, const std::vector<EventKind>& kinds,
                     TaskId task);

// The commands of every event, with each of `customized` in place of the one that has its name.
std::vector<Command> event_commands(const std::vector<Command>& customized);

}  // namespace control_room
