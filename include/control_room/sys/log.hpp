// Diagnostics on stderr, silent unless the user asked for them.
#pragma once

#include <string_view>

namespace control_room::sys {

void enable_diagnostics();
void diagnose(std::string_view topic, std::string_view detail);

}  // namespace control_room::sys
