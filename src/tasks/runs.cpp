#include "control_room/tasks/runs.hpp"

#include <algorithm>

#include "control_room/domain/rules.hpp"
#include "control_room/records/run_records.hpp"
#include "control_room/store/store.hpp"
#include "control_room/tasks/thread_titles.hpp"

namespace control_room {

namespace {

void sort_by_queue(std::vector<Task>& tasks) {
  std::sort(tasks.begin(), tasks.end(),
            [](const Task& left, const Task& right) { return left.queue_position < right.queue_position; });
}

}  // namespace

std::vector<Task> list_begun_agent_tasks(Project& project) {
  auto tasks = project.load_engaged_tasks();
  // A task that waits for an answer is skipped. One that waited for permission starts again, since that
  // request ended with its run.
  std::erase_if(tasks, [&](const Task& task) {
    return task.agent.empty() || task.state != TaskState::Running ||
           (task.awaiting_user && !find_permission_request(project, task.id));
  });
  sort_by_queue(tasks);
  return tasks;
}

std::optional<Task> find_next_agent_task(Project& project, std::int64_t queue_position) {
  return project.store().find_next_ready(queue_position, Worker::Agent);
}

std::vector<Task> list_startable_ahead(Project& project, const std::set<TaskId>& presented) {
  std::vector<Task> tasks;
  std::set<TaskId> seen;
  for (const auto id : presented) {
    for (auto& task : project.load_open_dependents(id)) {
      if (task.state != TaskState::Queued || task.agent.empty() || !seen.insert(task.id).second) continue;
      const auto unmet = project.tasks().load_unmet_dependencies(task);
      if (std::all_of(unmet.begin(), unmet.end(),
                      [&](const Task& other) { return presented.contains(other.id); }))
        tasks.push_back(std::move(task));
    }
  }
  sort_by_queue(tasks);
  return tasks;
}

void request_worktree(Project& project, TaskId task, bool ahead) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  auto current = store.require_task(task);
  if (current.state != TaskState::Queued || current.git_work != GitWork::None) return;
  current.stands_on.clear();
  for (const auto& other : store.load_unmet_dependencies(current)) {
    if (!ahead || (other.state != TaskState::Review && other.state != TaskState::Approved)) return;
    add_stands_on(current, other.id);
  }
  current.mode = mode_for(current, WorkspaceMode::Isolated);
  current.git_work = GitWork::Start;
  current.git_work_event = 0;
  store.save(current);
  transaction.commit();
}

void bind_agent_thread(Project& project, TaskId task, const std::string& thread) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task);
  if (current.agent.empty() || current.thread_id == thread) return;
  retire_title(project, current);
  current.thread_id = thread;
  project.store().save(current);
  project.store().mark_title_handed(current);
  transaction.commit();
}

}  // namespace control_room
