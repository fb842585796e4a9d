#include "commit_hooks.hpp"

#include <algorithm>

#include "check_checkout.hpp"
#include "control_room/engine/saved_work.hpp"
#include "control_room/git/detached_checkout.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "own_change.hpp"
#include "user_files.hpp"

namespace control_room::engine {

namespace {

std::string reason_for(const Approval& approval) {
  return "control-room hooks " + std::to_string(approval.event);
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
void require_nothing_swept_in(git::Repository& repository, const OwnChange& before, const ObjectId& commit) {
  std::set<std::string> others(before.taken_out.begin(), before.taken_out.end());
  for (const auto& list : {git::paths_of(before.snapshot.scan.changes), before.snapshot.left_out})
    others.insert(list.begin(), list.end());
  for (const auto& change : before.changes) others.erase(change.path);
  const UserFiles user_files(repository.primary(), before.record);

  std::vector<std::string> swept;
  for (auto& change : git::diff_trees(repository, before.revision.tree, git::tree_of(repository, commit))) {
    if (others.contains(change.path) || (!change.before.exists() && user_files.find(change.path) != nullptr))
      swept.push_back(std::move(change.path));
  }
  if (swept.empty()) return;
  throw Error("HOOK_ADDED_FILES",
              "A hook added files that are not this task's: " + sys::abbreviate_list(swept) + ".",
              "Stash, ignore or commit them, or name them to --include; then approve again.");
}

ObjectId commit_on_worker_branch(Job& job, const OwnChange& change, const Committing& step,
                                 git::Committer& committer, const HookOrder& order) {
  auto& repository = job.repository;
  git::update_ref(repository, {job.branch().ref(), step.tip, step.parent}, "control-room: run the hooks");
  git::set_head(repository, change.checkout, job.branch());
  committer.commit_with_hooks(change.revision.tree, order.subject, step.reason, order.signing);
  const auto branch = git::find_head_branch(change.checkout);
  if (!branch || !is_made_for(repository, *branch, step.reason)) {
    throw Error("WORKSPACE_CHANGED",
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

git::CommitLimits limits_for(Project& project, TaskId task, std::int64_t approval) {
  return {time_setting(project.store().load_settings(), "timeout"),
          [&project, task, approval] { return is_current(project, task, approval); }};
}

std::optional<HookedCommit> commit_in_workspace(Job& job, const Approval& approval, git::Committer& committer,
                                                const HookOrder& order) {
  const auto change = find_if_unchanged(job, approval);
  if (!change) return std::nullopt;
  // Work on the base is committed on the worker branch too, so that a refused commit never shows on the base.
  const Committing step{job.branch_tip(), order.parent,
                        git::find_head_branch(change->checkout) == job.project.base(), reason_for(approval)};
  job.record.step = step;
  job.save();
  ObjectId commit;
  try {
    commit = commit_on_worker_branch(job, *change, step, committer, order);
  } catch (...) {
    end_committing(job, step);
    throw;
  }
  end_committing(job, step);
  return HookedCommit{commit, order.parent, true, order.signing == git::Signing::AsConfigured};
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

HookedCommit commit_in_check_checkout(Project& project, TaskId task, const Approval& approval,
                                      const HookOrder& order, const Progress& progress) {
  const auto limits = limits_for(project, task, approval.event);
  const auto& revision = approval.revision.value();
  const CheckOrder checkout_order{task, revision.commit, progress, limits.is_wanted};
  CheckCheckout place(project, checkout_order, Company::Allowed);
  try {
    if (const auto failure = place.prepare(checkout_order); !failure.empty())
      throw Error("COMMIT_FAILED", failure, "");
    git::set_detached_head(place.checkout(), order.parent);
    git::Committer(place.repository(), place.checkout(), limits)
        .commit_with_hooks(revision.tree, order.subject, reason_for(approval), order.signing);
  } catch (const Error& failure) {
    throw Error(failure.code(), failure.what(),
                "The workspace had changed since the approval, so the hooks ran in a clean checkout. Approve "
                "again to run them in the workspace.");
  }
  const ObjectId commit{
      std::string(sys::trim(place.repository().git(place.checkout(), {{"rev-parse", "HEAD"}})))};
  git::add_fixed_ref(place.repository(), saved_ref(task, "approved", commit), commit);
  place.repository().flush();
  return {commit, order.parent, false, order.signing == git::Signing::AsConfigured};
}

}  // namespace control_room::engine
