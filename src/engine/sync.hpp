// Bringing a workspace onto the latest base, with the task's change uncommitted on top.
#pragma once

#include "control_room/git/merge.hpp"
#include "control_room/git/move.hpp"
#include "job.hpp"

namespace control_room::engine {

// The duties behind `sync`, Resume after a conflict, and `resolve`.
void sync(Job& job);
void resolve(Job& job);

git::Merge merge_onto(Job& job, const git::Checkout& checkout, const Standing& from,
                      const ObjectId& base_tip);
// Puts the worker branch at `base_tip` and the files at `merged`. Commits
// made by hand are folded into the uncommitted change, and kept under the ref
// that this returns. `after` becomes the record, if and when that happens.
std::string shift_onto(Job& job, const git::Checkout& checkout, const Standing& from,
                       const ObjectId& base_tip, const ObjectId& merged, WorkspaceRecord after);
// Performs `move`, which moves the worker branch, so that the record becomes `after` exactly if it happens.
void shift(Job& job, const git::Move& move, WorkspaceRecord after);
void recover_shift(Job& job, const Shifting& step);

}  // namespace control_room::engine
