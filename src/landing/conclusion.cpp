#include "conclusion.hpp"

#include "control_room/checks/checks.hpp"
#include "control_room/domain/reported_paths.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/knowledge/documents.hpp"
#include "control_room/landing/commit_hooks.hpp"
#include "control_room/project/base.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/revisions.hpp"

namespace control_room {

namespace {

TaskCondition stands(const Approval& approval) {
  return [&](TaskEdits&, const Task& task) { return task.approval_event() == approval.event; };
}

LandingRecord describe_landing(Job& job, const LogEntry& request, const Approval& approval,
                               const Revision& revision, const ObjectId& base_before,
                               const ObjectId& commit) {
  const auto event = request.event();
  auto channel = event.channel;
  if (channel.empty()) channel = request.caller.empty() ? "terminal" : "codex";
  auto checks = commit == approval.candidate && !approval.checks.empty()
                    ? approval.checks
                    : list_remembered_passes(job.project);
  if (event.skips_checks || commit.empty() ||
      !has_passed_all(job.project, git::tree_of(job.repository, commit)))
    checks.clear();
  return {.approved_by = {sys::user_name(), channel, request.caller, event.user_request},
          .approved_at = request.created_at,
          .approved_tree = git::stored_tree(job.repository, revision.tree),
          .checks = std::move(checks),
          .checks_skipped = event.skips_checks,
          .commit = commit,
          .base_before = base_before,
          .base_after = commit.empty() ? git::find_ref(job.repository, job.project.base().ref()) : commit};
}

}  // namespace

void record_landing(Job& job, const Approval& approval, const ObjectId& base_before, const ObjectId& commit) {
  auto& repository = job.repository;
  const auto request = job.project.store().events().load(approval.event);
  // An older program's landing has no revision.
  const auto revision = approval.revision.value_or(
      Revision{.parent = commit, .head = commit, .tree = git::tree_of(repository, commit)});
  const bool committed = !commit.empty() && commit != revision.head;
  const auto files = commit.empty()
                         ? std::vector<std::string>()
                         : git::paths_of(git::diff_trees(repository, git::tree_of(repository, base_before),
                                                         git::tree_of(repository, commit)));
  const auto landing = describe_landing(job, request, approval, revision, base_before, commit);
  const bool has_commits = revision.head != revision.parent;
  outcome::Landed result{.commit = commit,
                         .committed = committed,
                         .merged = !commit.empty() && !approval.on_base,
                         .files = for_report(files),
                         .file_count = files.size(),
                         .left_uncommitted = for_report(approval.left_uncommitted),
                         .changed_since_review = for_report(approval.changed_since_review),
                         .record = landing};
  result.already_committed =
      !committed && (has_commits || !commit.empty() || !is_empty(repository, revision));
  result.no_uncommitted_changes = !committed && !result.already_committed;
  if (has_commits && !is_on_base(job.project, repository, revision.head)) {
    result.saved_commits = job.keep("commits", revision.head);
  } else {
    result.unreviewed_commits = approval.unreviewed_commits;
  }
  if (approval.hooked && git::tree_of(repository, approval.hooked->commit) != revision.tree)
    result.changed_by_hooks =
        for_report(git::paths_of(list_made_by_hooks(repository, revision, approval.hooked->commit)));

  auto& record = job.record;
  record.step = {};
  record.conflicts.clear();
  record.format2_approval.reset();
  record.landed = true;
  record.landed_head = approval.on_base ? job.branch_tip() : revision.head;
  record.altered_user_files = record.altered_user_files || approval.altered_user_files;
  // The Node program has already squashed this commit onto the base, so the release need not keep the branch.
  if (!job.task.approved_commit.empty()) record.landed_head = job.task.approved_commit;
  record.base_commit = base_before;
  job.conclude_if(stands(approval), std::move(result), [&](TaskEdits& edits, Task& task) {
    mark_landed(edits, task, request.event().kind);
    task.approved_commit = task.landed_commit = commit;
    add_landing(job.project, task.id, landing);
    save_selection(job.project, task.id, {});
    close_change_requests(job.project, task.id);
    note_documents_at_landing(job.project, task.id);
  });
}

void record_undo(Job& job, const Approval& approval, const ObjectId& base_before, const ObjectId& commit) {
  auto& project = job.project;
  auto& repository = job.repository;
  // Its work is the change that would put back what has been taken out.
  const auto parent = commit.empty() ? job.task.base_commit : commit;
  Revision work{.parent = parent,
                .head = parent,
                .tree = git::tree_of(repository, commit.empty() ? job.task.landed_commit : base_before)};
  work.staged = git::tree_of(repository, parent);
  hold_revision(project, repository, job.task, work);

  auto landing = describe_landing(job, project.store().events().load(approval.event), approval,
                                  {.tree = work.staged}, base_before, commit);
  landing.is_undo = true;
  outcome::Undone result{
      .commit = commit,
      .undone_commit = job.task.landed_commit,
      .files = for_report(git::paths_of(git::diff_trees(repository, work.staged, work.tree))),
      .checks = landing.checks};
  for (const auto& each : project.load_open_dependents(job.task.id))
    result.waiting_dependents.push_back(each.id);
  for (const auto& each : project.store().load_done_dependents(job.task.id))
    result.landed_dependents.push_back(each.id);

  if (!job.task.has_workspace) job.record = {.base_commit = parent};
  job.record.step = {};
  job.record.landed = job.task.has_workspace;
  job.conclude_if(stands(approval), result, [&](TaskEdits& edits, Task& task) {
    store_revision(project, task, work);
    task.reviewed_revision = work.number;
    mark_undone(edits, task);
    add_landing(project, task.id, landing);
    for (const auto& dependents : {result.waiting_dependents, result.landed_dependents}) {
      for (const auto id : dependents) {
        log_occurrence(
            project,
            {.task = id, .kind = "DEPENDENCY_UNDONE", .payload = {{"dependencyTaskId", task.id.text()}}});
        if (auto& dependent = edits.edit(id); dependent.has_begun()) add_stands_on(dependent, task.id);
      }
    }
  });
}

void record_conflict(Job& job, const Approval& approval, const std::vector<std::string>& paths) {
  if (!job.task.agent.empty()) {
    job.conclude_if(stands(approval), outcome::Conflicted{for_report(paths), true},
                    [&](TaskEdits& edits, Task& task) {
                      send_back(job.project, edits, task,
                                {approval.revision.value().number, approval.event, for_report(paths)});
                    });
    return;
  }
  const auto reason =
      sys::format("Conflicts with {} in {}", job.project.base().name, sys::abbreviate_list(paths));
  job.conclude_if(stands(approval), outcome::Conflicted{for_report(paths)},
                  [&](TaskEdits& edits, Task& task) { mark_conflicted(edits, task, reason); });
}

}  // namespace control_room
