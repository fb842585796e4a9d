// Early warning of conflicts, by trial merges that touch no workspace and leave nothing in the repository.
#pragma once

#include <optional>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// [{taskIds, files, conflict}]. One ID alone is that task against the base.
Json describe_overlaps(Project& project, std::optional<TaskId> only);

}  // namespace control_room::engine
