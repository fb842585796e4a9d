#include "control_room/landing/commit_hooks.hpp"

#include <algorithm>

#include "control_room/checks/check_checkout.hpp"
#include "control_room/git/detached_checkout.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/project/saved_names.hpp"
#include "control_room/project/setup_advice.hpp"
#include "control_room/review/own_change.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/user_files.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

namespace {

std::string reason_for(const Approval& approval) {
  return "control-room hooks " + std::to_string(approval.event);
}

std::string describe_commit(const Approval& approval, const HookPlan& plan) {
  return approval.revision.value().tree.hex + " " + plan.subject;
}

// Hooks that refuse in a check checkout may need something that only the workspace has, so the same approval
// again runs them there.
bool was_refused(Project& project, TaskId task, const Approval& approval, const HookPlan& plan) {
  return load_refused_commit(project, task) == describe_commit(approval, plan);
}

bool is_made_for(git::Repository& repository, const Branch& branch, const std::string& reason) {
  const auto tip = git::find_ref(repository, branch.ref());
  const auto log = git::read_reflog(repository, branch.ref());
  return std::any_of(log.begin(), log.end(), [&](const git::LoggedUpdate& update) {
    return update.target == tip && update.reason.starts_with(reason + ":");
  });
}

std::optional<OwnChange> find_if_unchanged(Job& job, const Approval& approval) {
  try {
    require_steady_workspace(job.project, job.task);
    auto now = read_own_change(job.project, job.repository, job.task, approval.selection);
    const auto& approved = approval.revision.value();
    if (now.revision.tree == approved.tree && now.revision.head == approved.head &&
        now.snapshot.scan.unmerged.empty())
      return now;
  } catch (const Error& failure) {
    sys::diagnose("hooks", failure.what());
  }
  return std::nullopt;
}

// A hook that runs `git add --all` must not commit what was left out.
void require_nothing_swept_in(const std::vector<git::Change>& made_by_hooks,
                              const std::function<bool(const git::Change&)>& was_left_out) {
  std::vector<std::string> swept;
  for (const auto& change : made_by_hooks) {
    if (was_left_out(change)) swept.push_back(change.path);
  }
  if (swept.empty()) return;
  throw Error(ErrorCode::HookAddedFiles,
              "A hook added files that are not this task's: " + sys::abbreviate_list(swept) + ".",
              "Stash, ignore or commit them, or name them to --include; then approve again.");
}

void require_nothing_swept_in(git::Repository& repository, const OwnChange& before, const ObjectId& commit) {
  std::set<std::string> others(before.taken_out.begin(), before.taken_out.end());
  for (const auto& list : {git::paths_of(before.snapshot.scan.changes), before.snapshot.left_out})
    others.insert(list.begin(), list.end());
  for (const auto& change : before.changes) others.erase(change.path);
  const UserFiles user_files(repository.primary(), before.record);
  require_nothing_swept_in(
      list_made_by_hooks(repository, before.revision, commit), [&](const git::Change& change) {
        return is_listed(others, change.path) ||
               (!change.before.exists() &&
                (before.record.copies.contains(change.path) || user_files.find(change.path) != nullptr));
      });
}

// The files that the hooks changed and the approved change did not touch.
std::vector<std::string> list_added_by_hooks(git::Repository& repository, const Revision& revision,
                                             const ObjectId& commit) {
  auto changes = list_made_by_hooks(repository, revision, commit);
  const auto parent = git::tree_of(repository, revision.parent);
  std::erase_if(changes, [&](const git::Change& change) {
    return change.before != git::file_at(repository, parent, change.path);
  });
  return git::paths_of(changes);
}

ObjectId commit_in(CheckCheckout& place, const CheckPlan& checkout_plan, const Approval& approval,
                   const git::CommitLimits& limits, const HookPlan& plan) {
  auto& repository = place.repository();
  const auto& revision = approval.revision.value();
  if (const auto failure = place.prepare(checkout_plan))
    throw Error(ErrorCode::CommitFailed, failure->text(), "Put that right, then approve again.");
  const auto listed = git::list_mentioned(git::read_status(repository, place.checkout()));
  const std::set<std::string> prepared(listed.begin(), listed.end());
  git::set_temporary_branch(repository, place.checkout(), worker_branch(checkout_plan.task), plan.parent);
  if (checkout_plan.progress) checkout_plan.progress("Running the commit hooks\n");
  git::Committer(repository, place.checkout(), limits)
      .commit_with_hooks(revision.tree, plan.subject, reason_for(approval), plan.signing);
  ObjectId commit{std::string(sys::trim(repository.git(place.checkout(), {{"rev-parse", "HEAD"}})))};
  require_nothing_swept_in(list_made_by_hooks(repository, revision, commit),
                           [&](const git::Change& change) { return is_listed(prepared, change.path); });
  git::add_fixed_ref(repository, saved_ref(checkout_plan.task, "approved", commit), commit);
  repository.flush();
  return commit;
}

ObjectId commit_on_worker_branch(Job& job, const OwnChange& change, const Committing& step,
                                 git::Committer& committer, const HookPlan& plan) {
  auto& repository = job.repository;
  git::update_ref(repository, {job.branch().ref(), step.tip, step.parent}, "control-room: run the hooks");
  git::set_head(repository, change.checkout, job.branch());
  committer.commit_with_hooks(change.revision.tree, plan.subject, step.reason, plan.signing);
  const auto branch = git::find_head_branch(change.checkout);
  if (!branch || !is_made_for(repository, *branch, step.reason)) {
    throw Error(ErrorCode::WorkspaceChanged,
                "Someone committed or switched branch in " + change.checkout.folder.string() +
                    " while the hooks ran.",
                "Look at `control-room diff " + job.task.id.text() + "`, then approve again.");
  }
  auto commit = git::find_ref(repository, branch->ref());
  require_nothing_swept_in(repository, change, commit);
  job.keep("approved", commit);
  return commit;
}

}  // namespace

