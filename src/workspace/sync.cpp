#include "control_room/workspace/sync.hpp"

#include <algorithm>

#include "control_room/domain/reported_paths.hpp"
#include "control_room/git/commits.hpp"
#include "control_room/git/move.hpp"
#include "control_room/project/base.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/fork_point.hpp"
#include "control_room/workspace/stack.hpp"
#include "control_room/workspace/start.hpp"
#include "control_room/workspace/workspace.hpp"
#include "control_room/workspace/worktree_setup.hpp"

namespace control_room {
namespace {

// Git leaves a submodule's checkout behind when its recorded commit
// moves. That must not read as the task moving it back.
void note_stale_submodules(git::Repository& repository, const WorkPosition& from, const ObjectId& merged,
                           WorkspaceRecord& after) {
  for (const auto& change : git::diff_trees(repository, from.tree, merged)) {
    if (!change.before.is_submodule()) continue;
    if (change.after.is_submodule()) {
      after.foreign_changes.try_emplace(change.path,
                                        ForeignChange{change.after, change.before, Author::Base});
    } else {
      after.foreign_repositories.insert(change.path);
    }
  }
}

// Performs `move`, which moves the worker branch, so that the record becomes `after` exactly if it happens.
void move_with_record(Job& job, const git::Move& move, WorkspaceRecord after) {
  const Syncing step{move.ref.value(), std::make_shared<WorkspaceRecord>(after)};
  job.record.step = step;
  job.save();
  try {
    git::perform_move(job.repository, move);
  } catch (const std::exception&) {
    git::recover(job.repository);
    recover_sync(job, step);
    throw;
  }
  job.record = std::move(after);
  job.save();
}

// Puts the worker branch at `base_tip` and the files at `merged`. Commits made by hand are folded into the
// uncommitted change, and kept under the ref that this returns.
std::string move_onto(Job& job, const git::Checkout& checkout, const WorkPosition& from,
                      const ObjectId& base_tip, const ObjectId& merged, WorkspaceRecord after) {
  auto& repository = job.repository;
  const bool has_commits = from.head != from.base_commit;
  const auto staged =
      has_commits ? merged : without_plain_edits(repository, git::tree_of(repository, base_tip), merged);

  const git::Move move{.checkout = checkout,
                       .files_from = from.tree,
                       .files_to = merged,
                       .index_to = staged,
                       .index_from = from.staged,
                       .ref = git::RefUpdate{job.branch().ref(), from.head, base_tip},
                       .reason = "control-room: sync"};
  const auto label = job.task.id.text() + " before a sync";
  const bool has_drafts = from.staged != from.tree && from.staged != git::tree_of(repository, from.head);
  const auto parent =
      has_drafts ? git::write_private_commit(repository, from.staged, {from.head}, "Staged in " + label)
                 : from.head;
  job.keep("work", git::write_private_commit(repository, from.tree, {parent}, label));
  auto kept_commits = has_commits ? job.keep("commits", from.head) : "";
  note_stale_submodules(repository, from, merged, after);
  move_with_record(job, move, std::move(after));
  return kept_commits;
}

// `content` is the tree that the workspace's own change is merged with.
outcome::Synced carry_workspace(Job& job, const Stack& stack, const ObjectId& content) {
  auto& repository = job.repository;
  const auto checkout = require_steady_workspace(job.project, job.task);
  const auto snapshot = take_snapshot(repository, checkout, job.record);
  const WorkPosition from{find_fork_point(job.project, repository, job.task.id, job.record, snapshot.head,
                                          git::find_ref(repository, job.project.base().ref())),
                          snapshot.head, snapshot.tree, snapshot.staged};

  outcome::Synced result{.moved = from.base_commit != stack.commit ||
                                  content != git::tree_of(repository, stack.commit)};
  auto tree = from.tree;
  if (result.moved) {
    throw_if(refuse_conflicts(repository, checkout, job.record, snapshot));
    const auto ancestor = git::tree_of(repository, from.base_commit);
    auto merged = git::merge_trees(repository, checkout, ancestor, content, from.tree);
    // In a conflict, a dropped task's lines would look like this task's own, and so be kept.
    if (!merged.conflicts.empty() && !list_dropped_tasks(job.project, job.task).empty())
      merged = git::settle_touching(repository, std::move(merged), ancestor, content, from.tree);
    auto after = job.record;
    note_stack(after, stack);
    note_conflicts(job, merged, after);
    after.landed = false;
    after.needs_setup =
        after.needs_setup || (job.task.mode == WorkspaceMode::Isolated &&
                              changes_setup_inputs(job.project.load_settings(),
                                                   git::diff_trees(repository, from.tree, merged.tree)));
    result.saved_commits = move_onto(job, checkout, from, stack.commit, merged.tree, std::move(after));
    tree = merged.tree;
  } else if (git::find_head_branch(checkout) == job.branch()) {
    note_stack(job.record, stack);
  }
  result.conflicts = for_report(list_open_conflicts(repository, checkout, job.record, tree));
  return result;
}

}  // namespace

ObjectId without_plain_edits(git::Repository& repository, const ObjectId& base, const ObjectId& merged) {
  auto changes = git::diff_trees(repository, base, merged);
  std::erase_if(changes, [](const git::Change& change) {
    return change.before.is_blob() && change.before.mode == change.after.mode;
  });
  return git::apply_changes(repository, base, std::move(changes));
}

void note_conflicts(Job& job, const git::Merge& merged, WorkspaceRecord& after) {
  auto& repository = job.repository;
  // Whether a conflict is still open is told from the file as it was written.
  if (!merged.conflicts.empty())
    job.keep("conflicts", git::write_private_commit(repository, merged.tree, {},
                                                    job.task.id.text() + " with its conflicts"));
  after.conflicts.clear();
  after.has_had_markers = after.has_had_markers || !merged.conflicts.empty();
  for (const auto& path : merged.conflicts)
    after.conflicts[path] = git::entry_at(repository, merged.tree, path);
  // A name that both sides renamed away has no file to edit; its new names carry the conflict.
  const auto has_file = [](const auto& conflict) { return conflict.second.exists(); };
  if (std::any_of(after.conflicts.begin(), after.conflicts.end(), has_file))
    std::erase_if(after.conflicts, std::not_fn(has_file));
}

void recover_sync(Job& job, const Syncing& step) {
  if (git::took_effect(job.repository, step.ref)) job.record = *step.record_after;
  job.record.step = {};
  job.save();
}

void sync_with_revision(Job& job, const Revision& revision) {
  carry_workspace(job, {revision.parent, revision.parent}, revision.tree);
}

void sync(Job& job) {
  auto& repository = job.repository;
  const auto request = job.task.git_work_event;
  if (job.project.has_lost_worktree(job.task)) replace_lost_worktree(job);
  const auto stack = build_stack(job.project, repository, job.task,
                                 require_base_tip(job.project, repository, job.record.base_commit));
  throw_if(stack.obstacle);
  const auto result = carry_workspace(job, stack, git::tree_of(repository, stack.commit));
  job.conclude(result, [&](TaskEdits& edits, Task& task) {
    task.conflicted = false;
    if (job.record.needs_setup && task.is_at_work()) task.add_git_work(GitWork::SetUp, request);
    if (!result.conflicts.empty() && task.state == TaskState::Review)
      edits.set_state(task, TaskState::Running);
  });
}

void resolve(Job& job) {
  const auto named = job.project.load_event(job.task.git_work_event).path;
  const auto conflict = find_conflict(job.record, named);
  if (!conflict) {
    throw Error(ErrorCode::NoSuchConflict, job.task.id.text() + " has no conflict in " + named + ".",
                "`control-room sync " + job.task.id.text() + "` lists the open ones.");
  }

  const auto& path = *conflict;
  auto after = job.record;
  after.conflicts.erase(path);
  const auto checkout = require_workspace(job.project, job.task);
  const auto snapshot = take_snapshot(job.repository, checkout, after);
  const auto open = list_open_conflicts(job.repository, checkout, after, snapshot.tree);
  if (std::find(open.begin(), open.end(), path) != open.end()) {
    throw Error(ErrorCode::UnresolvedConflicts, sys::printable(path) + " still has conflict markers.",
                "Edit the file to remove them.");
  }
  job.record = std::move(after);
  job.conclude(outcome::Resolved{sys::printable(path), for_report(open)});
}

}  // namespace control_room
