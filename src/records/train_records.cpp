#include "control_room/records/train_records.hpp"

#include "control_room/sys/text.hpp"
#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* train_failure_kind = "train-failure";
constexpr const char* repair_kind = "repair";
constexpr const char* base_failure_kind = "base-failure";

}  // namespace

void list_fields(JsonFields& fields, TrainFailure& failure) {
  fields.required("key", failure.key);
  fields.required("approval", failure.approval);
  fields.required("isCertain", failure.is_certain);
  fields.required("results", failure.results);
}

void list_fields(JsonFields& fields, Repair& repair) {
  fields.required("revision", repair.revision);
  fields.required("approval", repair.approval);
  fields.required("conflicts", repair.conflicts);
  fields.required("failure", repair.failure);
  fields.required("failedAfterOthers", repair.failed_after_others);
  fields.required("hasBegun", repair.has_begun);
}

std::optional<TrainFailure> find_train_failure(Project& project, TaskId task) {
  return find_record<TrainFailure>(project, task, train_failure_kind);
}

void save_train_failure(Project& project, TaskId task, const TrainFailure& failure) {
  project.store().save_record(task, train_failure_kind, failure);
}

std::string load_base_failure(Project& project) {
  return load_record<std::string>(project, whole_project, base_failure_kind);
}

void save_base_failure(Project& project, const std::string& key) {
  project.store().save_record(whole_project, base_failure_kind, key);
}

std::string Repair::describe() const {
  return conflicts.empty() ? "a failing check" : "conflicts in " + sys::abbreviate_list(conflicts);
}

std::optional<Repair> find_repair(Project& project, TaskId task) {
  return find_record<Repair>(project, task, repair_kind);
}

void save_repair(Project& project, TaskId task, const std::optional<Repair>& repair) {
  project.store().save_record(task, repair_kind, repair);
}

}  // namespace control_room
