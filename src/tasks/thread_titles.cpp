#include "control_room/tasks/thread_titles.hpp"

#include "control_room/records/delivery_records.hpp"
#include "control_room/store/store.hpp"

namespace control_room {

std::vector<Task> take_retitled_tasks(Project& project, Titles titles) {
  auto& store = project.store();
  auto tasks = store.load_retitled_tasks();
  if (titles == Titles::StayDue || tasks.empty()) return tasks;
  auto transaction = store.begin(Access::Write);
  tasks = store.load_retitled_tasks();  // another caller may have taken or changed some
  for (const auto& task : tasks) store.mark_title_handed(task);
  transaction.commit();
  return tasks;
}

void retire_title(Project& project, const Task& task) {
  if (task.thread_id.empty() || !project.store().has_seen_hooks()) return;
  auto threads = load_former_threads(project);
  threads[task.thread_id] = task.name;
  save_former_threads(project, threads);
}

}  // namespace control_room
