#include "control_room/records/check_records.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* check_run_kind = "checks";
constexpr const char* check_checkout_kind = "check-checkout";

}  // namespace

void list_fields(JsonFields& fields, CheckResult& result) {
  fields.required("name", result.name);
  fields.optional("command", result.command);
  fields.required("passed", result.passed);
  fields.required("cached", result.cached);
  if (fields.is_reading() || !result.log_path.empty()) fields.added("seconds", result.seconds);
  fields.optional("logPath", result.log_path);
  fields.optional("retried", result.retried);
  auto failure = result.failure.text();
  fields.optional("failure", failure);
  if (fields.is_reading()) result.failure.ending = failure;
}

void list_fields(JsonFields& fields, CheckRun& run) {
  fields.required("revision", run.revision);
  fields.required("tree", run.tree);
  fields.required("results", run.results);
}

void list_fields(JsonFields& fields, CheckCheckoutRecord& record) {
  fields.required("task", record.task.number);
  fields.required("tree", record.tree);
  fields.required("setup", record.setup);
  fields.required("isSetUp", record.is_set_up);
  fields.required("products", as_paths(record.products));
  fields.required("copies", as_paths(record.copies));
  fields.required("runs", record.runs);
}

std::optional<CheckRun> find_check_run(Project& project, const Task& task) {
  if (task.shown_revision() == 0) return std::nullopt;
  return find_record<CheckRun>(project, task.id, check_run_kind, task.shown_revision());
}

void save_check_run(Project& project, TaskId task, CheckRun run) {
  for (auto& result : run.results) result.failure.output.clear();  // it is in the check's log
  project.store().save_record(task, check_run_kind, run, run.revision);
}

void forget_check_run(Project& project, const Task& task) {
  project.store().save_record(task.id, check_run_kind, {}, task.latest_revision);
}

bool has_pass(Project& project, const std::string& key) {
  return load_record<bool>(project, whole_project, key);
}

void save_pass(Project& project, const std::string& key) {
  project.store().save_record(whole_project, key, true);
}

CheckCheckoutRecord load_check_checkout(Project& project, std::int64_t number) {
  return load_record<CheckCheckoutRecord>(project, whole_project, check_checkout_kind, number);
}

void save_check_checkout(Project& project, std::int64_t number, const CheckCheckoutRecord& record) {
  project.store().save_record(whole_project, check_checkout_kind, record, number);
}

}  // namespace control_room
