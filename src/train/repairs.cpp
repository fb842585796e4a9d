#include "control_room/train/repairs.hpp"

#include <algorithm>

#include "control_room/checks/checks.hpp"
#include "control_room/domain/landing_order.hpp"
#include "control_room/domain/reported_paths.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/review/review.hpp"
#include "control_room/store/store.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/stack.hpp"

namespace control_room {
namespace {

std::vector<TaskId> list_causes(git::Repository& repository, const Train& train, const Revision& revision,
                                const Repair& repair) {
  std::vector<TaskId> all;
  for (const auto& entry : train.entries) {
    if (entry.is_in_train()) all.push_back(entry.task.id);
  }
  if (repair.failed_after_others) return all;
  const auto conflicts_with = [&](const ObjectId& tree) {
    return git::merge_trees(repository, repository.primary(), git::tree_of(repository, revision.parent), tree,
                            revision.tree)
        .conflicts;
  };
  const auto conflicts = conflicts_with(train.tree);
  auto changers = list_changers(repository, train, conflicts);
  // A conflict over a renamed file can have a path that no task changes.
  const bool is_unexplained = changers.empty() && !conflicts.empty() &&
                              conflicts_with(git::tree_of(repository, train.base_tip)).empty();
  return is_unexplained ? all : changers;
}

// A review of the task's files as they are, which to the user is still the one that they were given. Nothing
// if its own change is no longer that of the revision numbered `seen`.
std::optional<PreparedReview> prepare_same_review(Project& project, TaskId task, std::int64_t seen) {
  auto review = prepare_review(project, project.require_task(task), {EventKind::Review, task});
  git::Repository repository(project.primary());
  const auto earlier = find_revision(project, repository, task, seen);
  if (!review.revision || !earlier || !has_same_change(repository, *earlier, *review.revision))
    return std::nullopt;
  const auto before = find_review(project, task).value_or(ReviewRecord{});
  review.record.summary = before.summary;
  review.record.previous_revision = before.previous_revision;
  review.record.changed_since_last_review = before.changed_since_last_review;
  return review;
}

// The approval goes on with the new revision, as if that had been approved.
void renew_approval(Project& project, TaskEdits& edits, Task& task, const Approval& earlier,
                    const Revision& revision) {
  auto approval = earlier;
  approval.revision = revision;
  approval.hooked.reset();
  approval.candidate = approval.candidate_base = {};
  approval.checks.clear();
  ++approval.repairs;
  save_approval(project, task.id, approval);
  edits.set_state(task, TaskState::Approved);
  task.prior_state = TaskState::Review;
  task.add_git_work(GitWork::Land, approval.event);
}

}  // namespace

void send_back(Project& project, TaskEdits& edits, Task& task, const Repair& repair) {
  mark_sent_back(edits, task);
  save_repair(project, task.id, repair);
}

bool send_back(Project& project, const Train& train, const TrainEntry& entry) {
  git::Repository repository(project.primary());
  const auto failure = entry.failure ? find_check_failure(project, entry.failure->results) : std::nullopt;
  const Repair repair{.revision = entry.revision.number,
                      .conflicts = for_report(entry.conflicts),
                      .failure = failure ? failure->what() : "",
                      .failed_after_others = failure && !is_own_problem(project, repository, train, entry)};

  auto transaction = project.store().begin(Access::Write);
  TaskEdits edits(project.tasks());
  auto& task = edits.edit(entry.task.id);
  if (task.state != TaskState::Review || task.reviewed_revision != repair.revision ||
      task.git_work != GitWork::None)
    return false;
  send_back(project, edits, task, repair);
  log_outcome(project, {task.id, 0,
                        outcome::SentBack{repair.conflicts,
                                          failure ? entry.failure.value().results.back().name : ""}});
  project.store().save(std::move(edits).finish());
  transaction.commit();
  return true;
}

bool is_own_problem(Project& project, git::Repository& repository, const Train& train,
                    const TrainEntry& entry) {
  const auto stack = build_stack(project, repository, entry.task, train.base_tip);
  if (stack.obstacle) return false;
  const auto alone = carry_onto(repository, entry.revision, stack.commit);
  return !alone.conflicts.empty() || (entry.status == TrainStatus::Failed && alone.tree == entry.tree);
}

void stand_on_causes(Project& project, TaskId task, const Repair& repair, bool ahead) {
  git::Repository repository(project.primary());
  // What the user has approved must not come to wait for what they have not.
  const auto train = build_train(project, repository,
                                 ahead && repair.approval == 0 ? TrainPart::Whole : TrainPart::Approved);
  const auto revision = find_revision(project, repository, task, repair.revision);
  auto causes = revision ? list_causes(repository, train, *revision, repair) : std::vector<TaskId>();

  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task);
  if (current.state != TaskState::Running) return;
  // From the top down, since standing on a task is standing on all that is below it.
  std::set<TaskId> covered;
  for (const auto& below : load_tasks_below(project.tasks(), current)) covered.insert(below.id);
  std::reverse(causes.begin(), causes.end());
  for (const auto id : causes) {
    const auto cause = project.require_task(id);
    if (covered.contains(id) || !cause.is_at_work()) continue;
    const auto below = load_tasks_below(project.tasks(), cause);
    if (std::any_of(below.begin(), below.end(), [&](const Task& each) { return each.id == task; })) continue;
    for (const auto& each : below) covered.insert(each.id);
    add_stands_on(current, id);
  }
  project.store().save(current);
  transaction.commit();
}

