#include "format2.hpp"

#include <algorithm>

#include "control_room/git/worktrees.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/project/base.hpp"
#include "control_room/workspace/fork_point.hpp"
#include "control_room/workspace/revisions.hpp"

namespace control_room {

namespace {

std::vector<ObjectId> list_own_commits(git::Repository& repository, const Task& task) {
  std::vector<ObjectId> commits;
  for (auto& update : git::read_reflog(repository, worker_branch(task.id).ref())) {
    if (update.reason.starts_with("control-room approval ")) commits.push_back(std::move(update.target));
  }
  return commits;
}

}  // namespace

ObjectId find_landed_earlier(Project& project, git::Repository& repository, const Task& task,
                             const WorkspaceRecord& record) {
  auto commits = record.format2_approval ? list_own_commits(repository, task) : std::vector<ObjectId>();
  // An earlier landing of a reopened task is below the snapshot's parent.
  std::erase_if(commits, [&](const ObjectId& commit) {
    return !git::has_object(repository, commit) ||
           git::contains(repository, record.format2_approval.value().parent, commit);
  });
  commits.push_back(task.landed_commit);
  const auto landed = std::find_if(commits.begin(), commits.end(), [&](const ObjectId& commit) {
    return is_on_base(project, repository, commit);
  });
  return landed == commits.end() ? ObjectId{} : *landed;
}

void remove_format2_checkout(Job& job) {
  if (const auto folder = job.project.root() / ".control-room/checks";
      job.record.format2_approval || sys::is_present(folder))
    git::remove_worktree(job.repository, folder);
}

void convert_format2_approval(Job& job, Approval& approval) {
  auto& repository = job.repository;
  const auto old = job.record.format2_approval.value();
  const auto tip = job.branch_tip();
  const auto commits = list_own_commits(repository, job.task);
  const bool had_committed =
      tip != old.parent && std::find(commits.begin(), commits.end(), tip) != commits.end();
  // Its objects were under no ref. If they have been collected, the files are read again.
  const bool is_whole = had_committed || git::has_object(repository, old.tree);
  if (job.task.approval_event() != 0 && !approval.revision && is_whole &&
      !find_approval(job.project, job.task.id)) {
    const auto tree = had_committed ? git::tree_of(repository, tip) : old.tree;
    Revision revision{.parent = find_fork_point(job.project, repository, job.task.id, job.record, old.parent,
                                                git::find_ref(repository, job.project.base().ref())),
                      .head = old.parent,
                      .tree = tree,
                      .staged = had_committed ? tree : old.staged};
    hold_revision(job.project, repository, job.task, revision);
    approval.revision = revision;
    approval.on_base = old.made_on_base;
    approval.folds_commits = job.record.has_had_markers || !job.task.agent.empty();
    approval.selection = selection_for(job.project, job.task, job.project.load_event(approval.event));
    update_approval(job.project, job.task.id, approval);
  }
  if (had_committed)
    git::update_ref(repository, {job.branch().ref(), tip, old.parent}, "control-room: take the commit back");
  job.record.format2_approval.reset();
  job.save();
}

}  // namespace control_room
