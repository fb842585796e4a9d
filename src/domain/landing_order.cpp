#include "control_room/domain/landing_order.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "control_room/sys/format.hpp"

namespace control_room {

std::vector<Task> in_landing_order(std::vector<Task> tasks) {
  const auto key = [](const Task& task) {
    const auto approval = task.approval_event();
    return std::tuple(approval == 0, approval == 0 ? task.review_event : approval, task.queue_position);
  };
  // Those that nothing holds up, by their keys; and for each other, how many it still waits for.
  std::set<std::pair<decltype(key(tasks.front())), std::size_t>> ready;
  std::vector<std::size_t> waits(tasks.size());
  std::map<TaskId, std::vector<std::size_t>> above;
  for (const auto& task : tasks) above[task.id];
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    for (const auto below : tasks[at].stands_on) {
      if (!above.contains(below)) continue;
      above.at(below).push_back(at);
      ++waits[at];
    }
    if (waits[at] == 0) ready.emplace(key(tasks[at]), at);
  }

  std::vector<Task> ordered;
  while (!ready.empty()) {
    ordered.push_back(std::move(tasks[ready.extract(ready.begin()).value().second]));
    for (const auto at : above.at(ordered.back().id)) {
      if (--waits[at] == 0) ready.emplace(key(tasks[at]), at);
    }
  }
  // Tasks that wait for each other never land, but must still be listed.
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    if (waits[at] > 0) ordered.push_back(std::move(tasks[at]));
  }
  return ordered;
}

std::vector<Task> load_tasks_below(TaskSource& source, const Task& task) {
  std::vector<Task> below;
  std::set<TaskId> seen{task.id};
  for (auto open = task.stands_on; !open.empty();) {
    const auto id = open.back();
    open.pop_back();
    if (!seen.insert(id).second) continue;
    below.push_back(source.require_task(id));
    open.insert(open.end(), below.back().stands_on.begin(), below.back().stands_on.end());
  }
  return in_landing_order(std::move(below));
}

std::vector<TaskId> list_free_to_land(const std::vector<Task>& tasks) {
  std::vector<Task> approved;
  std::copy_if(tasks.begin(), tasks.end(), std::back_inserter(approved),
               [](const Task& task) { return task.approval_event() != 0; });
  std::vector<TaskId> ordered;
  std::set<TaskId> listed;
  for (const auto& task : in_landing_order(std::move(approved))) {
    if (!std::all_of(task.stands_on.begin(), task.stands_on.end(),
                     [&](TaskId id) { return listed.contains(id); }))
      continue;
    ordered.push_back(task.id);
    if (!task.is_being_undone()) listed.insert(task.id);
  }
  return ordered;
}

Error stands_on_canceled(TaskId task, TaskId canceled) {
  return {ErrorCode::DependencyCanceled,
          sys::format("{} stands on {}, which is canceled.", task.text(), canceled.text()),
          sys::format("`control-room depend {0} --remove {1}` carries it over without {1}'s change; or run "
                      "`control-room reopen {1}`.",
                      task.text(), canceled.text())};
}

}  // namespace control_room