void end_repair(Project& project, const Task& task) {
  auto repair = find_repair(project, task.id);
  if (!repair) return;
  repair->revision = repair->approval = 0;
  const bool goes_on =
      !repair->has_begun && (task.state == TaskState::Running || task.state == TaskState::Blocked);
  save_repair(project, task.id, goes_on ? repair : std::nullopt);
}

void note_repair_begun(Project& project, TaskId task) {
  auto transaction = project.store().begin(Access::Write);
  auto repair = find_repair(project, task);
  if (repair) repair->has_begun = true;
  save_repair(project, task, repair && repair->revision != 0 ? repair : std::nullopt);
  transaction.commit();
}

bool conclude_repair(Project& project, TaskId task) {
  const auto repair = find_repair(project, task);
  const auto review = repair ? prepare_same_review(project, task, repair->revision) : std::nullopt;
  if (!repair || !review) return false;

  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  auto current = project.require_task(task);
  if (current.state != TaskState::Running || !find_repair(project, task)) return false;
  store_review(project, current, *review);
  const auto approval = find_approval(project, task);
  const auto below = load_tasks_below(store, current);
  const bool keeps_approval = approval && approval->event == repair->approval &&
                              std::none_of(below.begin(), below.end(), [](const Task& each) {
                                return each.state == TaskState::Canceled;
                              });

  TaskEdits edits(store);
  auto& edited = edits.edit(task);
  edited.review_event =
      log_outcome(project, {task, 0, outcome::CarriedOver{edited.reviewed_revision, keeps_approval}})
          .sequence;
  if (keeps_approval) {
    renew_approval(project, edits, edited, *approval, load_revision(project, task, edited.reviewed_revision));
  } else {
    edits.set_state(edited, TaskState::Review);
  }
  store.save(std::move(edits).finish());
  if (repair->approval == 0) store.state_history().mark_unchanged(task);
  save_repair(project, task, std::nullopt);
  transaction.commit();
  return true;
}

void renew_review(Project& project, TaskId task) {
  const auto seen = project.require_task(task).reviewed_revision;
  const auto review = prepare_same_review(project, task, seen);
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task);
  if (!review || current.state != TaskState::Review || current.reviewed_revision != seen) return;
  store_review(project, current, *review);
  log_outcome(project, {task, 0, outcome::CarriedOver{current.reviewed_revision}});
  transaction.commit();
}

}  // namespace control_room
