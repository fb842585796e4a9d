#include "control_room/landing/landing.hpp"

#include "conclusion.hpp"
#include "control_room/checks/checks.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/project/base.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/workspace/catch_up.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"
#include "format2.hpp"

namespace control_room {

namespace {

constexpr int most_rounds = 20;

Error withdrawn() { return {ErrorCode::WrongState, "The approval was withdrawn.", ""}; }

Approval load_waiting_approval(const Job& job) {
  const auto event = job.task.approval_event();
  auto approval = find_approval(job.project, job.task.id);
  return approval && approval->event == event ? std::move(*approval) : Approval{event};
}

class Landing {
 public:
  Landing(Job& job, bool is_next)
      : job_(job),
        repository_(job.repository),
        base_(job.project.base()),
        is_next_(is_next),
        approval_(load_waiting_approval(job)),
        request_(job.project.load_event(approval_.event)) {}

  std::optional<Pause> run() {
    try {
      attempt();
    } catch (const std::exception& failure) {
      // Once the base has the commit, nothing may undo it.
      if (job_.task.state == TaskState::Approved &&
          is_landing(job_.project, job_.project.require_task(job_.task.id)))
        throw;
      return_approval_in(job_.project, job_.report, job_.task.id, approval_.event, Error::from(failure));
    }
    return pause_;
  }

 private:
  ObjectId tree_of(const ObjectId& commit) { return git::tree_of(repository_, commit); }
  const Revision& revision() { return approval_.revision.value(); }

  void save() {
    repository_.flush();
    if (!update_approval(job_.project, job_.task.id, approval_)) throw withdrawn();
  }

  void attempt() {
    remove_format2_checkout(job_);
    if (const auto landed = find_landed_earlier(job_.project, repository_, job_.task, job_.record);
        !landed.empty())
      return record_landing(job_, approval_, job_.record.base_commit, landed);
    if (job_.record.format2_approval) convert_format2_approval(job_, approval_);
    const auto workspace = find_workspace(job_.project, job_.task);
    committer_.emplace(repository_, workspace.value_or(job_.project.primary()),
                       limits_for(job_.project, job_.task.id, approval_.event));
    if (!approval_.revision && !approval_.refusal) {
      approval_ = read_approval(job_.project, repository_, job_.task, request_);
      save();
    }
    if (approval_.refusal) throw Error(*approval_.refusal);
    if (workspace && approval_.candidate.empty() && !approval_.hooked) git::require_index_free(*workspace);

    for (int round = 0; round < most_rounds; ++round) {
      if (advance()) return;
    }
    throw Error(ErrorCode::BaseKeepsMoving, "Other commits keep arriving on " + base_.name + ".",
                "Approve again when they have stopped.");
  }

  bool pause_for(Pause pause) {
    pause_ = std::move(pause);
    return true;
  }

  // Makes one attempt on the base's tip. True if the landing has ended or paused, and false to try again.
  bool advance() {
    const auto base_tip = require_base_tip(job_.project, repository_, job_.record.base_commit);
    auto work = revision();
    if (approval_.hooked) work.tree = tree_of(approval_.hooked->commit);
    // A person's own commits land as they are, for as long as they follow on from the base.
    const bool keeps_commits =
        !approval_.folds_commits && work.head != work.parent && work.parent == base_tip;
    const auto parent = keeps_commits ? work.head : base_tip;
    const auto merged = carry_onto(repository_, work, base_tip);
    const bool needs_commit = merged.conflicts.empty() && merged.tree != tree_of(parent);

    if (approval_.hooked && approval_.hooked->needs_clean_rerun)
      return pause_for(HookPlan{approval_.hooked->parent, require_subject(), git::Signing::Off});
    if (needs_commit && !approval_.hooked && committer_.value().has_hooks()) {
      const auto own_parent = keeps_commits ? work.head : work.parent;
      return run_hooks({own_parent, require_subject(),
                        own_parent == parent ? git::Signing::AsConfigured : git::Signing::Off});
    }
    if (!is_next_) return pause_for(AwaitEarlierApproval{});
    if (!merged.conflicts.empty()) {
      record_conflict(job_, approval_, merged.conflicts);
      return true;
    }
    if (!needs_commit && !keeps_commits) {
      finish_with_nothing_to_add();
      return true;
    }

    const auto commit = needs_commit ? make_commit(merged.tree, parent, base_tip) : parent;
    throw_if(refuse_landing(job_, base_tip, commit));
    require_checkout_can_follow(commit);
    if (!request_.skips_checks && !has_passed_all(job_.project, merged.tree)) {
      job_.keep("approved", commit);
      approval_.candidate = commit;
      approval_.candidate_base = base_tip;
      save();
      return pause_for(AwaitChecks{});
    }
    return move_base(base_tip, commit);
  }

  std::string require_subject() {
    auto subject = request_.subject;
    if (subject.empty()) subject = job_.task.proposed_subject;
    if (!subject.empty()) return subject;
    throw Error(ErrorCode::SubjectRequired,
                "There are changes to commit, and no subject was given or proposed at review.",
                sys::format("Run `control-room approve {} -m 'What the change does'`.", job_.task.id.text()));
  }

  bool run_hooks(const HookPlan& plan) {
    approval_.hooked = commit_in_workspace(job_, approval_, committer_.value(), plan);
    if (!approval_.hooked) return pause_for(plan);
    save();
    return false;
  }

