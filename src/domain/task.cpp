#include "control_room/domain/task.hpp"

#include <algorithm>

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

bool Task::occupies_checkout() const {
  return mode == WorkspaceMode::Shared && (is_at_work() || git_work == GitWork::Start);
}

bool Task::depends_on(TaskId other) const {
  return std::binary_search(dependencies.begin(), dependencies.end(), other);
}

std::vector<RequestedGitWork> Task::all_git_work() const {
  auto all = later_git_work;
  if (git_work != GitWork::None) all.insert(all.begin(), {git_work, git_work_event});
  return all;
}

std::int64_t Task::approval_event() const {
  for (const auto& each : all_git_work()) {
    if (each.git_work == GitWork::Land) return each.event;
  }
  return 0;
}

void Task::add_git_work(GitWork added, std::int64_t event) {
  later_git_work.push_back({added, event});
  if (git_work == GitWork::None) finish_git_work();
}

void Task::finish_git_work() {
  git_work = GitWork::None;
  if (later_git_work.empty()) return;
  git_work = later_git_work.front().git_work;
  git_work_event = later_git_work.front().event;
  later_git_work.erase(later_git_work.begin());
}

void Task::drop_git_work(GitWork dropped) {
  std::erase_if(later_git_work, [&](const RequestedGitWork& each) { return each.git_work == dropped; });
  if (git_work == dropped) finish_git_work();
}

std::string next_step(const Task& task) {
  if (task.state == TaskState::Approved && !task.stands_on.empty())
    return sys::format("It lands after {}; `control-room rework {}` withdraws the approval.",
                       sys::abbreviate_list(to_texts(task.stands_on)), task.id.text());
  const auto& spec = spec_of(task.state);
  const bool is_for_agent = !task.agent.empty() && !spec.next_step_for_agent.empty();
  return sys::fill_in(is_for_agent ? spec.next_step_for_agent : spec.next_step, task.id.text());
}

Error wrong_state(const Task& task, std::string_view consequence) {
  return {ErrorCode::WrongState,
          sys::format("{} is {}, {}.", task.id.text(), name_of(task.state), consequence), next_step(task)};
}

std::string cannot_start(TaskId task, const std::string& obstacle) {
  return task.text() + " cannot start: " + obstacle + (obstacle.ends_with('.') ? "" : ".");
}

}  // namespace control_room
