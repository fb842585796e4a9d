// The conflicts that a sync has written into a workspace.
#pragma once

#include "control_room/workspace/snapshot.hpp"

namespace control_room {

// The conflict that a user means by `named`.
std::optional<std::string> find_conflict(const WorkspaceRecord& record, const std::string& named);

// The paths whose conflict, written by our own sync, nobody has settled.
std::vector<std::string> list_open_conflicts(git::Repository& repository, const git::Checkout& checkout,
                                             const WorkspaceRecord& record, const ObjectId& tree);
// Refuses unmerged paths and open conflicts.
Refusal refuse_conflicts(git::Repository& repository, const git::Checkout& checkout,
                         const WorkspaceRecord& record, const Snapshot& snapshot);

}  // namespace control_room
