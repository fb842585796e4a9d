#include "control_room/records/run_records.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* run_kind = "run";
constexpr const char* permission_kind = "permission";

}  // namespace

void list_fields(JsonFields& fields, RunRecord& run) {
  fields.required("turns", run.turns);
  fields.required("failures", run.failures);
  fields.required("requestsHeard", run.requests_heard);
  fields.required("turnFinished", run.turn_finished);
  fields.required("problem", run.problem);
  fields.required("report", run.report);
  fields.required("subject", run.subject);
}

void list_fields(JsonFields& fields, PermissionRequest& request) {
  fields.required("kind", request.kind);
  fields.required("text", request.text);
  fields.required("folder", request.folder);
  fields.required("reason", request.reason);
  fields.required("id", request.id);
  fields.required("expires", request.expires);
  fields.required("allowed", request.allowed);
}

RunRecord load_run(Project& project, TaskId task) { return load_record<RunRecord>(project, task, run_kind); }

void save_run(Project& project, TaskId task, const RunRecord& run) {
  project.store().save_record(task, run_kind, run);
}

std::optional<PermissionRequest> find_permission_request(Project& project, TaskId task) {
  return find_record<PermissionRequest>(project, task, permission_kind);
}

void save_permission_request(Project& project, TaskId task, const std::optional<PermissionRequest>& request) {
  project.store().save_record(task, permission_kind, request);
}

}  // namespace control_room
