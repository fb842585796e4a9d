#include "control_room/engine/check_task.hpp"

#include "checks.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/saved_work.hpp"
#include "control_room/sys/text.hpp"
#include "own_change.hpp"

namespace control_room::engine {

CheckReport check_task(Project& project, TaskId id, const Progress& progress) {
  if (list_checks(project.store().load_settings()).empty()) {
    throw Error("NO_CHECKS", "This project has no checks.",
                "Add one, as in `control-room config set check.test 'make test'`.");
  }
  if (sys::find_variable(git::locked_variable) == project.root().string())
    throw Error("NOT_PERMITTED", "A check, a hook or set-up cannot run the project's checks.",
                "Run the command itself.");
  const auto task = project.store().require_task(id);
  if (task.state != TaskState::Running && task.state != TaskState::Review) {
    throw Error("WRONG_STATE",
                id.text() + " is " + std::string(name_of(task.state)) + ", so it has nothing to check.",
                next_step(task));
  }

  require_steady_workspace(project, task);
  git::Repository repository(project.primary(), git::ForAdding{});
  const auto revision = record_own_change(project, repository, task).revision;
  const auto base_tip = require_base_tip(project, repository, task.base_commit);
  const auto merged = carry_onto(repository, revision, base_tip);
  if (!merged.conflicts.empty()) {
    throw Error("INTEGRATION_CONFLICT",
                id.text() + " conflicts with the base in " + sys::abbreviate_list(merged.conflicts) + ".",
                "Run `control-room sync " + id.text() + "` and settle the conflicts first.");
  }

  CheckReport report{revision.number, merged.tree, list_remembered_passes(project)};
  if (!has_passed_all(project, merged.tree)) {
    auto commit = revision.commit;
    if (revision.parent != base_tip || revision.head != base_tip) {
      commit = git::write_private_commit(repository, merged.tree, {base_tip},
                                         "A revision of " + id.text() + ", on the base");
      git::add_fixed_ref(repository, saved_ref(id, "checked", commit), commit);
    }
    report.checks = run_checks(
        project, {id, commit, progress, [&] { return project.store().require_task(id).is_at_work(); }});
    report.failure = find_check_failure(project, report.checks);
  }
  save_check_results(project, id, revision.number, merged.tree, report.checks);
  return report;
}

}  // namespace control_room::engine
