#include "control_room/landing/advance.hpp"

#include "conclusion.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/project/base.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/workspace/catch_up.hpp"

namespace control_room {
namespace {

std::optional<git::Checkout> find_base_checkout(Project& project) {
  const auto& base = project.base();
  const auto checkouts = git::list_checkouts_of(project.primary(), base);
  if (checkouts.empty()) return std::nullopt;
  const auto where = checkouts.front().folder.string();
  if (checkouts.size() > 1) {
    throw Error(
        ErrorCode::BaseBusy,
        sys::format("{} is checked out in both {} and {}.", base.name, where, checkouts[1].folder.string()),
        "Switch one of them to another branch, then approve again.");
  }
  if (const auto operation = git::find_operation_in_progress(checkouts.front())) {
    throw Error(ErrorCode::BaseBusy,
                sys::format("A `git {}` on {} is in progress in {}.", *operation, base.name, where),
                "Finish or abort it, then approve again.");
  }
  return checkouts.front();
}

bool update_base(Job& job, const Approval& approval, const std::optional<git::Checkout>& checkout,
                 const Advancing& step) {
  auto& repository = job.repository;
  const git::RefUpdate update{job.project.base().ref(), step.base_before, step.commit};
  const auto reason =
      (job.task.is_being_undone() ? "control-room: undo " : "control-room: land ") + job.task.id.text();
  if (!checkout) return git::try_update_ref(repository, update, reason);

  const auto tree = git::tree_of(repository, step.commit);
  auto plan = approval.revision && checkout->folder == job.project.workspace_of(job.task)
                  ? plan_catch_up(repository, *checkout, approval, step.commit)
                  : CatchUp{{.checkout = *checkout,
                             .files_from = git::tree_of(repository, step.base_before),
                             .files_to = tree,
                             .index_to = tree}};
  plan.move.ref = update;
  plan.move.reason = reason;
  if (!git::try_move(repository, plan.move)) return false;
  warn_of_surprises(job, plan);
  return true;
}

void record_advance(Job& job, const Approval& approval, const Advancing& step) {
  if (job.task.is_being_undone()) return record_undo(job, approval, step.base_before, step.commit);
  record_landing(job, approval, step.base_before, step.commit);
}

}  // namespace

bool move_base(Job& job, const Approval& approval, const Advancing& step) {
  sys::throw_if_interrupted();
  const auto checkout = find_base_checkout(job.project);
  job.record.step = step;
  job.save([&](TaskEdits&, const Task& task) {
    if (task.approval_event() != approval.event) throw approval_withdrawn();
  });
  try {
    if (!update_base(job, approval, checkout, step)) {
      recover_advance(job, step);
      return job.task.approval_event() == 0;
    }
  } catch (...) {
    if (!is_on_base(job.project, job.repository, step.commit)) {
      job.record.step = {};
      job.save();
      throw;
    }
  }
  record_advance(job, approval, step);
  return true;
}

void recover_advance(Job& job, const Advancing& step) {
  if (job.task.approval_event() != 0 && is_on_base(job.project, job.repository, step.commit))
    return record_advance(job, load_waiting_approval(job.project, job.task), step);
  job.record.step = {};
  job.save();
}

void repeat_while_base_moves(const Branch& base, const std::function<bool()>& attempt) {
  constexpr int most_rounds = 20;
  for (int round = 0; round < most_rounds; ++round) {
    if (attempt()) return;
  }
  throw Error(ErrorCode::BaseKeepsMoving, "Other commits keep arriving on " + base.name + ".",
              "Approve again when they have stopped.");
}

}  // namespace control_room
