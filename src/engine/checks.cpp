#include "checks.hpp"

#include <algorithm>
#include <cmath>

#include "check_checkout.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/engine/setup_advice.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/sys/identifiers.hpp"
#include "user_command.hpp"

namespace control_room::engine {

namespace {

constexpr const char* results_kind = "checks";

class Passes {
 public:
  Passes(Project& project, ObjectId tree)
      : project_(project), settings_(project.store().load_settings()), tree_(std::move(tree)) {}

  [[nodiscard]] std::vector<Check> checks() const { return list_checks(settings_); }
  [[nodiscard]] std::string key_of(const Check& check) const {
    const auto setup = settings_.contains("setup") ? settings_.at("setup") : "";
    return "pass-" + sys::sha256_hex(tree_.hex + '\0' + check.command + '\0' + setup);
  }
  [[nodiscard]] bool has(const Check& check) const {
    return !project_.store().load_document(store::whole_project, key_of(check)).is_null();
  }
  void add(const Check& check) const {
    project_.store().save_document(store::whole_project, key_of(check), true);
  }

 private:
  Project& project_;
  Settings settings_;
  ObjectId tree_;
};

CheckResult remembered(const Check& check) { return {check.name, check.command, true, true}; }

CheckResult run_one(Project& project, const CheckOrder& order, const Check& check,
                    const CheckCheckout& place) {
  const auto run = run_user_command(project, check, place.checkout().folder, place.child_guard(),
                                    order.progress, order.is_wanted);
  const auto log = check_log_file(project, order.task, check.name);
  sys::create_private_folders(log.parent_path());
  sys::write_file(log, run.log);
  return {.name = check.name,
          .command = check.command,
          .passed = run.passed,
          .seconds = std::round(run.seconds * 100) / 100,
          .log_path = log.string(),
          .failure = run.passed ? "" : run.describe_failure()};
}

std::vector<CheckResult> run_in(Project& project, const CheckOrder& order, CheckCheckout& place) {
  const Passes passes(project, git::tree_of(place.repository(), order.commit));
  const auto checks = passes.checks();
  const auto has_passed = [&](const Check& check) { return passes.has(check); };
  // Another process may have checked the same tree while this one waited.
  if (std::all_of(checks.begin(), checks.end(), has_passed)) return list_remembered_passes(project);
  if (const auto failure = place.prepare(order); !failure.empty())
    return {{.name = "setup", .failure = "could not run. " + failure}};

  std::vector<CheckResult> results;
  for (auto check = checks.begin(); check != checks.end(); ++check) {
    // A later check may need what this one builds, so a pass from another checkout is not enough.
    if (passes.has(*check) &&
        (place.has_run(passes.key_of(*check)) || std::all_of(check, checks.end(), has_passed))) {
      results.push_back(remembered(*check));
      continue;
    }
    place.undo_rewrites();
    results.push_back(run_one(project, order, *check, place));
    if (!results.back().passed) break;
    passes.add(*check);
    place.note_run(passes.key_of(*check));
  }
  return results;
}

bool has_failed(const std::vector<CheckResult>& results) {
  return !results.empty() && !results.back().passed;
}

}  // namespace

void to_json(Json& described, const CheckResult& result) {
  described = {{"name", result.name}};
  if (!result.command.empty()) described["command"] = result.command;
  described.update({{"passed", result.passed}, {"cached", result.cached}});
  if (!result.log_path.empty()) described.update({{"seconds", result.seconds}, {"logPath", result.log_path}});
  if (result.retried) described["retried"] = true;
  if (!result.passed) described["failure"] = result.failure;
}

void from_json(const Json& described, CheckResult& result) {
  result = {text_at(described, "name"),         text_at(described, "command"),
            described.at("passed").get<bool>(), described.at("cached").get<bool>(),
            described.contains("retried"),      described.value("seconds", 0.0),
            text_at(described, "logPath"),      text_at(described, "failure")};
}

bool has_passed_all(Project& project, const ObjectId& tree) {
  const Passes passes(project, tree);
  const auto checks = passes.checks();
  return std::all_of(checks.begin(), checks.end(), [&](const Check& check) { return passes.has(check); });
}

std::vector<CheckResult> list_remembered_passes(Project& project) {
  std::vector<CheckResult> results;
  for (const auto& check : list_checks(project.store().load_settings())) results.push_back(remembered(check));
  return results;
}

std::vector<CheckResult> run_checks(Project& project, const CheckOrder& order) {
  std::vector<CheckResult> first;
  {
    CheckCheckout place(project, order, Company::Allowed);
    first = run_in(project, order, place);
    if (!has_failed(first) || !place.has_had_company() || !order.is_wanted()) return first;
  }
  // Two runs may have wanted the same port or database, or slowed each other down.
  if (order.progress)
    order.progress("That failed while other checks were running, so it runs once more, alone.\n");
  CheckCheckout place(project, order, Company::None);
  auto second = run_in(project, order, place);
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
  return Error("CHECK_FAILED", "The check '" + failed.name + "' " + failed.failure, hint);
}

void save_check_results(Project& project, TaskId task, std::int64_t revision, const ObjectId& tree,
                        std::vector<CheckResult> results) {
  // What a check printed is in its log.
  for (auto& result : results) result.failure = result.failure.substr(0, result.failure.find(":\n"));
  project.store().save_document(task, results_kind,
                                {{"revision", revision}, {"tree", tree.hex}, {"results", results}}, revision);
}

void forget_check_results(Project& project, const Task& task) {
  project.store().save_document(task.id, results_kind, {}, task.latest_revision);
}

std::int64_t shown_revision(const Task& task) {
  return task.state == TaskState::Review ? task.reviewed_revision : task.latest_revision;
}

Json describe_check_results(Project& project, const Task& task) {
  const auto revision = shown_revision(task);
  return revision == 0 ? Json() : project.store().load_document(task.id, results_kind, revision);
}

}  // namespace control_room::engine
