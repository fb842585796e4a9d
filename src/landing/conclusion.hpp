// Storing what came of an approval.
#pragma once

#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// `commit` is on the base, or is empty if there was nothing to land. Does nothing if the approval was
// withdrawn.
void record_landing(Job& job, const Approval& approval, const ObjectId& base_before, const ObjectId& commit);
// The same for an undo, whose `commit` is empty if the base no longer had the landing.
void record_undo(Job& job, const Approval& approval, const ObjectId& base_before, const ObjectId& commit);

void record_conflict(Job& job, const Approval& approval, const std::vector<std::string>& paths);

}  // namespace control_room
