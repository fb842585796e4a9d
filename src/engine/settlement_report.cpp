// Sorts a settlement's outcomes into the protocol's lists.
#include <algorithm>

#include "control_room/engine/outcomes.hpp"
#include "control_room/engine/settlement.hpp"

namespace control_room::engine {
namespace {

const char* explain_idle(Project& project, const Settlement& settlement) {
  auto& store = project.store();
  if (store.find_checkout_occupant()) return "ACTIVE_TASK_PRESENT";
  if (!store.has_queued_tasks()) return "QUEUE_EMPTY";
  if (!store.find_next_ready(0))
    return store.find_next_ready(0, store::Worker::Agent) ? "WAITING_FOR_RUNNER" : "DEPENDENCIES_PENDING";
  return settlement.waiting_for.empty() ? "WORKSPACE_UNAVAILABLE" : "BUSY";
}

class Report {
 public:
  Report(Project& project, const Settlement& settlement) : project_(project), warnings_(settlement.warnings) {
    for (const auto& entry : settlement.outcomes) add(entry, project.store().require_task(entry.task));
    if (activation_.is_null())
      activation_ = {{"activated", false}, {"reason", explain_idle(project, settlement)}};
  }

  Json finish(bool settled) && {
    auto pending = Json::array();
    for (const auto& task : project_.store().load_engaged_tasks()) {
      if (task.pending_brief != 0) pending.push_back(task.id.text());
    }
    return {{"settled", settled},
            {"completions", std::move(completions_)},
            {"activation", std::move(activation_)},
            {"isolatedActivations", std::move(isolated_activations_)},
            {"isolatedCancellations", std::move(releases_)},
            {"pendingBriefs", std::move(pending)},
            {"warnings", std::move(warnings_)}};
  }

 private:
  void add(const store::LogEntry& entry, const Task& task) {
    if (entry.kind == outcome::started) add_activation(entry, task);
    if (entry.kind == outcome::released) add_release(entry, task);
    if (entry.kind == outcome::landed || entry.kind == outcome::conflicted ||
        entry.kind == outcome::returned) {
      Json completion{{"task", describe_task(project_, task)},
                      {"committed", false},
                      {"merged", false},
                      {"branchDeleted", false},
                      {"files", Json::array()},
                      {"leftUncommitted", Json::array()}};
      completion.update(entry.result);
      completions_.push_back(std::move(completion));
    }
    if (entry.kind == outcome::not_started || entry.kind == outcome::failed) {
      const auto& error = entry.result.at("error");
      warnings_.push_back(text_at(error, "message") + " " + text_at(error, "hint"));
    }
  }

  void add_activation(const store::LogEntry& entry, const Task& task) {
    if (!task.has_workspace) return;

    Json activation{{"activated", true},
                    {"activationId", entry.sequence},

                    {"task", describe_task(project_, task)},
                    {"executionBrief", describe_brief(project_, task)}};
    activation.update(entry.result);
    if (task.mode == WorkspaceMode::Shared) {
      activation_ = std::move(activation);
    } else {
      isolated_activations_.push_back(std::move(activation));
    }
  }

  void add_release(const store::LogEntry& entry, const Task& task) {
    auto details = entry.result;
    const bool worth_telling = details.value("isolated", true) || details.contains("savedPreexisting") ||
                               details.contains("savedUserFiles");
    details.erase("isolated");
    for (auto& completion : completions_) {
      if (completion.at("task").at("taskId") != task.id.text() || !completion.contains("commit")) continue;
      details.erase("removed");
      return completion.update(details);
    }
    Json release{{"taskId", task.id.text()}};
    release.update(details);
    if (worth_telling) releases_.push_back(std::move(release));
  }

  Project& project_;

  std::vector<std::string> warnings_;
  Json completions_ = Json::array();
  Json activation_;
  Json isolated_activations_ = Json::array();
  Json releases_ = Json::array();
};

}  // namespace

Json describe_settlement(Project& project, const Settlement& settlement) {
  return Report(project, settlement).finish(settlement.settled);
}

}  // namespace control_room::engine
