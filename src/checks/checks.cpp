#include "control_room/checks/checks.hpp"

#include <algorithm>
#include <cmath>

#include "control_room/checks/check_checkout.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/project/log_files.hpp"
#include "control_room/project/setup_advice.hpp"
#include "control_room/sys/identifiers.hpp"

namespace control_room {

namespace {

class Passes {
 public:
  Passes(Project& project, ObjectId tree)
      : project_(project), settings_(project.load_settings()), tree_(std::move(tree)) {}

  [[nodiscard]] std::vector<Check> checks() const { return list_checks(settings_); }
  [[nodiscard]] std::string key_of(const Check& check) const {
    const auto setup = settings_.contains("setup") ? settings_.at("setup") : "";
    return "pass-" + sys::sha256_hex(tree_.hex + '\0' + check.command + '\0' + setup);
  }
  [[nodiscard]] bool has(const Check& check) const { return has_pass(project_, key_of(check)); }
  void add(const Check& check) const { save_pass(project_, key_of(check)); }

 private:
  Project& project_;
  Settings settings_;
  ObjectId tree_;
};

CheckResult remembered(const Check& check) { return {check.name, check.command, true, true}; }

CheckResult run_one(Project& project, const CheckPlan& plan, const Check& check, const CheckCheckout& place) {
  const auto run = run_user_command(project, check, place.checkout().folder, place.child_guard(),
                                    plan.progress, plan.is_wanted);
  const auto log = check_log_file(project, plan.task, check.name);
  sys::create_private_folders(log.parent_path());
  sys::write_file(log, run.log);
  return {.name = check.name,
          .command = check.command,
          .passed = !run.failure,
          .seconds = std::round(run.seconds * 100) / 100,
          .log_path = log.string(),
          .failure = run.failure.value_or(CommandFailure{})};
}

std::vector<CheckResult> run_in(Project& project, const CheckPlan& plan, CheckCheckout& place) {
  const Passes passes(project, git::tree_of(place.repository(), plan.commit));
  const auto checks = passes.checks();
  const auto has_passed = [&](const Check& check) { return passes.has(check); };

  if (const auto failure = place.prepare(plan))
    return {{.name = "setup", .failure = {"could not run. " + failure->ending, failure->output}}};

  std::vector<CheckResult> results;
  for (auto check = checks.begin(); check != checks.end(); ++check) {
    // A later check may need what this one builds, so a pass from another checkout is not enough.
    if (passes.has(*check) &&
        (place.has_run(passes.key_of(*check)) || std::all_of(check, checks.end(), has_passed))) {
      results.push_back(remembered(*check));
      continue;
    }
    place.undo_rewrites();
    results.push_back(run_one(project, plan, *check, place));
    if (!results.back().passed) break;
    passes.add(*check);
    place.note_run(passes.key_of(*check));
  }
  return results;
}

// Only one process at a time checks a tree, so that the others can use its pass.
class TreeLock {
 public:
  TreeLock(Project& project, const CheckPlan& plan) {
    git::Repository repository(project.primary(), git::ForAdding{});
    tree = git::tree_of(repository, plan.commit);
    file_ = project.state_folder() / "leases" / ("tree-" + tree.hex);
    sys::create_private_folders(file_.parent_path());
    wait_for_other_checks(plan, [&] {
      return (lock_ = sys::FileLock::acquire(file_, {}, sys::FileLock::Children::None)).has_value();
    });
  }
  TreeLock(const TreeLock&) = delete;
  TreeLock& operator=(const TreeLock&) = delete;
  ~TreeLock() {
    std::error_code gone;
    fs::remove(file_, gone);
  }

  ObjectId tree;

 private:
  fs::path file_;
  std::optional<sys::FileLock> lock_;
};

bool has_failed(const std::vector<CheckResult>& results) {
  return !results.empty() && !results.back().passed;
}

}  // namespace

bool has_passed_all(Project& project, const ObjectId& tree) {
  const Passes passes(project, tree);
  const auto checks = passes.checks();
  return std::all_of(checks.begin(), checks.end(), [&](const Check& check) { return passes.has(check); });
}

std::string key_of_run(Project& project, const ObjectId& tree) {
  const Passes passes(project, tree);
  std::string keys;
  for (const auto& check : passes.checks())
    keys += passes.key_of(check) + std::to_string(check.timeout.count());
  return sys::sha256_hex(keys);
}

std::vector<CheckResult> list_remembered_passes(Project& project) {
  std::vector<CheckResult> results;
  for (const auto& check : list_checks(project.load_settings())) results.push_back(remembered(check));
  return results;
}

std::vector<CheckResult> run_checks(Project& project, const CheckPlan& plan) {
  const TreeLock lock(project, plan);
  if (has_passed_all(project, lock.tree)) return list_remembered_passes(project);
  std::vector<CheckResult> first;
  {
    CheckCheckout place(project, plan, Sharing::Allowed);
    first = run_in(project, plan, place);
    if (!has_failed(first) || !plan.retries_alone || !place.has_overlapped() || !plan.is_wanted())
      return first;
  }
  // Two runs may have wanted the same port or database, or slowed each other down.
  if (plan.progress)
    plan.progress("That failed while other checks were running, so it runs once more, alone.\n");
  CheckCheckout place(project, plan, Sharing::None);
  auto second = run_in(project, plan, place);
  for (std::size_t at = 0; at < second.size(); ++at) {
    if (second[at].cached && at < first.size() && first[at].passed) second[at] = first[at];
    second[at].retried = second[at].name == first.back().name;
  }
  return second;
}

std::optional<Error> find_check_failure(Project& project, const std::vector<CheckResult>& results) {
  if (!has_failed(results)) return std::nullopt;
  const auto& failed = results.back();
  std::string hint =
      "Fix it, then try again. It ran in a clean checkout of the latest base with this change, which has no "
      "ignored file of the workspace.";
  if (const auto advice = advise_setup(project); !advice.empty()) hint += " " + advice;
  if (!failed.log_path.empty()) hint += " The log is " + failed.log_path + ".";
  return Error(ErrorCode::CheckFailed, "The check '" + failed.name + "' " + failed.failure.text(), hint);
}

}  // namespace control_room
