#include "control_room/reports/settlement_report.hpp"

#include "control_room/store/store.hpp"

namespace control_room {
namespace {

IdleReason explain_idle(Project& project, bool is_locked_out) {
  auto& store = project.store();
  if (store.find_checkout_occupant()) return IdleReason::CheckoutTaken;
  if (!store.has_queued_tasks()) return IdleReason::QueueEmpty;
  if (!store.find_next_ready(0))
    return store.find_next_ready(0, Worker::Agent) ? IdleReason::WaitingForRunner
                                                   : IdleReason::DependenciesPending;
  return is_locked_out ? IdleReason::Busy : IdleReason::WorkspaceUnavailable;
}

void add_activation(Project& project, SettlementReport& report, const Outcome& start) {
  const auto task = project.require_task(start.task);
  if (!task.has_workspace) return;
  Activation activation{start.sequence, start.as<outcome::Started>()->recovered, view_task(project, task),
                        write_brief(project, task)};
  if (task.mode == WorkspaceMode::Shared) {
    report.activation = std::move(activation);
  } else {
    report.isolated_activations.push_back(std::move(activation));
  }
}

void add_release(SettlementReport& report, TaskId task, const outcome::Released& released) {
  for (auto& completion : report.completions) {
    if (completion.task.id != task || completion.outcome.as<outcome::Landed>() == nullptr) continue;
    completion.release = released;
    return;
  }
  // Leaving the shared checkout is no news, unless something was set aside.
  if (released.was_isolated || !released.saved_preexisting.empty() || !released.saved_user_files.empty())
    report.releases.push_back({task, released});
}

}  // namespace

SettlementReport report_jobs(Project& project, const JobReport& jobs, bool is_locked_out) {
  SettlementReport report{.warnings = jobs.warnings};
  for (const auto& each : jobs.outcomes) {
    if (each.as<outcome::Started>() != nullptr) {
      add_activation(project, report, each);
    } else if (const auto* released = each.as<outcome::Released>()) {
      add_release(report, each.task, *released);
    } else if (each.ends_approval()) {
      report.completions.push_back({view_task(project, project.require_task(each.task)), each});
    } else if (const auto* error = each.error()) {
      report.warnings.push_back(error->what() + (" " + error->hint()));
    }
  }
  if (!report.activation) report.idle_reason = explain_idle(project, is_locked_out);
  for (const auto& task : project.load_engaged_tasks()) {
    if (task.pending_brief != 0) report.pending_briefs.push_back(task.id);
  }
  return report;
}

}  // namespace control_room
