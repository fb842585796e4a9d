// The two programs that no person runs.
#pragma once

#include <string>
#include <vector>

namespace control_room::codex {

// `control-room hook`: reads one hook event on stdin. Whatever goes wrong, it exits 0 and grants nothing.
int run_hook();
// `control-room deliver STATE_ROOT send|settle`, started detached in a project: empties its outbox.
int run_courier(const std::vector<std::string>& arguments);

}  // namespace control_room::codex
