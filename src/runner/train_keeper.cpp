#include "train_keeper.hpp"

#include "control_room/checks/checks.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/train/base_checks.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/stack.hpp"

namespace control_room::runner {
namespace {

bool is_agents_review(const Task& task) {
  return !task.agent.empty() && task.state == TaskState::Review && task.git_work == GitWork::None;
}

}  // namespace

std::string TrainKeeper::describe_inputs() {
  std::string inputs;
  for (const auto& task : project_.load_engaged_tasks()) {
    if (task.state != TaskState::Review && task.state != TaskState::Approved) continue;
    inputs += sys::format("{} {} {} {} {} {} {}\n", task.id.number, task.review_event, task.approval_event(),
                          task.reviewed_revision, task.latest_revision, static_cast<int>(task.git_work),
                          sys::join(to_texts(task.stands_on), ","));
  }
  if (inputs.empty()) return inputs;
  git::Repository repository(project_.primary(), git::ForAdding{});
  return inputs + git::find_ref(repository, project_.base().ref()).hex + key_of_run(project_, {});
}

void TrainKeeper::look() {
  for (auto inputs = describe_inputs(); inputs != inputs_; inputs = describe_inputs()) {
    git::Repository repository(project_.primary(), git::ForAdding{});
    const auto train = build_train(project_, repository, TrainPart::Whole);
    if (send_back_failures(repository, train)) continue;

    members_.clear();
    for (const auto& entry : train.entries) {
      if (entry.is_in_train()) members_.insert(entry.task.id);
    }
    note_stale_tasks(repository, train);
    // A task that is being landed is checked by whoever lands it.
    checker_.follow(
        train, static_cast<std::size_t>(number_setting(project_.load_settings(), "check.jobs")),
        [&](const Task& task) { return task.state == TaskState::Review || !task.stands_on.empty(); });
    inputs_ = std::move(inputs);
    return;
  }
}

bool TrainKeeper::collect(const std::function<void(const std::string&)>& narrate) {
  if (!checker_.collect(narrate)) return false;
  inputs_.reset();
  return true;
}

bool TrainKeeper::is_new(const char* what, const TrainEntry& entry) {
  return seen_
      .insert(sys::format("{} {} {} {}", what, entry.task.id.number, entry.revision.commit.hex,
                          entry.tree_before.hex))
      .second;
}

bool TrainKeeper::send_back_failures(git::Repository& repository, const Train& train) {
  bool has_sent = false;
  for (const auto& entry : train.entries) {
    if (!is_agents_review(entry.task) ||
        (entry.status != TrainStatus::Conflicts && entry.status != TrainStatus::Failed))
      continue;
    if (entry.status == TrainStatus::Failed && is_base_known_to_fail(project_)) continue;
    // Without --ahead no task is put on top of another, so its agent could not see a problem with one.
    if ((ahead_ || is_own_problem(project_, repository, train, entry)) && is_new("problem", entry))
      has_sent = send_back(project_, train, entry) || has_sent;
  }
  if (has_sent) send_what_is_due(project_);
  return has_sent;
}

void TrainKeeper::note_stale_tasks(git::Repository& repository, const Train& train) {
  for (const auto& entry : train.entries) {
    if (entry.is_in_train() && is_agents_review(entry.task) && is_new("stack", entry) &&
        has_stale_stack(project_, repository, entry.task))
      stale_.push_back(entry.task.id);
  }
}

std::optional<TaskId> TrainKeeper::take_stale_task() {
  while (!stale_.empty()) {
    const auto id = stale_.front();
    stale_.pop_front();
    if (is_agents_review(project_.require_task(id))) return id;
  }
  return std::nullopt;
}

}  // namespace control_room::runner
