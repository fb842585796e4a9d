#include "checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "control_room/git/commits.hpp"
#include "control_room/git/move.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "furnishing.hpp"
#include "start.hpp"
#include "user_command.hpp"
#include "workspace.hpp"

namespace control_room::engine {
namespace {

fs::path landing_lock_file(Project& project) { return git::own_folder(project.primary()) / "landing-lock"; }
fs::path trial_folder(Project& project) { return project.root() / ".control-room/checks"; }

std::string pass_key(const ObjectId& tree, const Check& check) {
  return "pass-" + sys::sha256_hex(tree.hex + " " + check.command);
}

bool has_passed(Project& project, const ObjectId& tree, const Check& check) {
  return !project.store().load_document(store::whole_project, pass_key(tree, check)).is_null();
}

Json describe_pass(const Check& check) {
  return {{"name", check.name}, {"command", check.command}, {"passed", true}, {"cached", true}};
}

void save_run(Project& project, const Trial& trial, const Check& check, const CommandRun& run, Json& result) {
  const auto log =
      project.store().file().parent_path() / "logs" / (trial.task.text() + "-" + check.name + ".log");
  sys::create_private_folders(log.parent_path());
  sys::write_file(log, run.log);
  result.update({{"passed", run.passed},
                 {"cached", false},
                 {"seconds", std::round(run.seconds * 100) / 100},
                 {"logPath", log.string()}});
  if (run.passed) {
    project.store().save_document(store::whole_project, pass_key(trial.tree, check), true);
  } else {
    result["failure"] = run.describe_failure();
  }
}

}  // namespace

std::optional<sys::FileLock> try_landing_lock(Project& project) {
  fs::create_directories(landing_lock_file(project).parent_path());
  return sys::FileLock::acquire(landing_lock_file(project), {});
}

std::string landing_lock_holder(Project& project) {
  const auto announced = sys::FileLock::holder(landing_lock_file(project));
  return announced.empty() ? "another process" : announced;
}

bool has_passed_all(Project& project, const ObjectId& tree) {
  const auto checks = list_checks(project.store().load_settings());
  return std::all_of(checks.begin(), checks.end(),
                     [&](const Check& check) { return has_passed(project, tree, check); });
}

Trial prepare_trial(Job& job, const git::Checkout& workspace, const ObjectId& tree, const ObjectId& parent) {
  auto& repository = job.repository;
  const auto snapshot = take_snapshot(repository, workspace, job.record, UserChanges::LeaveOut);
  const auto stale_submodule = [](const auto& each) { return each.second.author == Author::Base; };
  const auto& foreign = job.record.foreign_changes;
  if (snapshot.tree == tree && snapshot.left_out.empty() && snapshot.own_repositories.empty() &&
      std::none_of(foreign.begin(), foreign.end(), stale_submodule)) {
    const auto head = git::tree_of(repository, snapshot.head);
    job.record.before_trial = git::apply_changes(repository, head, snapshot.scan.changes);
    job.save();
    return {job.task.id, tree, workspace.folder, true};
  }
  const auto folder = trial_folder(job.project);
  make_worktrees_folder(job.project);
  git::add_throwaway_worktree(
      repository, folder,
      git::write_private_commit(repository, tree, parent, job.task.id.text() + " under test"));
  copy_included_files(job.project, repository, folder);
  return {job.task.id, tree, folder};
}

Json run_trial(Project& project, const Trial& trial, const sys::FileLock& landing_lock,
               const Progress& progress) {
  auto results = Json::array();
  landing_lock.announce("checking " + trial.task.text());
  if (const auto failure =
          trial.in_workspace ? "" : run_setup(project, trial.folder, landing_lock.child_guard(), progress);
      !failure.empty()) {
    results.push_back(
        {{"name", "setup"}, {"passed", false}, {"cached", false}, {"failure", "could not run. " + failure}});
    return results;
  }
  for (const auto& check : list_checks(project.store().load_settings())) {
    results.push_back(describe_pass(check));
    if (has_passed(project, trial.tree, check)) continue;
    const auto run = run_user_command(project, check, trial.folder, landing_lock.child_guard(), progress);
    save_run(project, trial, check, run, results.back());
    if (!run.passed) break;
  }
  return results;
}

void clear_trial(Job& job) {
  auto& repository = job.repository;
  if (sys::is_present(trial_folder(job.project))) git::remove_worktree(repository, trial_folder(job.project));
  if (!job.record.before_trial) return;

  const auto workspace = require_workspace(job.project, job.task);
  const auto head = git::head_commit(repository, workspace);
  const auto head_tree = git::tree_of(repository, head);
  const auto scan = git::scan(repository, workspace);
  const auto now = git::apply_changes(repository, head_tree, scan.changes);
  const auto before = *job.record.before_trial;
  if (now != before) {
    // An edit made by hand while the checks ran looks the same as their output, so nothing is simply deleted.
    const auto kept =
        job.keep("during-checks",
                 git::write_private_commit(repository, now, head, job.task.id.text() + " after its checks"));
    const auto staged = git::apply_changes(repository, head_tree, scan.staged);
    git::perform_move(repository, {.checkout = workspace,
                                   .files_from = now,
                                   .files_to = before,
                                   .index_to = staged,
                                   .index_from = staged,
                                   .obstacles = git::Obstacles::Skip});
    job.warn(
        fmt::format("what changed in its workspace while the checks ran ({}) is taken out, and kept as {}.",
                    sys::abbreviate_list(git::paths_of(git::diff_trees(repository, before, now))), kept));
  }
  job.record.foreign_repositories.insert(scan.nested_repositories.begin(), scan.nested_repositories.end());
  job.record.before_trial.reset();
  job.save();
}

Json describe_passes(Project& project) {
  auto results = Json::array();
  for (const auto& check : list_checks(project.store().load_settings()))
    results.push_back(describe_pass(check));
  return results;
}

std::optional<Error> find_check_failure(const Json& results) {
  if (results.empty() || results.back().at("passed") == true) return std::nullopt;
  const auto log = text_at(results.back(), "logPath");
  return Error("CHECK_FAILED",
               "The check '" + text_at(results.back(), "name") + "' " + text_at(results.back(), "failure"),
               "It ran on the task's change together with the latest base; `control-room sync` brings that "
               "into the workspace. Fix it, then try again." +
                   (log.empty() ? "" : " The log is " + log + "."));
}

}  // namespace control_room::engine
