#include "control_room/reports/inbox.hpp"

#include "control_room/project/leases.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/records/review_record.hpp"
#include "control_room/store/store.hpp"

namespace control_room {
namespace {

std::string find_problem(Project& project, TaskId task) {
  const auto last = project.store().events().load_page({.task = task, .limit = 1});
  const auto latest = last.empty() ? std::nullopt : read_outcome(last.front());
  const auto* returned = latest ? latest->as<outcome::Returned>() : nullptr;
  return returned == nullptr ? "" : returned->error.what();
}

}  // namespace

std::string_view wording_of(NeedKind kind) {
  constexpr std::array wordings{"is ready for review", "asks", "asks for permission", "is blocked"};
  return wordings.at(static_cast<std::size_t>(kind));
}

std::optional<Need> find_need(Project& project, const Task& task) {
  if (task.state == TaskState::Blocked)
    return Need{NeedKind::Unblock, view_task(project, task), task.blocked_reason};
  if (task.state == TaskState::Review)
    return Need{NeedKind::Review, view_task(project, task), load_review_summary(project, task.id),
                find_problem(project, task.id)};
  if (task.state != TaskState::Running) return std::nullopt;

  if (const auto request = find_permission_request(project, task.id)) {
    if (request->allowed || !is_leased(project, task.id)) return std::nullopt;
    return Need{.kind = NeedKind::Permission,
                .task = view_task(project, task),
                .text = request->text,
                .request = request};
  }
  if (!task.awaiting_user) return std::nullopt;
  return Need{NeedKind::Answer, view_task(project, task), find_question(project, task.id).value_or("")};
}

std::vector<Need> load_inbox(Project& project) {
  const auto moment = project.begin_reading();
  std::vector<Need> inbox;
  for (const auto& task : project.store().load_tasks_needing_user()) {
    if (auto need = find_need(project, task)) inbox.push_back(std::move(*need));
  }
  return inbox;
}

}  // namespace control_room
