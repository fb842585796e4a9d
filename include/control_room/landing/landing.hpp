// An approval either lands, or fails and puts the task back in its earlier state.
//
// A landing works on the approved revision, and changes nothing in the workspace; so a return has nothing to
// undo. Each pass starts from what is stored, so a moved base, a pause and a crash are all the same loop.
#pragma once

#include <variant>

#include "control_room/landing/commit_hooks.hpp"

namespace control_room {

// What a landing must wait for, outside the Git lock.
struct AwaitEarlierApproval {};
struct AwaitChecks {};
using Pause = std::variant<AwaitEarlierApproval, AwaitChecks, HookPlan>;

// Nothing once the approval has landed, returned, conflicted or been withdrawn. Unless it `is_next`, it only
// gets its commit ready.
std::optional<Pause> land(Job& job, bool is_next);
// Runs the checks or the hooks. Call `land` again afterwards. `meanwhile` is called often while checks run.
void run_slow_step(Project& project, JobReport& report, TaskId task, std::int64_t event, const Pause& pause,
                   const std::function<void()>& meanwhile);

// Returns that approval, if it still can be, and adds the outcome to the report.
void return_approval_in(Project& project, JobReport& report, TaskId task, std::int64_t event,
                        const Error& cause);

}  // namespace control_room
