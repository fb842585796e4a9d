// An approval lands or it returns.
//
// A landing works on the approved revision, and changes nothing in the workspace; so a return has nothing to
// undo. Each pass starts from what is stored, so a moved base, a pause and a crash are all the same loop.
#pragma once

#include <variant>

#include "commit_hooks.hpp"
#include "job.hpp"

namespace control_room::engine {

// What a landing must wait for, outside the Git lock.
struct AwaitTurn {};
struct AwaitChecks {};
using Pause = std::variant<AwaitTurn, AwaitChecks, HookOrder>;

// Nothing once the approval has landed, returned, conflicted or been withdrawn. Until it `has_turn`, it only
// gets its commit ready.
std::optional<Pause> land(Job& job, bool has_turn);
// Runs the checks or the hooks. Call `land` again afterwards.
void work_through(Project& project, Settlement& settlement, TaskId task, std::int64_t event,
                  const Pause& pause);

// Returns that approval, if it still can be, and adds the outcome to the settlement.
void give_back(Project& project, Settlement& settlement, TaskId task, std::int64_t event, const Error& cause);
void recover_advance(Job& job, const Advancing& step);

}  // namespace control_room::engine
