#include "control_room/engine/check_task.hpp"

#include "checks.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"
#include "git_session.hpp"
#include "sync.hpp"
#include "workspace.hpp"

namespace control_room::engine {
namespace {

// Nothing if that tree has passed already.
std::optional<Trial> prepare(Job& job, CheckReport& report) {
  const auto id = job.task.id.text();
  if (job.task.interrupted || (job.task.state != TaskState::Running && job.task.state != TaskState::Review)) {
    throw Error("WRONG_STATE",
                id + " is " + std::string(name_of(job.task.state)) + ", so it has nothing to check.",
                next_step(job.task));
  }
  close_abandoned_trial(job);
  const auto workspace = require_steady_workspace(job.project, job.task);
  const auto base_tip = require_base_tip(job.project, job.repository, job.record.base_commit);
  const auto snapshot =
      take_snapshot(job.repository, workspace, job.record,
                    job.task.includes_preexisting ? UserChanges::Include : UserChanges::LeaveOut);
  const auto fork = find_fork_point(job.project, job.repository, job.task.id, job.record.base_commit,
                                    snapshot.head, base_tip);
  const auto merged = merge_onto(job, workspace, {fork, snapshot.head, snapshot.tree}, base_tip);
  if (!merged.conflicts.empty()) {
    throw Error("INTEGRATION_CONFLICT",
                id + " conflicts with the base in " + sys::abbreviate_list(merged.conflicts) + ".",
                "Run `control-room sync " + id + "` and settle the conflicts first.");
  }
  report.tree = merged.tree;
  return has_passed_all(job.project, merged.tree)
             ? std::nullopt
             : std::optional(prepare_trial(job, workspace, merged.tree, base_tip));
}

}  // namespace

CheckReport check_task(Project& project, TaskId id, const Progress& progress) {
  if (list_checks(project.store().load_settings()).empty()) {
    throw Error("NO_CHECKS", "This project has no checks.",
                "Add one, as in `control-room config set check.test 'make test'`.");
  }
  std::optional<sys::FileLock> landing_lock;
  if (!sys::wait_until([&] { return (landing_lock = try_landing_lock(project)).has_value(); },
                       git_lock_patience)) {
    throw Error("BUSY", "The checks are in use by " + landing_lock_holder(project) + ".",
                "Run the command again when that has finished.");
  }
  Settlement notes;
  const auto under_git_lock = [&](const std::function<void(Job&)>& step) {
    const auto session = GitSession::open(project);
    Job job(project, session->repository(), notes, id);
    step(job);
  };

  CheckReport report{.checks = describe_passes(project)};
  while (!report.failure) {
    std::optional<Trial> trial;
    under_git_lock([&](Job& job) { trial = prepare(job, report); });
    if (!trial) {
      note_check_results(project, id, report.tree, report.checks);
      break;
    }
    report.checks = run_trial(project, *trial, *landing_lock, progress);
    under_git_lock(clear_trial);
    landing_lock->announce("done with its checks");
    report.failure = find_check_failure(report.checks);
    if (has_passed_all(project, trial->tree)) break;
  }
  report.warnings = std::move(notes.warnings);
  return report;
}

}  // namespace control_room::engine
