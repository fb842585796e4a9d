// One task's Git work, done under the Git lock.
//
// Events do not wait for that lock, so the task may change at any moment. Every write therefore reloads it,
// and a job decides inside that transaction whether what it did is still wanted.
#pragma once

#include <functional>
#include <string>

#include "control_room/records/outcomes.hpp"
#include "control_room/records/workspace_record.hpp"

namespace control_room {

using TaskChange = std::function<void(TaskEdits&, Task&)>;

using TaskCondition = std::function<bool(TaskEdits&, const Task&)>;

// What jobs have done, for whoever started them.
struct JobReport {
  std::vector<Outcome> outcomes;
  std::vector<std::string> warnings;
  Progress progress;
};

class Job {
 public:
  Job(Project& owner, git::Repository& opened, JobReport& shared_report, TaskId id);

  // Stores `record` and applies `change`, in one transaction.
  void save(const TaskChange& change = {});
  // The same, and also ends the Git work that this job took up and logs `result`.
  void conclude(outcome::Result result, const TaskChange& change = {});
  // False, with nothing stored, unless `condition` holds inside that transaction.
  bool conclude_if(const TaskCondition& condition, std::optional<outcome::Result> result,
                   const TaskChange& change);
  void warn(const std::string& text);

  [[nodiscard]] Branch branch() const { return worker_branch(task.id); }
  ObjectId branch_tip();
  // Work done on the base grew from its tip, not from where the idle worker branch stands, so this moves that
  // branch there. False, with nothing changed, if the branch has commits of its own.
  bool follow_base(const ObjectId& base_tip);
  // Keeps `commit` reachable under refs/control-room, and returns the ref's name.
  std::string keep(std::string_view what, const ObjectId& commit);
  std::vector<git::Ref> list_kept(std::string_view what);
  bool has_kept(std::string_view what, const ObjectId& commit);
  // Deletes the refs that `keep` made for any of `kinds`.
  void discard_kept(const std::vector<std::string_view>& kinds);

  Project& project;
  git::Repository& repository;
  JobReport& report;
  Task task;  // as of the last save
  WorkspaceRecord record;
  std::optional<sys::FileLock> setup_lease;  // if it has stopped so that set-up can run
  std::optional<std::string> setup_result;   // once that has run: what went wrong, or nothing

 private:
  GitWork git_work_;
  std::int64_t git_work_event_;
};

}  // namespace control_room
