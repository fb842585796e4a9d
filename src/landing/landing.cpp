#include "control_room/landing/landing.hpp"

#include "conclusion.hpp"
#include "control_room/checks/checks.hpp"
#include "control_room/landing/advance.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/landing/undo.hpp"
#include "control_room/project/base.hpp"
#include "control_room/records/train_records.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/workspace/catch_up.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"
#include "format2.hpp"

namespace control_room {

namespace {

class Landing {
 public:
  Landing(Job& job, bool is_next)
      : job_(job),
        repository_(job.repository),
        base_(job.project.base()),
        is_next_(is_next),
        approval_(load_waiting_approval(job.project, job.task)),
        request_(job.project.load_event(approval_.event)) {}

  std::optional<Pause> run() {
    try {
      if (request_.kind == EventKind::Undo) return take_back(job_, approval_, is_next_);
      attempt();
    } catch (const std::exception& failure) {
      // Once the base has the commit, nothing may undo it.
      if (is_landing(job_.project, job_.project.require_task(job_.task.id))) throw;
      return_approval_in(job_.project, job_.report, job_.task.id, approval_.event, Error::from(failure));
    }
    return pause_;
  }

 private:
  ObjectId tree_of(const ObjectId& commit) { return git::tree_of(repository_, commit); }
  const Revision& revision() { return approval_.revision.value(); }

  void save() {
    repository_.flush();
    if (!update_approval(job_.project, job_.task.id, approval_)) throw approval_withdrawn();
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

    repeat_while_base_moves(base_, [&] { return advance(); });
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
    if (!is_next_ || !job_.task.stands_on.empty()) return pause_for(AwaitEarlierApproval{});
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
    return move_base(job_, approval_, {base_tip, commit});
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
    const bool was_merged = work.head == work.parent && work.head != job_.record.base_commit &&
                            is_empty(repository_, work) && is_on_base(job_.project, repository_, work.head);
    record_landing(job_, approval_, job_.record.base_commit, was_merged ? work.head : ObjectId{});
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

void run_slow_step(Project& project, JobReport& report, TaskId task, std::int64_t event, const Pause& pause,
                   const std::function<void()>& meanwhile) {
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
    const auto stands = [&] {
      meanwhile();
      return is_current(project, task, approval.event);
    };
    git::Repository repository(project.primary(), git::ForAdding{});
    const auto tree = git::tree_of(repository, approval.candidate);
    const auto known = find_train_failure(project, task);
    const bool has_failed =
        known && known->is_certain && known->approval == event && known->key == key_of_run(project, tree);
    approval.checks = has_failed ? known->results
                                 : run_checks(project, {task, approval.candidate, report.progress, stands});
    if (!update_approval(project, task, approval)) return;
    if (approval.revision) save_check_run(project, task, {approval.revision->number, tree, approval.checks});
    const auto failure = find_check_failure(project, approval.checks);
    if (failure && !approval.revision)
      throw Error(failure->code(), failure->what(),
                  "Later work may need this task. Undo that first, or add --skip-checks.");
    throw_if(failure);
  } catch (const std::exception& failure) {
    return_approval_in(project, report, task, approval.event, Error::from(failure));
  }
}

void return_approval_in(Project& project, JobReport& report, TaskId task, std::int64_t event,
                        const Error& cause) {
  if (auto returned = return_approval(project, task, event, cause))
    report.outcomes.push_back(std::move(*returned));
}

}  // namespace control_room
