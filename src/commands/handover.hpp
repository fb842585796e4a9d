#pragma once

#include "context.hpp"

namespace control_room::commands {

// Decides who tells Codex about the titles and briefs that a command has made due: we, or its caller.
// Adds `titleUpdates` and `leftForCaller` to `body`, and `sender` to each activation in it.
void hand_over(Project& project, const Caller& caller, engine::Titles titles, Json& body);

}  // namespace control_room::commands
