#pragma once

#include "job.hpp"

namespace control_room::engine {

// Who approved, by which channel, which tree, what was checked and what landed. Null results mean that no
// check had to run.
Json describe_landing(Job& job, const Approval& approval, const ObjectId& commit, const Json& check_results);

}  // namespace control_room::engine
