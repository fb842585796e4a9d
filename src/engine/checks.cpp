#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "control_room/engine/runs.hpp"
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

// The tree that the files make, uncommitted ones and all.
ObjectId working_tree(git::Repository& repository, const git::Checkout& checkout, const git::Scan& scan) {
  return git::apply_changes(repository, git::tree_of(repository, git::head_commit(repository, checkout)),
                            scan.changes);
}

// Notices when a check rewrites the files under test, since a later pass would then be for another tree.
class Witness {
 public:
  Witness(Project& project, const fs::path& folder)
      : repository_(project.primary()), checkout_(git::find_checkout_at(folder).value()), before_(look()) {}

  bool saw_a_rewrite() {
    const auto changes = git::diff_trees(repository_, before_, look());
    return std::any_of(changes.begin(), changes.end(),
                       [](const git::Change& change) { return change.before.exists(); });
  }

 private:
  ObjectId look() { return working_tree(repository_, checkout_, git::scan(repository_, checkout_)); }

  git::Repository repository_;
  git::Checkout checkout_;
  ObjectId before_;
};

// False if nothing had changed.
bool take_out_changes(Job& job, const git::Checkout& workspace, const ObjectId& before) {
  auto& repository = job.repository;
  const auto scan = git::scan(repository, workspace);
  job.record.foreign_repositories.insert(scan.nested_repositories.begin(), scan.nested_repositories.end());
  const auto now = working_tree(repository, workspace, scan);
  if (now == before) return false;

  // An edit made by hand while the checks ran looks the same as their output, so nothing is simply deleted.
  const auto head = git::head_commit(repository, workspace);
  const auto kept =
      job.keep("during-checks",
               git::write_private_commit(repository, now, head, job.task.id.text() + " after its checks"));
  auto unstaged = git::diff_trees(repository, before, now);
  job.warn(
      fmt::format("what changed in its workspace while the checks ran ({}) is taken out, and kept as {}.",
                  sys::abbreviate_list(git::paths_of(unstaged)), kept));
  const auto head_tree = git::tree_of(repository, head);
  for (auto& change : unstaged) change.after = git::file_at(repository, head_tree, change.path);
  const auto staged = git::apply_changes(repository, head_tree, scan.staged);
  git::perform_move(repository, {.checkout = workspace,
                                 .files_from = now,
                                 .files_to = before,
                                 .index_to = git::apply_changes(repository, staged, unstaged),
                                 .index_from = staged,
                                 .obstacles = git::Obstacles::Skip});
  return true;
}

void save_run(Project& project, const Trial& trial, const Check& check, const CommandRun& run, Json& result) {
  const auto log = check_log_file(project, trial.task, check.name);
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

bool has_landing_lock_holder(Project& project) {
  return !sys::FileLock::holder(landing_lock_file(project)).empty();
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
    job.record.before_trial = working_tree(repository, workspace, snapshot.scan);
    job.record.head_before_trial = snapshot.head;
    job.save();
    return {job.task.id, tree, workspace.folder, true};
  }
  const auto folder = trial_folder(job.project);
  make_worktrees_folder(job.project);
  git::add_throwaway_worktree(
      repository, folder,
      git::write_private_commit(repository, tree, parent, job.task.id.text() + " under test"));
  Copies copies;
  copy_included_files(job.project, repository, folder, copies);
  return {job.task.id, tree, folder};
}

Json run_trial(Project& project, const Trial& trial, const sys::FileLock& landing_lock,
               const Progress& progress) {
  auto results = Json::array();
  landing_lock.announce("checking " + trial.task.text());
  if (const auto failure = trial.in_workspace ? ""
                                              : run_setup(project, trial.task, trial.folder,
                                                          landing_lock.child_guard(), progress);
      !failure.empty()) {
    results.push_back(
        {{"name", "setup"}, {"passed", false}, {"cached", false}, {"failure", "could not run. " + failure}});
    note_check_results(project, trial.task, trial.tree, results);
    return results;
  }
  const auto checks = list_checks(project.store().load_settings());
  std::optional<Witness> witness;
  for (const auto& check : checks) {
    results.push_back(describe_pass(check));
    if (has_passed(project, trial.tree, check)) continue;
    const bool last = &check == &checks.back();
    if (!last && !witness) witness.emplace(project, trial.folder);
    const auto run = run_user_command(project, check, trial.folder, landing_lock.child_guard(), progress,
                                      [&] { return project.store().require_task(trial.task).is_at_work(); });
    save_run(project, trial, check, run, results.back());
    if (!run.passed || last || witness->saw_a_rewrite()) break;
  }
  note_check_results(project, trial.task, trial.tree, results);
  return results;
}

void note_check_results(Project& project, TaskId task, const ObjectId& tree, Json results) {
  // What a check printed is in its log.
  for (auto& result : results) {
    if (const auto failure = text_at(result, "failure"); !failure.empty())
      result["failure"] = failure.substr(0, failure.find(":\n"));
  }
  project.store().save_document(task, "checks", {{"tree", tree.hex}, {"results", std::move(results)}});
}

void clear_trial(Job& job) {
  if (sys::is_present(trial_folder(job.project)))
    git::remove_worktree(job.repository, trial_folder(job.project));
  if (!job.record.before_trial) return;
  const auto workspace = require_workspace(job.project, job.task);
  if (const auto tip = job.branch_tip();
      git::find_head_branch(workspace) == job.branch() && tip != job.record.head_before_trial) {
    job.warn("what was committed while the checks ran is taken back, and kept as " +
             job.keep("during-checks", tip) + ".");
    git::update_ref(job.repository, {job.branch().ref(), tip, job.record.head_before_trial},
                    "control-room: undo a check's commit");
  }
  // Restoring a .gitignore that a check edited uncovers more.
  for (int round = 0; round < 3 && take_out_changes(job, workspace, job.record.before_trial.value());
       ++round) {
  }
  job.record.before_trial.reset();
  job.save();
}

void close_abandoned_trial(Job& job) {
  const auto before = std::exchange(job.record.before_trial, std::nullopt);
  if (!before) return;
  const auto workspace = require_workspace(job.project, job.task);
  const auto changes = git::diff_trees(
      job.repository, *before, working_tree(job.repository, workspace, git::scan(job.repository, workspace)));
  job.save();
  if (changes.empty()) return;
  throw Error("CHECK_INTERRUPTED",
              "A `check` of this task was interrupted, and these files may be its output: " +
                  sys::abbreviate_list(git::paths_of(changes)) + ".",
              "Delete any that are not your work, then run the command again.");
}

bool is_being_checked(Project& project, TaskId task) {
  return landing_lock_holder(project).ends_with("checking " + task.text());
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
               "Fix it, then try again. It ran on the latest base; if the workspace is behind, `control-room "
               "sync` first." +
                   (log.empty() ? "" : " The log is " + log + "."));
}

}  // namespace control_room::engine
