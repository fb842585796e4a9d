#include "control_room/landing/approval.hpp"

#include <algorithm>

#include "control_room/domain/reported_paths.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/project/base.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/train/base_checks.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"
#include "format2.hpp"

namespace control_room {

namespace {

std::vector<std::string> first_few(std::vector<std::string> paths) {
  paths.resize(std::min(paths.size(), most_listed_paths));
  return paths;
}

// A conflict that has a pending `resolve` counts as resolved.
void expect_resolves(Project& project, const Task& task, WorkspaceRecord& record) {
  for (const auto& [git_work, event] : task.all_git_work()) {
    if (git_work != GitWork::Resolve) continue;
    if (const auto path = find_conflict(record, project.load_event(event).path))
      record.conflicts.erase(*path);
  }
}

// Lists the commits made since the review. They can hold content that the final tree does not show.
void note_unreviewed_commits(Project& project, git::Repository& repository, const Task& task,
                             const Event& request, const OwnChange& change, Approval& approval) {
  if (change.commits.empty() || change.folds_commits) return;
  const auto reviewed = find_revision(project, repository, task.id, task.reviewed_revision);
  if (!reviewed && request.channel.empty()) return;
  for (const auto& commit : change.commits) {
    if (!reviewed || !git::contains(repository, reviewed->head, commit.id))
      approval.unreviewed_commits.push_back(sys::printable(commit.subject));
  }
  approval.unreviewed_commits = first_few(std::move(approval.unreviewed_commits));
  if (!request.tree.empty()) approval.folds_commits = !std::exchange(approval.unreviewed_commits, {}).empty();
}

}  // namespace

bool update_approval(Project& project, TaskId task, Approval& approval) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task);
  if (current.approval_event() != approval.event) return false;
  if (approval.revision && approval.revision->number == 0) {
    store_revision(project, current, *approval.revision);
    project.store().save(current);
  }
  save_approval(project, task, approval);
  transaction.commit();
  return true;
}

Error approval_withdrawn() { return {ErrorCode::WrongState, "The approval was withdrawn.", ""}; }

Approval load_waiting_approval(Project& project, const Task& task) {
  const auto event = task.approval_event();
  auto approval = find_approval(project, task.id);
  return approval && approval->event == event ? std::move(*approval) : Approval{event};
}

bool is_current(Project& project, TaskId task, std::int64_t event) {
  return project.require_task(task).approval_event() == event;
}

Approval read_approval(Project& project, git::Repository& repository, const Task& task,
                       const Event& request) {
  Approval approval{.event = request.sequence, .selection = selection_for(project, task, request)};
  try {
    require_steady_workspace(project, task);
    auto change = read_own_change(project, repository, task, approval.selection);
    expect_resolves(project, task, change.record);
    auto changed = list_changed_since_review(project, repository, task, change);
    approval.refusal = refuse_approval(project, repository, task, request, change, changed);
    if (approval.refusal) return approval;
    approval.changed_since_review = first_few(std::move(changed));
    hold_revision(project, repository, task, change.revision);
    approval.revision = change.revision;
    approval.on_base = git::find_head_branch(change.checkout) == project.base();
    approval.stash = git::find_ref(repository, "refs/stash");
    approval.folds_commits = change.folds_commits;
    note_unreviewed_commits(project, repository, task, request, change, approval);
    approval.altered_user_files = !change.snapshot.altered.empty();
    approval.taken_out = change.taken_out;
    auto& left = change.snapshot.left_out;
    left.insert(left.end(), change.taken_out.begin(), change.taken_out.end());
    approval.left_uncommitted = first_few(std::move(left));
  } catch (const std::exception& failure) {
    approval.refusal = Error::from(failure);
  }
  return approval;
}

std::optional<Approval> read_approval_if_idle(Project& project, const Task& task, const Event& request) {
  const bool will_get_worktree =
      task.git_work != GitWork::None && task.git_work != GitWork::Land && project.has_lost_worktree(task);
  if (task.interrupted || will_get_worktree) return std::nullopt;
  git::Repository repository(project.primary(), git::ForAdding{});
  auto approval = read_approval(project, repository, task, request);
  if (task.git_work == GitWork::None) return approval;
  const auto now = project.require_task(task.id);
  return now.interrupted || now.all_git_work() != task.all_git_work() || now.base_commit != task.base_commit
             ? std::nullopt
             : std::optional(std::move(approval));
}

void complete_approval(Project& project, const Task& task) {
  const auto waiting = find_approval(project, task.id);
  if (!waiting || task.is_being_undone() || waiting->event != task.approval_event() || waiting->revision ||
      waiting->refusal)
    return;
  if (auto approval = read_approval_if_idle(project, task, project.load_event(waiting->event)))
    update_approval(project, task.id, *approval);
}

bool repeats_approval(Project& project, const Task& task, const Event& request) {
  const auto first = project.load_event(task.approval_event());
  const auto approval = find_approval(project, task.id);
  if (!approval || approval->event != first.sequence) return request.payload == first.payload;
  const auto allows_tree = [&](const ObjectId& tree) { return request.tree.empty() || request.tree == tree; };
  const bool has_other_subject = !request.subject.empty() && request.subject != task.proposed_subject;
  if (approval->refusal || first.kind != request.kind || has_other_subject ||
      first.skips_checks != request.skips_checks ||
      selection_for(project, task, request) != approval->selection)
    return false;
  if (!approval->revision) return allows_tree(first.tree);

  git::Repository repository(project.primary());
  if (!allows_tree(git::stored_tree(repository, approval->revision->tree))) return false;
  try {
    const auto tree = read_own_change(project, repository, task, approval->selection).revision.tree;
    return tree == approval->revision->tree ||
           (approval->hooked && tree == git::tree_of(repository, approval->hooked->commit));
  } catch (const std::exception&) {
    return true;  // an unreadable workspace counts as unchanged
  }
}

bool is_landing(Project& project, const Task& task) {
  if (task.approval_event() == 0) return false;
  const auto record = load_workspace_record(project, task);
  const auto* step = record.find_step<Advancing>();
  if (step != nullptr && GitLock::is_held(project)) return true;
  if (step == nullptr && (task.is_being_undone() || (!record.format2_approval && task.landed_commit.empty())))
    return false;
  // The process that was landing it has been killed, so only the base can tell. The base cannot move
  // meanwhile, since the next landing writes to the database first.
  git::Repository repository(project.primary());
  return step != nullptr ? is_on_base(project, repository, step->commit)
                         : !find_landed_earlier(project, repository, task, record).empty();
}

std::optional<Outcome> return_approval(Project& project, TaskId task, std::int64_t event,
                                       const Error& cause) {
  const bool is_fixable = cause.code() == ErrorCode::CheckFailed && !is_base_known_to_fail(project);
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  TaskEdits edits(store);
  auto& current = edits.edit(task);
  if (event == 0 || current.approval_event() != event || is_landing(project, current)) return std::nullopt;
  // A check may fail only on what the hooks make of the commit, which no turn of the agent will put right.
  constexpr std::int64_t most_repairs = 3;
  const auto approval = load_waiting_approval(project, current);
  const bool goes_to_agent =
      is_fixable && !current.agent.empty() && approval.revision && approval.repairs < most_repairs;
  auto returned = log_outcome(project, {task, event, outcome::Returned{cause, goes_to_agent}});
  if (goes_to_agent) {
    send_back(project, edits, current,
              {.revision = approval.revision->number, .approval = event, .failure = cause.what()});
  } else {
    mark_returned(edits, current);
  }
  store.save(std::move(edits).finish());
  transaction.commit();
  return returned;
}

}  // namespace control_room
