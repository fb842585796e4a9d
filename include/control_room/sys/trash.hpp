#pragma once

#include "control_room/sys/files.hpp"

namespace control_room::sys {

// Deleting many files takes seconds, so a large folder is only moved into `trash`, which a detached `rm` then
// empties. Whatever a crash leaves there goes with the next one.
void discard_folder(const fs::path& folder, const fs::path& trash);

}  // namespace control_room::sys
