#include "control_room/reports/task_view.hpp"

#include <algorithm>

#include "actions.hpp"

namespace control_room {
namespace {

TaskView view_with(WaitFinder& finder, Project& project, Task task) {
  TaskView view{std::move(task)};
  view.workspace = project.workspace_of(view).string();
  view.waits = finder.find_waits(view);
  view.actions = list_actions(project, view);
  view.checks = find_check_run(project, view);
  return view;
}

}  // namespace

const Wait* TaskView::find_wait(WaitReason reason) const {
  const auto found =
      std::find_if(waits.begin(), waits.end(), [&](const Wait& wait) { return wait.reason == reason; });
  return found == waits.end() ? nullptr : &*found;
}

std::string TaskView::waiting_on() const {
  return is_active(state) && !waits.empty() && waits.back().reason >= WaitReason::Dependencies
             ? waits.back().text
             : "";
}

TaskView view_task(Project& project, Task task) {
  WaitFinder finder(project);
  return view_with(finder, project, std::move(task));
}

std::vector<TaskView> view_tasks(Project& project, std::vector<Task> tasks) {
  WaitFinder finder(project, tasks);
  std::vector<TaskView> views;
  views.reserve(tasks.size());
  for (auto& task : tasks) views.push_back(view_with(finder, project, std::move(task)));
  return views;
}

}  // namespace control_room
