#include "control_room/workspace/start.hpp"

#include <tuple>

#include "control_room/domain/rules.hpp"
#include "control_room/git/move.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/project/base.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/workspace/release.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/stack.hpp"
#include "control_room/workspace/start_obstacles.hpp"
#include "control_room/workspace/sync.hpp"
#include "control_room/workspace/workspace.hpp"
#include "control_room/workspace/worktree_setup.hpp"
#include "leftovers.hpp"
#include "preexisting.hpp"

namespace control_room {
namespace {

// When a deleted worktree is replaced, the new one gets the files of the task's latest revision.
void restore_latest_revision(Job& job, const git::Checkout& worktree) {
  auto& repository = job.repository;
  const auto revision = job.record.needs_revision
                            ? find_revision(job.project, repository, job.task.id, job.task.latest_revision)
                            : std::nullopt;
  job.record.needs_revision = false;
  if (!revision) return;
  const auto tip = job.branch_tip();
  const auto files = git::tree_of(repository, tip);
  const auto ancestor = git::contains(repository, tip, revision->head) ? revision->head : revision->parent;
  const auto merged =
      git::merge_trees(repository, worktree, git::tree_of(repository, ancestor), files, revision->tree);
  git::perform_move(repository, {.checkout = worktree,
                                 .files_from = files,
                                 .files_to = merged.tree,
                                 .index_to = without_plain_edits(repository, files, merged.tree)});
  if (!merged.conflicts.empty()) note_conflicts(job, merged, job.record);
  for (auto& change : git::diff_trees(repository, files, merged.tree))
    job.record.restored.insert(std::move(change.path));
  job.save();
  if (job.task.git_work != GitWork::Restore)
    job.warn(sys::format("its new worktree has the files of revision {}.", revision->number));
}

// Safe to repeat. False if the worktree still needs its set-up.
bool create_workspace(Job& job, WorkspaceMode mode) {
  if (job.branch_tip().empty()) {
    git::update_ref(job.repository, {job.branch().ref(), {}, job.record.base_commit}, "control-room: start");
  }
  if (mode == WorkspaceMode::Isolated) {
    const auto worktree = create_worktree(job);
    restore_latest_revision(job, worktree);
    return prepare_worktree(job, worktree);
  }
  git::set_head(job.repository, job.project.primary(), job.branch());
  note_preexisting(job);
  return true;
}

// Undoes a start that has not been logged yet.
void abandon(Job& job, WorkspaceMode mode) {
  auto& repository = job.repository;
  const auto& primary = job.project.primary();
  const auto tip = job.branch_tip();
  if (mode == WorkspaceMode::Isolated) git::remove_worktree(repository, job.project.worktree_of(job.task.id));
  if (git::find_head_branch(primary) == job.branch() &&
      tip == git::find_ref(repository, job.project.base().ref())) {
    git::set_head(repository, primary, job.project.base());
  }
  if (tip == job.record.base_commit && git::find_head_branch(primary) != job.branch())
    git::set_ref(repository, job.branch().ref(), {});
  job.record.step = {};
  job.save();
}

// The same, except that a failure abandons the start.
[[nodiscard]] bool create_workspace_or_undo(Job& job, WorkspaceMode mode) {
  try {
    if (!create_workspace(job, mode)) return false;
  } catch (const std::exception&) {
    abandon(job, mode);
    throw;
  }
  job.record.step = {};
  return true;
}

bool may_start(TaskEdits& edits, const Task& task) {
  return task.state == TaskState::Queued && is_free_to_start(edits.before(), task);
}

// The workspace exists. If the task has been withdrawn meanwhile, it is released again.
void conclude_start(Job& job, WorkspaceMode mode, bool recovered) {
  const auto is_wanted = [&](TaskEdits& edits, const Task& task) {
    const auto occupant =
        mode == WorkspaceMode::Shared ? edits.before().find_checkout_occupant() : std::nullopt;
    const bool displaced = occupant && occupant->id != task.id && occupant->is_at_work();
    return task.state == TaskState::Running || (!displaced && may_start(edits, task));
  };
  const auto take_workspace = [&](Task& task) {
    task.has_workspace = true;
    task.mode = mode;
  };
  const bool started =
      job.conclude_if(is_wanted, outcome::Started{recovered}, [&](TaskEdits& edits, Task& task) {
        take_workspace(task);
        if (task.state == TaskState::Queued) mark_started(edits, task);
      });
  if (started) return;
  job.save([&](TaskEdits&, Task& task) {
    if (!task.has_workspace) {
      task.drop_git_work(GitWork::Start);
      task.add_git_work(GitWork::Release, task.git_work_event);
    }
    take_workspace(task);
  });
}

// Records the intent, which also reserves the shared checkout. False if the task can no longer start.
bool claim(Job& job, WorkspaceMode mode) {
  const auto stack = build_stack(job.project, job.repository, job.task,
                                 git::find_ref(job.repository, job.project.base().ref()));
  throw_if(stack.obstacle);
  job.record = {.needs_revision = mode == WorkspaceMode::Isolated};
  note_stack(job.record, stack);
  job.save([&](TaskEdits& edits, Task& task) {
    const auto occupant =
        mode == WorkspaceMode::Shared ? edits.before().find_checkout_occupant() : std::nullopt;
    if (!may_start(edits, task) || (occupant && occupant->id != task.id) ||
        (task.git_work == GitWork::Start && task.mode != mode))
      return;
    job.record.step = Starting{mode};
    if (task.git_work != GitWork::Start) task.git_work_event = 0;
    task.git_work = GitWork::Start;
    task.mode = mode;
    if (mode == WorkspaceMode::Shared) task.latest_revision = task.reviewed_revision = 0;
  });
  return job.task.interrupted;
}

void take_up_worktree(Job& job) {
  if (job.project.has_lost_worktree(job.task)) replace_lost_worktree(job);
  require_workspace(job.project, job.task);
  job.record.landed = false;
  job.record.was_lost = job.record.was_lost && job.task.state == TaskState::Running;
  conclude_start(job, WorkspaceMode::Isolated, false);
}

// Returns the obstacle, if there is one.
std::string try_start(Job& job) {
  auto& project = job.project;
  const auto mode =
      job.task.git_work == GitWork::Start ? job.task.mode : mode_for(job.task, WorkspaceMode::Shared);
  if (job.task.has_workspace && job.task.mode == WorkspaceMode::Shared) release(job);
  if (job.task.has_workspace) {
    take_up_worktree(job);
    return "";
  }

  if (auto obstacle = find_task_obstacle(project, job.repository, job.task, mode); !obstacle.empty())
    return obstacle;
  if (mode == WorkspaceMode::Shared) {
    const auto holder = project.find_task_with_files_in_checkout();
    if (holder && holder->state == TaskState::Blocked) {
      Job blocked(project, job.repository, job.report, holder->id);
      release(blocked);
    }
    // For a task that is merely next in the queue, settlement has just checked the checkout.
    auto obstacle =
        holder || job.task.git_work == GitWork::Start ? find_checkout_obstacle(project, job.repository) : "";
    if (!obstacle.empty()) return obstacle;
    if (const auto staying = project.find_task_with_files_in_checkout())
      return staying->id.text() + " still has the shared checkout";
  }
  if (claim(job, mode) && create_workspace_or_undo(job, mode)) conclude_start(job, mode, false);
  return "";
}

}  // namespace

void start(Job& job) {
  const bool requested = job.task.git_work == GitWork::Start && job.task.git_work_event != 0;
  std::string obstacle;
  try {
    obstacle = try_start(job);
  } catch (const std::exception& failure) {
    obstacle = Error::from(failure).message_and_hint();
  }
  if (obstacle.empty() || job.task.interrupted) return;

  const auto wait = [&](TaskEdits&, Task& task) {
    // An isolated task never falls back to the shared checkout: each settlement tries again.
    const bool keeps_request =
        task.state == TaskState::Queued && task.mode == WorkspaceMode::Isolated && requested;
    if (task.git_work == GitWork::Start || task.git_work == GitWork::None)
      task.git_work = keeps_request ? GitWork::Start : GitWork::None;
    if (task.state == TaskState::Queued) task.obstacle = obstacle;
  };
  if (obstacle != job.task.obstacle) {
    const Error failure(ErrorCode::CannotStart, cannot_start(job.task.id, obstacle),
                        "It waits; `control-room settle` tries again.");
    job.conclude(outcome::NotStarted{failure}, wait);
  } else if (job.task.git_work == GitWork::Start && job.task.mode == WorkspaceMode::Shared) {
    job.save(wait);
  }
}

void recover_start(Job& job, const Starting& step) {
  if (!job.setup_result && is_leased(job.project, job.task.id, Lease::Setup)) return;
  const bool in_use = step.mode == WorkspaceMode::Shared
                          ? git::find_head_branch(job.project.primary()) == job.branch()
                          : !job.branch_tip().empty();
  if (!in_use) return abandon(job, step.mode);
  if (step.mode == WorkspaceMode::Isolated && !job.setup_result) {
    const bool was_made =
        git::find_worktree(job.project.primary(), job.project.worktree_of(job.task.id)).has_value();
    if (was_made) note_changes_before_setup(job, create_worktree(job));
  }
  if (!create_workspace_or_undo(job, step.mode)) return;
  if (job.task.has_workspace) return job.save();
  conclude_start(job, step.mode, !job.setup_result);
}

void replace_lost_worktree(Job& job) {
  if (const auto elsewhere = git::list_checkouts_of(job.project.primary(), job.branch());
      !elsewhere.empty()) {
    throw Error(ErrorCode::BranchInUse,
                job.branch().name + " is checked out in " + elsewhere.front().folder.string() + ".",
                "Move that worktree back to " + job.project.worktree_of(job.task.id).string() +
                    " with `git worktree move`.");
  }
  set_aside_submodule_history(job);
  // The branch may have gone too, and with it the commits that the revision has.
  if (const auto latest = find_revision(job.project, job.repository, job.task.id, job.task.latest_revision);
      latest && job.branch_tip().empty()) {
    job.record.base_commit = latest->parent;
    job.save();
    git::update_ref(job.repository, {job.branch().ref(), {}, latest->head}, "control-room: start");
  }
  const auto base_commit = job.branch_tip().empty()
                               ? require_base_tip(job.project, job.repository, job.record.base_commit)
                               : job.record.base_commit;
  job.record = {.base_commit = base_commit,
                .stack_base = job.record.stack_base,
                .stacked_revisions = job.record.stacked_revisions,
                .moved_user_files = job.record.moved_user_files,
                .needs_revision = true,
                .was_lost = true,
                .has_had_markers = job.record.has_had_markers,
                .step = Starting{WorkspaceMode::Isolated}};
  job.save();
  // This is a rare repair in the middle of another step, so its set-up runs here, under the Git lock.
  if (!create_workspace_or_undo(job, WorkspaceMode::Isolated)) {
    job.setup_lease.reset();
    job.setup_result = run_setup(job.project, job.task.id, job.repository.child_guard(), job.report.progress);
    std::ignore = create_workspace_or_undo(job, WorkspaceMode::Isolated);
  }
  job.save();
}

bool restore_worktree(Job& job) {
  job.record.needs_revision = true;
  job.record.step = Starting{WorkspaceMode::Isolated};
  job.save();
  return create_workspace_or_undo(job, WorkspaceMode::Isolated);
}

git::Checkout create_worktree(Job& job) {
  const auto folder = job.project.worktree_of(job.task.id).parent_path();
  fs::create_directories(folder);
  // The folder gets a .gitignore of its own, in case the project's line for it is removed.
  sys::write_file(folder.parent_path() / ".gitignore", "*\n");
  return git::add_worktree(job.repository, job.project.worktree_of(job.task.id), job.branch());
}

}  // namespace control_room