std::vector<git::Change> list_made_by_hooks(git::Repository& repository, const Revision& revision,
                                            const ObjectId& commit) {
  return git::diff_trees(repository, revision.tree, git::tree_of(repository, commit));
}

git::CommitLimits limits_for(Project& project, TaskId task, std::int64_t approval) {
  return {time_setting(project.load_settings(), "timeout"),
          [&project, task, approval] { return is_current(project, task, approval); }};
}

std::optional<HookedCommit> commit_in_workspace(Job& job, const Approval& approval, git::Committer& committer,
                                                const HookPlan& plan) {
  const bool has_setup = job.project.load_settings().contains("setup");
  if (has_setup && !was_refused(job.project, job.task.id, approval, plan)) return std::nullopt;
  const auto change = find_if_unchanged(job, approval);
  if (!change) return std::nullopt;
  if (job.report.progress)
    job.report.progress("Running the commit hooks in " + change->checkout.folder.string() + "\n");
  // Work on the base is committed on the worker branch too, so that a refused commit never shows on the base.
  const Committing step{job.branch_tip(), plan.parent,
                        git::find_head_branch(change->checkout) == job.project.base(), reason_for(approval)};
  job.record.step = step;
  job.save();
  ObjectId commit;
  try {
    commit = commit_on_worker_branch(job, *change, step, committer, plan);
  } catch (...) {
    end_committing(job, step);
    throw;
  }
  end_committing(job, step);
  // If the hooks changed the commit, they run again in a clean checkout. That is skipped if they touched only
  // approved files, and the project has a `setup` or seems to need one.
  const auto& revision = change->revision;
  const bool needs_clean_rerun = git::tree_of(job.repository, commit) != revision.tree &&
                                 (!list_added_by_hooks(job.repository, revision, commit).empty() ||
                                  (!has_setup && advise_setup(job.project).empty()));
  return HookedCommit{commit, plan.parent, true, plan.signing == git::Signing::AsConfigured,
                      needs_clean_rerun};
}

void end_committing(Job& job, const Committing& step) {
  auto& repository = job.repository;
  const auto checkout = find_workspace(job.project, job.task);
  const auto head = checkout ? git::find_head_branch(*checkout) : std::nullopt;
  const auto put_back = [&](const Branch& branch, const ObjectId& target) {
    const auto tip = git::find_ref(repository, branch.ref());
    if (tip == step.parent || is_made_for(repository, branch, step.reason))
      git::update_ref(repository, {branch.ref(), tip, target}, "control-room: the hooks have run");
  };
  // `git switch -c` needs no lock on the index, so the commit may have gone to a new branch.
  if (head && head != job.branch() && is_made_for(repository, *head, step.reason))
    put_back(*head, step.on_base ? step.parent : step.tip);
  if (step.on_base && head == job.branch()) {
    put_back(job.branch(), step.parent);
    if (job.branch_tip() == git::find_ref(repository, job.project.base().ref()))
      git::set_head(repository, checkout.value(), job.project.base());
  }
  if (!step.on_base || !checkout || git::find_head_branch(*checkout) != job.branch())
    put_back(job.branch(), step.tip);
  job.record.step = {};
  job.save();
}

std::optional<HookedCommit> commit_in_check_checkout(Project& project, TaskId task, const Approval& approval,
                                                     const HookPlan& plan, const Progress& progress) {
  const auto limits = limits_for(project, task, approval.event);
  const auto& revision = approval.revision.value();
  const CheckPlan checkout_plan{task, revision.commit, progress, limits.is_wanted};
  CheckCheckout place(project, checkout_plan, Sharing::Allowed);
  auto& repository = place.repository();
  auto first = approval.hooked;
  if (first) first->needs_clean_rerun = false;
  try {
    const auto commit = commit_in(place, checkout_plan, approval, limits, plan);
    if (first && git::tree_of(repository, first->commit) == git::tree_of(repository, commit)) return *first;
    return HookedCommit{commit, plan.parent, first.has_value(), plan.signing == git::Signing::AsConfigured};
  } catch (const Error& failure) {
    if (!limits.is_wanted()) throw;
    if (!first) {
      const bool is_first_refusal = !was_refused(project, task, approval, plan);
      save_refused_commit(project, task, describe_commit(approval, plan));
      // A hook that fixes files and then fails intends the user to get the fixes, so it must run in the
      // workspace.
      if (is_first_refusal && place.has_rewrites()) return std::nullopt;
      throw Error(failure.code(), failure.what(),
                  failure.hint() +
                      " The hooks ran in a clean checkout; if they need the workspace, the same approval "
                      "again runs them there.");
    }
    // The hooks passed in the workspace but failed here. Keep the first commit, unless it added files.
    const auto added = list_added_by_hooks(repository, revision, first->commit);
    if (added.empty()) return *first;
    throw Error(ErrorCode::HookAddedFiles,
                "A hook added files that were not approved: " + sys::abbreviate_list(added) + ".",
                "They are now part of the task's change. Look at `control-room diff " + task.text() +
                    "`, then approve again.");
  }
}

}  // namespace control_room
