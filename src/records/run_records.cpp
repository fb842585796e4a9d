#include "control_room/records/run_records.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* run_kind = "run";
constexpr const char* permission_kind = "permission";
constexpr const char* availability_prefix = "availability-";

}  // namespace

void list_fields(JsonFields& fields, RunRecord& run) {
  fields.required("turns", run.turns);
  fields.required("failures", run.failures);
  fields.required("requestsHeard", run.requests_heard);
  fields.required("turnFinished", run.turn_finished);
  fields.required("problem", run.problem);
  fields.required("report", run.report);
  fields.required("subject", run.subject);
  fields.added("hasLongSubject", run.has_long_subject);
  fields.added("wasSuspected", run.was_suspected);
}

void list_fields(JsonFields& fields, EmptyFailure& failure) {
  fields.required("task", failure.task);
  fields.required("reason", failure.reason);
}

void list_fields(JsonFields& fields, Availability& availability) {
  fields.required("failedTries", availability.failed_tries);
  fields.required("reason", availability.reason);
  fields.required("nextTry", availability.next_try);
  fields.required("isSuspected", availability.is_suspected);
  fields.required("hasResetTime", availability.has_reset_time);
  fields.required("emptyFailures", availability.empty_failures);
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

Availability load_availability(Project& project, const std::string& agent) {
  return load_record<Availability>(project, whole_project, availability_prefix + agent);
}

void save_availability(Project& project, const std::string& agent, const Availability& availability) {
  project.store().save_record(whole_project, availability_prefix + agent, availability);
}

}  // namespace control_room
