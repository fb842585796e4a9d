#include "control_room/records/review_record.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* review_kind = "review";

}  // namespace

void list_fields(JsonFields& fields, Overlap& overlap) {
  fields.required("taskIds", overlap.tasks);
  fields.required("files", overlap.files);
  fields.derived("conflict", !overlap.conflicts.empty());
  fields.added("conflicts", overlap.conflicts);
}

void list_fields(JsonFields& fields, ListedCommit& listed) {
  fields.required("commit", listed.commit);
  fields.required("subject", listed.subject);
  fields.required("files", listed.files);
}

void list_fields(JsonFields& fields, ReviewRecord& review) {
  fields.nullable("summary", review.summary);
  fields.optional("workspaceProblem", review.workspace_problem);
  fields.added("changedFiles", review.changed_files);
  fields.added("preexistingFiles", review.preexisting_files);
  fields.nullable("changedSinceLastReview", review.changed_since_last_review);
  if (!review.workspace_problem.empty()) return;

  fields.optional("revision", review.revision);
  fields.added("tree", review.tree);
  fields.added("changedFileCount", review.changed_file_count);
  fields.added("addedLines", review.added_lines);
  fields.added("removedLines", review.removed_lines);
  fields.added("commits", review.commits);
  fields.added("outOfScopeFiles", review.out_of_scope_files);
  fields.added("forbiddenFiles", review.forbidden_files);
  fields.added("preexistingFilesInCommit", review.preexisting_files_in_commit);
  fields.added("undecidedFiles", review.undecided_files);
  fields.added("excludedFiles", review.excluded_files);
  fields.added("ignoredSourceFiles", review.ignored_source_files);
  fields.added("openConflicts", review.open_conflicts);
  fields.added("overlaps", review.overlaps);
  fields.nullable("previousRevision", review.previous_revision);
}

std::optional<ReviewRecord> find_review(Project& project, TaskId task) {
  return find_record<ReviewRecord>(project, task, review_kind);
}

std::string load_review_summary(Project& project, TaskId task) {
  return load_record<ReviewRecord>(project, task, review_kind).summary;
}

void save_review(Project& project, TaskId task, const ReviewRecord& review) {
  project.store().save_record(task, review_kind, review);
}

}  // namespace control_room
