#include "git_steps.hpp"

#include "control_room/landing/advance.hpp"
#include "control_room/landing/commit_hooks.hpp"
#include "control_room/workspace/move_aside.hpp"
#include "control_room/workspace/release.hpp"
#include "control_room/workspace/start.hpp"
#include "control_room/workspace/sync.hpp"

namespace control_room {

void recover_step(Job& job) {
  const auto step = job.record.step.value_or(Copying{});
  if (const auto* starting = std::get_if<Starting>(&step)) return recover_start(job, *starting);
  if (const auto* syncing = std::get_if<Syncing>(&step)) return recover_sync(job, *syncing);
  if (const auto* leaving = std::get_if<Leaving>(&step)) return finish_leaving(job, *leaving);
  if (const auto* committing = std::get_if<Committing>(&step)) return end_committing(job, *committing);
  if (const auto* advancing = std::get_if<Advancing>(&step)) return recover_advance(job, *advancing);
  discard_copy(job);
}

std::string activity_of(const Task& task) {
  const auto id = task.id.text();
  if (task.interrupted) return "recovering " + id;
  switch (task.git_work) {
    // clang-format off
    case GitWork::Land:    return (task.is_being_undone() ? "undoing " : "landing ") + id;
    case GitWork::Restore: return "restoring the worktree of " + id;
    case GitWork::Release: return "releasing " + id;
    case GitWork::Sync:    return "syncing " + id;
    case GitWork::Resolve: return "resolving a conflict in " + id;
    case GitWork::SetUp:   return "setting up " + id;
    case GitWork::Start:
    case GitWork::None:    break;
      // clang-format on
  }
  return "starting " + id;
}

}  // namespace control_room
