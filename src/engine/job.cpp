#include "job.hpp"

#include <algorithm>

#include "control_room/engine/saved_work.hpp"

namespace control_room::engine {

Job::Job(Project& owner, git::Repository& opened, Settlement& report, TaskId id)
    : project(owner),
      repository(opened),
      settlement(report),
      task(owner.store().require_task(id)),
      record(load_record(owner, task)),
      duty_(task.duty),
      duty_event_(task.duty_event) {}

void Job::save(const TaskChange& change) { conclude_if({}, nullptr, {}, change); }

void Job::conclude(const char* kind, Json result, const TaskChange& change) {
  conclude_if({}, kind, std::move(result), change);
}

bool Job::conclude_if(const TaskCondition& condition, const char* kind, Json result,
                      const TaskChange& change) {
  repository.flush();  // the database must never claim what a power cut could take back
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  Ledger ledger(store);
  auto& current = ledger.edit(task.id);
  if (condition && !condition(ledger, current)) return false;
  // Moving a task's work aside does not answer a request to start or sync it.
  const bool answers_duty =
      kind != nullptr && (kind != std::string_view(outcome::released) || duty_ == Duty::Release);
  if (answers_duty && current.duty == duty_ && current.duty_event == duty_event_) current.finish_duty();
  if (change) change(ledger, current);
  current.interrupted = !std::holds_alternative<std::monostate>(record.step);
  if (current.has_workspace) current.base_commit = record.base_commit;

  store::LogEntry entry{
      .task = task.id, .cause = duty_ == Duty::None ? 0 : duty_event_, .result = std::move(result)};
  if (kind != nullptr) {
    entry.kind = kind;
    entry.sequence = store.events().append(entry);
    // An activation is known by its place in the log.
    if (entry.kind == outcome::started && current.has_chat()) current.pending_brief = entry.sequence;
  }
  store.save_document(task.id, "workspace",
                      current.has_workspace || current.interrupted ? serialize(record) : Json());
  store.save(std::move(ledger).finish());
  task = store.require_task(task.id);
  transaction.commit();
  if (kind != nullptr) settlement.outcomes.push_back(std::move(entry));
  return true;
}

void Job::warn(const std::string& text) { settlement.warnings.push_back(task.id.text() + ": " + text); }

ObjectId Job::branch_tip() { return git::find_ref(repository, branch().ref()); }

bool Job::follow_base(const ObjectId& base_tip) {
  const auto tip = branch_tip();
  if (tip != record.base_commit && !git::contains(repository, base_tip, tip)) return false;
  git::update_ref(repository, {branch().ref(), tip, base_tip}, "control-room: follow the base");
  record.base_commit = base_tip;
  return true;
}

std::string Job::keep(std::string_view what, const ObjectId& commit) {
  auto name = saved_ref(task.id, what, commit);
  git::add_fixed_ref(repository, name, commit);
  return name;
}

std::vector<git::Ref> Job::list_kept(std::string_view what) {
  return git::list_refs(repository, saved_ref(task.id, what, {}));
}

bool Job::has_kept(std::string_view what, const ObjectId& commit) {
  return !commit.empty() && git::find_ref(repository, saved_ref(task.id, what, commit)) == commit;
}

void Job::discard_kept(const std::vector<std::string_view>& kinds) {
  for (const auto& ref : git::list_refs(repository, std::string(saved_refs_prefix) + task.id.text() + "/")) {
    const auto is_of = [&](std::string_view what) {
      return ref.name.starts_with(saved_ref(task.id, what, {}));
    };
    if (std::any_of(kinds.begin(), kinds.end(), is_of)) git::remove_fixed_ref(repository, ref.name);
  }
}

}  // namespace control_room::engine
