#include "control_room/records/approval_record.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* approval_kind = "approval";
constexpr const char* refused_commit_kind = "refused-by-hooks";

}  // namespace

void list_fields(JsonFields& fields, HookedCommit& hooked) {
  fields.required("commit", hooked.commit);
  fields.required("parent", hooked.parent);
  fields.required("inWorkspace", hooked.in_workspace);
  fields.required("isSigned", hooked.is_signed);
  fields.required("isInDoubt", hooked.needs_clean_rerun);
}

void list_fields(JsonFields& fields, Approval& approval) {
  fields.required("event", approval.event);
  fields.optional("refusal", approval.refusal);
  fields.optional("revision", approval.revision);
  fields.required("selection", approval.selection.paths);
  fields.required("includesPreexisting", approval.selection.includes_preexisting);
  fields.required("onBase", approval.on_base);
  fields.required("foldsCommits", approval.folds_commits);
  fields.required("alteredUserFiles", approval.altered_user_files);
  fields.required("takenOut", as_paths(approval.taken_out));
  fields.required("leftUncommitted", as_paths(approval.left_uncommitted));
  fields.required("changedSinceReview", as_paths(approval.changed_since_review));
  fields.required("unreviewedCommits", approval.unreviewed_commits);
  fields.required("stash", approval.stash);
  fields.optional("hooked", approval.hooked);
  fields.required("candidate", approval.candidate);
  fields.required("candidateBase", approval.candidate_base);
  fields.required("checks", approval.checks);
  fields.optional("repairs", approval.repairs);
}

std::optional<Approval> find_approval(Project& project, TaskId task) {
  return find_record<Approval>(project, task, approval_kind);
}

void save_approval(Project& project, TaskId task, const Approval& approval) {
  project.store().save_record(task, approval_kind, approval);
}

void forget_approval(Project& project, TaskId task) { project.store().save_record(task, approval_kind, {}); }

std::string load_refused_commit(Project& project, TaskId task) {
  return load_record<std::string>(project, task, refused_commit_kind);
}

void save_refused_commit(Project& project, TaskId task, const std::string& description) {
  project.store().save_record(task, refused_commit_kind, description);
}

}  // namespace control_room
