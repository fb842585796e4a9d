#include "control_room/reports/inbox.hpp"

#include <algorithm>

#include "control_room/domain/reported_paths.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/records/review_record.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/train/base_checks.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/stack.hpp"

namespace control_room {
namespace {

std::string find_problem(Project& project, TaskId task) {
  const auto last = project.store().events().load_page({.task = task, .limit = 1});
  const auto latest = last.empty() ? std::nullopt : read_outcome(last.front());
  const auto* returned = latest ? latest->as<outcome::Returned>() : nullptr;
  return returned == nullptr ? "" : returned->error.what();
}

Need describe_review(Project& project, const Task& task) {
  Need need{
      .kind = NeedKind::Review, .task = view_task(project, task), .problem = find_problem(project, task.id)};
  const auto review = find_review(project, task.id);
  if (review) need.text = review->summary;
  if (review && review->workspace_problem.empty())
    need.size = {review->changed_file_count, review->added_lines, review->removed_lines};
  return need;
}

std::vector<Need> load_reviews(Project& project) {
  git::Repository repository(project.primary());
  const auto train = build_train(project, repository, TrainPart::Whole);
  const bool has_checks = !list_checks(project.load_settings()).empty();
  std::vector<Need> reviews;
  for (const auto& entry : train.entries) {
    if (entry.task.state != TaskState::Review) continue;
    auto& outlook = reviews.emplace_back(describe_review(project, entry.task))
                        .outlook.emplace(Outlook{entry.status, has_checks});
    if (entry.status == TrainStatus::Failed) {
      outlook.failed_check = entry.failure.value().results.back().name;
      outlook.base_fails = is_base_known_to_fail(project);
    }
    if (entry.status != TrainStatus::Conflicts) continue;
    outlook.conflicts = for_report(entry.conflicts);
    outlook.is_stale = has_stale_stack(project, repository, entry.task);
    if (!is_own_problem(project, repository, train, entry))
      outlook.conflicts_with = list_changers(repository, train, entry.conflicts);
  }
  return reviews;
}

}  // namespace

std::string_view wording_of(NeedKind kind) {
  constexpr std::array wordings{"is ready for review", "asks", "asks for permission", "is blocked"};
  return wordings.at(static_cast<std::size_t>(kind));
}

std::optional<Need> find_need(Project& project, const Task& task) {
  if (task.state == TaskState::Blocked)
    return Need{NeedKind::Unblock, view_task(project, task), task.blocked_reason};
  if (task.state == TaskState::Review) return describe_review(project, task);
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
  const auto tasks = project.store().load_tasks_needing_user();
  const auto is_review = [](const Task& task) { return task.state == TaskState::Review; };
  std::vector<Need> reviews;
  try {
    if (std::any_of(tasks.begin(), tasks.end(), is_review)) reviews = load_reviews(project);
  } catch (const Error& failure) {
    sys::diagnose("train", failure.what());  // a damaged repository must not hide the inbox
  }
  const bool is_in_order =
      static_cast<std::ptrdiff_t>(reviews.size()) == std::count_if(tasks.begin(), tasks.end(), is_review);

  std::vector<Need> inbox;
  auto next_review = reviews.begin();
  for (const auto& task : tasks) {
    auto need =
        is_review(task) && is_in_order ? std::optional(std::move(*next_review++)) : find_need(project, task);
    if (need) inbox.push_back(std::move(*need));
  }
  return inbox;
}

}  // namespace control_room
