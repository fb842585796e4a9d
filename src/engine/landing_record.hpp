// Storing what came of an approval.
#pragma once

#include "approval.hpp"
#include "job.hpp"

namespace control_room::engine {

// `commit` is on the base, or is empty if there was nothing to land. Does nothing if the approval was
// withdrawn.
void record_landing(Job& job, const Approval& approval, const ObjectId& base_before, const ObjectId& commit);
void record_conflict(Job& job, const Approval& approval, const std::vector<std::string>& paths);

}  // namespace control_room::engine
