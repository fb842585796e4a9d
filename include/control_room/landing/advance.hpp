// Moving the base to a commit that is ready: the last step of a landing, and of an undo.
#pragma once

#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// False if the base has moved meanwhile. Otherwise what came of the request has been stored.
bool move_base(Job& job, const Approval& approval, const Advancing& step);

void recover_advance(Job& job, const Advancing& step);

// Calls `attempt` until it returns true, and gives up if others keep moving the base.
void repeat_while_base_moves(const Branch& base, const std::function<bool()>& attempt);

}  // namespace control_room
