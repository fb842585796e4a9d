#include "control_room/records/landing_record.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* landing_kind = "landing";

}  // namespace

void list_fields(JsonFields& fields, Approver& approver) {
  fields.required("user", approver.user);
  fields.required("channel", approver.channel);
  fields.nullable("threadId", approver.thread);
  fields.nullable("userRequestId", approver.user_request);
}

void list_fields(JsonFields& fields, LandingRecord& landing) {
  fields.required("approvedBy", landing.approved_by);
  fields.required("approvedAt", landing.approved_at);
  fields.added("approvedTree", landing.approved_tree);
  fields.added("checks", landing.checks);
  fields.added("checksSkipped", landing.checks_skipped);
  fields.nullable("commit", landing.commit);
  fields.nullable("baseBefore", landing.base_before);
  fields.nullable("baseAfter", landing.base_after);
  fields.optional("isUndo", landing.is_undo);
}

std::vector<LandingRecord> load_landings(Project& project, TaskId task) {
  return load_series<LandingRecord>(project, task, landing_kind);
}

void add_landing(Project& project, TaskId task, const LandingRecord& landing) {
  project.store().append_to_series(task, landing_kind, landing);
}

}  // namespace control_room
