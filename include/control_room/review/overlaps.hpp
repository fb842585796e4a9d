// Early warning of conflicts, by test merges that touch no workspace and leave nothing in the repository.
#pragma once

#include <optional>

#include "control_room/records/review_record.hpp"

namespace control_room {

// Of one task, or of all that are active.
std::vector<Overlap> find_overlaps(Project& project, std::optional<TaskId> only);

}  // namespace control_room