  ObjectId make_commit(const ObjectId& tree, const ObjectId& parent, const ObjectId& base_tip) {
    if (approval_.candidate_base == base_tip && git::has_object(repository_, approval_.candidate))
      return approval_.candidate;
    const auto& hooked = approval_.hooked;
    if (!hooked) return committer_.value().write(tree, parent, require_subject());
    return hooked->parent == parent && hooked->is_signed
               ? hooked->commit
               : committer_.value().rewrite(hooked->commit, tree, parent);
  }

  // Refuses now if moving the shared checkout to this commit later would overwrite a file of the user's.
  void require_checkout_can_follow(const ObjectId& commit) {
    const auto& primary = job_.project.primary();
    if (job_.task.mode == WorkspaceMode::Shared && tree_of(commit) != revision().tree &&
        git::find_head_branch(primary) == job_.branch())
      git::require_way_clear(repository_, plan_catch_up(repository_, primary, approval_, commit).move);
  }

  void finish_with_nothing_to_add() {
    // The user may have put the task's commits on the base by hand.
    const auto& work = revision();
    const bool was_merged =
        work.head == work.parent && work.head != job_.record.base_commit && is_empty(repository_, work);
    record_landing(job_, approval_, job_.record.base_commit, was_merged ? work.head : ObjectId{});
  }

  // False if the base has moved meanwhile.
  bool move_base(const ObjectId& base_tip, const ObjectId& commit) {
    sys::throw_if_interrupted();
    const auto checkout = find_base_checkout();
    const Advancing step{base_tip, commit};
    job_.record.step = step;
    job_.save([&](TaskEdits&, const Task& task) {
      if (task.approval_event() != approval_.event) throw withdrawn();
    });
    try {
      if (!update_base(checkout, {base_.ref(), base_tip, commit})) {
        recover_advance(job_, step);
        return job_.task.state != TaskState::Approved;
      }
    } catch (...) {
      if (!is_on_base(job_.project, repository_, commit)) {
        job_.record.step = {};
        job_.save();
        throw;
      }
    }
    record_landing(job_, approval_, base_tip, commit);
    return true;
  }

  std::optional<git::Checkout> find_base_checkout() {
    const auto checkouts = git::list_checkouts_of(repository_.primary(), base_);
    if (checkouts.empty()) return std::nullopt;
    const auto where = checkouts.front().folder.string();
    if (checkouts.size() > 1) {
      throw Error(ErrorCode::BaseBusy,
                  sys::format("{} is checked out in both {} and {}.", base_.name, where,
                              checkouts[1].folder.string()),
                  "Switch one of them to another branch, then approve again.");
    }
    if (const auto operation = git::find_operation_in_progress(checkouts.front())) {
      throw Error(ErrorCode::BaseBusy,
                  sys::format("A `git {}` on {} is in progress in {}.", *operation, base_.name, where),
                  "Finish or abort it, then approve again.");
    }
    return checkouts.front();
  }

  bool update_base(const std::optional<git::Checkout>& checkout, const git::RefUpdate& update) {
    const auto reason = "control-room: land " + job_.task.id.text();
    if (!checkout) return git::try_update_ref(repository_, update, reason);
    auto plan = checkout->folder == job_.project.workspace_of(job_.task)
                    ? plan_catch_up(repository_, *checkout, approval_, update.target)
                    : CatchUp{{.checkout = *checkout,
                               .files_from = tree_of(update.expected),
                               .files_to = tree_of(update.target),
                               .index_to = tree_of(update.target)}};
    plan.move.ref = update;
    plan.move.reason = reason;
    if (!git::try_move(repository_, plan.move)) return false;
    warn_of_surprises(job_, plan);
    return true;
  }

  Job& job_;
  git::Repository& repository_;
  Branch base_;
  bool is_next_;
  Approval approval_;
  Event request_;
  std::optional<git::Committer> committer_;
  std::optional<Pause> pause_;
};

}  // namespace

std::optional<Pause> land(Job& job, bool is_next) { return Landing(job, is_next).run(); }

void run_slow_step(Project& project, JobReport& report, TaskId task, std::int64_t event, const Pause& pause) {
  auto approval = find_approval(project, task).value_or(Approval{});
  const auto* plan = std::get_if<HookPlan>(&pause);
  // It may have been replaced since the lock was let go.
  if (approval.event != event) return;
  try {
    if (plan != nullptr) {
      approval.hooked = commit_in_check_checkout(project, task, approval, *plan, report.progress);
      update_approval(project, task, approval);
      return;
    }
    const auto stands = [&] { return is_current(project, task, approval.event); };
    approval.checks = run_checks(project, {task, approval.candidate, report.progress, stands});
    if (!update_approval(project, task, approval)) return;
    git::Repository repository(project.primary(), git::ForAdding{});
    save_check_run(
        project, task,
        {approval.revision.value().number, git::tree_of(repository, approval.candidate), approval.checks});
    if (const auto failure = find_check_failure(project, approval.checks)) throw Error(*failure);
  } catch (const std::exception& failure) {
    return_approval_in(project, report, task, approval.event, Error::from(failure));
  }
}

void return_approval_in(Project& project, JobReport& report, TaskId task, std::int64_t event,
                        const Error& cause) {
  if (auto returned = return_approval(project, task, event, cause))
    report.outcomes.push_back(std::move(*returned));
}

void recover_advance(Job& job, const Advancing& step) {
  if (job.task.state == TaskState::Approved && is_on_base(job.project, job.repository, step.commit))
    return record_landing(job, load_waiting_approval(job), step.base_before, step.commit);
  job.record.step = {};
  job.save();
}

}  // namespace control_room
