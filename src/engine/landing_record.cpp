#include "landing_record.hpp"

#include <fmt/format.h>

#include "commit_hooks.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/documents.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"
#include "own_change.hpp"

namespace control_room::engine {

namespace {

TaskCondition stands(const Approval& approval) {
  return [&](Ledger&, const Task& task) { return task.approval_event() == approval.event; };
}

// Who approved, by which channel, which tree, what was checked and what landed.
Json describe_landing(Job& job, const store::LogEntry& request, const Approval& approval,
                      const Revision& revision, const ObjectId& base_before, const ObjectId& commit) {
  auto channel = field_text(request.payload, "channel");
  if (channel.empty()) channel = request.caller.empty() ? "terminal" : "codex";
  const bool skipped = request.payload.contains("skipChecks");
  auto checks = commit == approval.candidate && !approval.checks.empty()
                    ? approval.checks
                    : list_remembered_passes(job.project);
  if (skipped || commit.empty() || !has_passed_all(job.project, git::tree_of(job.repository, commit)))
    checks.clear();
  return {{"approvedBy",
           {{"user", sys::user_name()},
            {"channel", channel},
            {"threadId", text_or_null(request.caller)},
            {"userRequestId", text_or_null(field_text(request.payload, "userRequestId"))}}},
          {"approvedAt", request.created_at},
          {"approvedTree", git::stored_tree(job.repository, revision.tree).hex},
          {"checks", checks},
          {"checksSkipped", skipped},
          {"commit", text_or_null(commit.hex)},
          {"baseBefore", text_or_null(base_before.hex)},
          {"baseAfter",
           text_or_null(
               (commit.empty() ? git::find_ref(job.repository, job.project.base().ref()) : commit).hex)}};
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
  Json result{{"committed", committed},
              {"merged", !commit.empty() && !approval.on_base},
              {"commit", text_or_null(commit.hex)},
              {"files", describe_paths(files)},
              {"fileCount", files.size()},
              {"leftUncommitted", describe_paths(approval.left_uncommitted)},
              {"landing", landing}};
  const bool has_commits = revision.head != revision.parent;
  if (!committed)
    result[has_commits || !commit.empty() || !is_empty(repository, revision) ? "alreadyCommitted"
                                                                             : "noUncommittedChanges"] = true;
  if (has_commits && !is_on_base(job.project, repository, revision.head))
    result["savedCommits"] = job.keep("commits", revision.head);
  if (!approval.changed_since_review.empty())
    result["changedSinceReview"] = describe_paths(approval.changed_since_review);

  if (!approval.unreviewed_commits.empty() && !result.contains("savedCommits"))
    result["unreviewedCommits"] = approval.unreviewed_commits;
  if (approval.hooked && git::tree_of(repository, approval.hooked->commit) != revision.tree)
    result["changedByHooks"] =
        describe_paths(git::paths_of(list_made_by_hooks(repository, revision, approval.hooked->commit)));

  auto& record = job.record;
  record.step = {};
  record.conflicts.clear();
  record.format2_approval.reset();
  record.landed = true;
  record.landed_head = approval.on_base ? job.branch_tip() : revision.head;
  record.altered_user_files = record.altered_user_files || approval.altered_user_files;
  // A branch that the Node program squashed onto the base has nothing more to give.
  if (!job.task.approved_commit.empty()) record.landed_head = job.task.approved_commit;
  record.base_commit = base_before;
  job.conclude_if(stands(approval), outcome::landed, std::move(result), [&](Ledger& ledger, Task& task) {
    mark_landed(ledger, task, request.event().kind);
    task.approved_commit = task.landed_commit = commit;
    job.project.store().append_to_series(task.id, "landing", landing);
    save_selection(job.project, task.id, {});
    close_change_requests(job.project, task.id);
    note_documents_at_landing(job.project, task.id);
  });
}

void record_conflict(Job& job, const Approval& approval, const std::vector<std::string>& paths) {
  const auto reason =
      fmt::format("Conflicts with {} in {}", job.project.base().name, sys::abbreviate_list(paths));
  job.conclude_if(stands(approval), outcome::conflicted,
                  {{"committed", false},
                   {"merged", false},
                   {"integrationConflict", true},
                   {"conflicts", describe_paths(paths)}},
                  [&](Ledger& ledger, Task& task) { mark_conflicted(ledger, task, reason); });
}

}  // namespace control_room::engine
