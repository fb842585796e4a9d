#include "control_room/workspace/job.hpp"

#include <algorithm>

#include "control_room/project/saved_names.hpp"
#include "control_room/store/store.hpp"

namespace control_room {

Job::Job(Project& owner, git::Repository& opened, JobReport& shared_report, TaskId id)
    : project(owner),
      repository(opened),
      report(shared_report),
      task(owner.require_task(id)),
      record(load_workspace_record(owner, task)),
      git_work_(task.git_work),
      git_work_event_(task.git_work_event) {}

void Job::save(const TaskChange& change) { conclude_if({}, std::nullopt, change); }

void Job::conclude(outcome::Result result, const TaskChange& change) {
  conclude_if({}, std::move(result), change);
}

bool Job::conclude_if(const TaskCondition& condition, std::optional<outcome::Result> result,
                      const TaskChange& change) {
  repository.flush();  // the database must never claim what a power cut could take back
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  TaskEdits edits(store);
  auto& current = edits.edit(task.id);
  if (condition && !condition(edits, current)) return false;
  // A release that is part of other Git work does not finish that work.
  const bool finishes_git_work =
      result && (!std::holds_alternative<outcome::Released>(*result) || git_work_ == GitWork::Release);
  if (finishes_git_work && current.git_work == git_work_ && current.git_work_event == git_work_event_)
    current.finish_git_work();
  if (change) change(edits, current);
  current.interrupted = record.step.has_value();
  if (current.has_workspace) current.base_commit = record.base_commit;

  std::optional<Outcome> logged;
  if (result) {
    logged =
        log_outcome(project, {task.id, git_work_ == GitWork::None ? 0 : git_work_event_, std::move(*result)});
    // The sequence number of the STARTED entry is the brief's ID.
    if (logged->as<outcome::Started>() != nullptr && current.has_chat())
      current.pending_brief = logged->sequence;
  }
  save_workspace_record(project, current, record);
  store.save(std::move(edits).finish());
  task = store.require_task(task.id);
  transaction.commit();
  if (logged) report.outcomes.push_back(std::move(*logged));
  return true;
}

void Job::warn(const std::string& text) { report.warnings.push_back(task.id.text() + ": " + text); }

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

}  // namespace control_room
