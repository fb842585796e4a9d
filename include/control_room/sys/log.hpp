// Diagnostics on stderr, silent unless the user asked for them.
#pragma once

#include <string>
#include <string_view>

namespace control_room::sys {

void enable_diagnostics();
bool has_diagnostics();
void diagnose(std::string_view topic, std::string_view detail);

// What this process is doing, as "landing T0003", for a front end to
// show if it takes long. Any thread may ask.
void note_activity(std::string_view activity);
std::string current_activity();

}  // namespace control_room::sys
