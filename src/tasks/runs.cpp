#include "control_room/tasks/runs.hpp"

#include <algorithm>

#include "control_room/domain/rules.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/records/run_records.hpp"
#include "control_room/store/store.hpp"
#include "control_room/tasks/thread_titles.hpp"

namespace control_room {

std::vector<TaskId> list_runnable(Project& project, std::size_t count,
                                  const std::function<bool(TaskId)>& is_taken) {
  auto& store = project.store();
  const auto moment = project.begin_reading();
  std::vector<TaskId> runnable;
  const auto consider = [&](const Task& task) {
    if (runnable.size() < count && !is_taken(task.id) && !is_leased(project, task.id))
      runnable.push_back(task.id);
  };

  auto begun = store.load_engaged_tasks();
  std::sort(begun.begin(), begun.end(),
            [](const Task& left, const Task& right) { return left.queue_position < right.queue_position; });
  for (const auto& task : begun) {
    // A task that waits for an answer is skipped. One that waited for permission starts again, since that
    // request ended with its run.
    if (!task.agent.empty() && task.state == TaskState::Running &&
        (!task.awaiting_user || find_permission_request(project, task.id)))
      consider(task);
  }
  for (auto task = store.find_next_ready(0, Worker::Agent); task && runnable.size() < count;
       task = store.find_next_ready(task->queue_position, Worker::Agent)) {
    consider(*task);
  }
  return runnable;
}

void request_worktree(Project& project, TaskId task) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  auto current = store.require_task(task);
  if (current.state != TaskState::Queued || current.git_work != GitWork::None ||
      !store.load_unmet_dependencies(current).empty())
    return;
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
