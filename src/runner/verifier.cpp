#include "verifier.hpp"

#include "control_room/review/own_change.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/stack.hpp"
#include "control_room/workspace/workspace.hpp"
#include "turn_supervisor.hpp"

namespace control_room::runner {

std::optional<Error> Verifier::catch_up() {
  git::Repository repository(project_.primary());
  const auto task = project_.require_task(task_);
  const auto stack =
      build_stack(project_, repository, task, git::find_ref(repository, project_.base().ref()));
  if (stack.obstacle || stack.commit == task.base_commit) return std::nullopt;
  auto failure = run_command_("sync");
  // A task below may have changed in between. The train sees to that later.
  if (failure &&
      (failure->code() == ErrorCode::CannotCarry || failure->code() == ErrorCode::DependencyCanceled))
    return std::nullopt;
  return failure;
}

std::optional<Error> Verifier::inspect() {
  Objections objections;
  try {
    objections = find_objections(project_, project_.require_task(task_));
  } catch (const Error& failure) {
    return failure;
  }
  if (!objections.open_conflicts.empty()) {
    return Error(ErrorCode::UnresolvedConflicts,
                 "These files conflict with work that lands first: " +
                     sys::abbreviate_list(objections.open_conflicts) + ".",
                 "Edit each, keeping the work of both sides and removing the markers; `control-room resolve "
                 "PATH` keeps one that has none as it stands.");
  }
  if (objections.forbidden_files.empty()) return std::nullopt;
  return Error(ErrorCode::CheckFailed,
               "The card forbids changing " + sys::abbreviate_list(objections.forbidden_files) +
                   ". Put them back as they were.",
               "");
}

std::optional<Error> Verifier::verify() {
  if (auto failure = catch_up()) return failure;
  if (auto problem = inspect()) return problem;
  // The agent may have written the hook. Only a project with checks has agreed to run its code before a
  // review.
  if (list_checks(project_.load_settings()).empty()) return std::nullopt;
  apply_pre_commit();
  return run_command_("check");
}

// What a formatter would rewrite at the landing is rewritten now, so that it is what is checked, reviewed and
// built on.
void Verifier::apply_pre_commit() {
  const auto task = project_.require_task(task_);
  git::Repository repository(project_.primary(), git::ForAdding{child_guard_});
  const git::CommitLimits limits{time_setting(project_.load_settings(), "timeout"),
                                 [&] { return is_for_agent(project_.require_task(task_)); }};
  git::Committer committer(repository, require_workspace(project_, task), limits);
  try {
    if (committer.has_hooks())
      committer.run_pre_commit(read_own_change(project_, repository, task).revision.tree);
  } catch (const Error& failure) {
    log_.append(std::string(failure.what()) + "\n");  // it may lack its tools here; the approval decides
  }
}

}  // namespace control_room::runner
