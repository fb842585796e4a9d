#include "run_record.hpp"

namespace control_room::runner {

RunRecord load_run(engine::Project& project, TaskId task) {
  const auto stored = project.store().load_document(task, "run");
  if (stored.is_null()) return {};
  return {stored.at("turns"),        stored.at("failures"),      stored.at("requestsHeard"),
          stored.at("turnFinished"), text_at(stored, "problem"), text_at(stored, "report"),
          text_at(stored, "subject")};
}

void save_run(engine::Project& project, TaskId task, const RunRecord& run) {
  project.store().save_document(task, "run",
                                {{"turns", run.turns},
                                 {"failures", run.failures},
                                 {"requestsHeard", run.requests_heard},
                                 {"turnFinished", run.turn_finished},
                                 {"problem", run.problem},
                                 {"report", run.report},
                                 {"subject", run.subject}});
}

}  // namespace control_room::runner
