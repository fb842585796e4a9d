#include "control_room/checks/check_task.hpp"

#include "control_room/checks/checks.hpp"
#include "control_room/project/base.hpp"
#include "control_room/project/saved_names.hpp"
#include "control_room/review/own_change.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/stack.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

CheckReport check_task(Project& project, TaskId id, const Progress& progress) {
  if (list_checks(project.load_settings()).empty()) {
    throw Error(ErrorCode::NoChecks, "This project has no checks.",
                "Add one, as in `control-room config set check.test 'make test'`.");
  }
  if (sys::find_variable(git::locked_variable) == project.root().string())
    throw Error(ErrorCode::NotPermitted, "A check, a hook or set-up cannot run the project's checks.",
                "Run the command itself.");
  const auto task = project.require_task(id);
  if (!task.is_editable()) throw wrong_state(task, "so it has nothing to check");

  require_steady_workspace(project, task);
  git::Repository repository(project.primary(), git::ForAdding{});
  const auto revision = record_own_change(project, repository, task).revision;
  const auto stack =
      build_stack(project, repository, task, require_base_tip(project, repository, task.base_commit));
  const auto parent = stack.obstacle ? revision.parent : stack.commit;
  const auto merged = carry_onto(repository, revision, parent);
  if (!merged.conflicts.empty()) {
    throw Error(ErrorCode::IntegrationConflict,
                id.text() + " conflicts with the base in " + sys::abbreviate_list(merged.conflicts) + ".",
                "Run `control-room sync " + id.text() + "` and settle the conflicts first.");
  }

  CheckReport report{{revision.number, merged.tree, list_remembered_passes(project)}};
  if (!has_passed_all(project, merged.tree)) {
    const auto commit = revision.parent == parent && revision.head == parent
                            ? revision.commit
                            : hold_for_checks(repository, id, merged.tree, parent);
    report.run.results =
        run_checks(project, {id, commit, progress, [&] { return project.require_task(id).is_at_work(); }});
    report.failure = find_check_failure(project, report.run.results);
  }
  save_check_run(project, id, report.run);
  return report;
}

ObjectId hold_for_checks(git::Repository& repository, TaskId task, const ObjectId& tree,
                         const ObjectId& parent) {
  auto commit = git::write_private_commit(repository, tree, {parent},
                                          "A revision of " + task.text() + ", as it would land");
  git::add_fixed_ref(repository, saved_ref(task, "checked", commit), commit);
  return commit;
}

}  // namespace control_room
