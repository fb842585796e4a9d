#include "control_room/records/outcomes.hpp"

#include "storage.hpp"

namespace control_room {

namespace outcome {

void list_fields(JsonFields& fields, Started& started) {
  fields.added("recoveredActivation", started.recovered);
}

void list_fields(JsonFields& fields, NotStarted& not_started) { fields.required("error", not_started.error); }

void list_fields(JsonFields& fields, Landed& landed) {
  fields.required("committed", landed.committed);
  fields.required("merged", landed.merged);
  fields.nullable("commit", landed.commit);
  fields.added("files", landed.files);
  fields.added("fileCount", landed.file_count);
  fields.added("leftUncommitted", landed.left_uncommitted);
  fields.optional("landing", landed.record);
  fields.optional("alreadyCommitted", landed.already_committed);
  fields.optional("noUncommittedChanges", landed.no_uncommitted_changes);
  fields.optional("savedCommits", landed.saved_commits);
  fields.optional("changedSinceReview", landed.changed_since_review);
  fields.optional("unreviewedCommits", landed.unreviewed_commits);
  fields.optional("changedByHooks", landed.changed_by_hooks);
}

void list_fields(JsonFields& fields, Conflicted& conflicted) {
  fields.derived("committed", false);
  fields.derived("merged", false);
  fields.derived("integrationConflict", true);
  fields.required("conflicts", conflicted.conflicts);
  fields.optional("sentBack", conflicted.sent_back);
}

void list_fields(JsonFields& fields, Returned& returned) {
  fields.derived("committed", false);
  fields.derived("merged", false);
  fields.required("error", returned.error);
  fields.optional("sentBack", returned.sent_back);
}

void list_fields(JsonFields& fields, Undone& undone) {
  fields.derived("committed", !undone.commit.empty());
  fields.nullable("commit", undone.commit);
  fields.required("undoneCommit", undone.undone_commit);
  fields.required("files", undone.files);
  fields.required("waitingDependents", undone.waiting_dependents);
  fields.required("landedDependents", undone.landed_dependents);
  fields.required("checks", undone.checks);
}

void list_fields(JsonFields& /*fields*/, Restored& /*restored*/) {}

void list_fields(JsonFields& fields, SentBack& sent_back) {
  fields.required("conflicts", sent_back.conflicts);
  fields.nullable("failedCheck", sent_back.failed_check);
}

void list_fields(JsonFields& fields, CarriedOver& carried) {
  fields.required("revision", carried.revision);
  fields.required("keepsApproval", carried.keeps_approval);
}

void list_fields(JsonFields& fields, Released& released) {
  fields.optional("reason", released.kept_for);
  fields.derived(released.kept_for ? "preserved" : "removed", true);
  if (released.kept_for) {
    fields.added("worktreePath", released.worktree);
  } else {
    fields.added("isolated", released.was_isolated);
    fields.added("branchDeleted", released.branch_deleted);
  }
  fields.optional("savedPreexisting", released.saved_preexisting);
  fields.optional("savedUserFiles", released.saved_user_files);
  fields.optional("leftovers", released.leftovers);
}

void list_fields(JsonFields& fields, Synced& synced) {
  fields.required("moved", synced.moved);
  fields.optional("savedCommits", synced.saved_commits);
  fields.required("conflicts", synced.conflicts);
}

void list_fields(JsonFields& fields, SetUp& set_up) { fields.required("passed", set_up.passed); }

void list_fields(JsonFields& fields, Resolved& resolved) {
  fields.required("path", resolved.path);
  fields.required("conflicts", resolved.conflicts);
}

void list_fields(JsonFields& fields, Failed& failed) { fields.required("error", failed.error); }

void to_json(Json& json, const Result& result) {
  std::visit([&](const auto& each) { json = each; }, result);
}

}  // namespace outcome

const Error* Outcome::error() const {
  if (const auto* returned = as<outcome::Returned>()) return &returned->error;
  if (const auto* not_started = as<outcome::NotStarted>()) return &not_started->error;
  const auto* failed = as<outcome::Failed>();
  return failed == nullptr ? nullptr : &failed->error;
}

Outcome log_outcome(Project& project, Outcome outcome) {
  const char* kind = std::visit([](const auto& each) { return each.kind; }, outcome.result);
  outcome.sequence = project.store().events().append(
      {.task = outcome.task, .kind = kind, .cause = outcome.cause, .result = to_text(outcome.result)});
  return outcome;
}

std::optional<Outcome> read_outcome(const LogEntry& entry) {
  if (entry.is_pending() || entry.event_kind()) return std::nullopt;
  auto result = read_alternative<outcome::Result>(entry.kind, parse_json(entry.result));
  if (!result) return std::nullopt;
  return Outcome{entry.task, entry.cause, std::move(*result), entry.sequence};
}

std::vector<Outcome> load_outcomes(Project& project, TaskId task, std::int64_t cause) {
  std::vector<Outcome> outcomes;
  for (const auto& entry : project.store().events().load_outcomes(task, cause))
    outcomes.push_back(read_outcome(entry).value());
  return outcomes;
}

void log_occurrence(Project& project, LogEntry entry) {
  entry.result = to_text({{"action", entry.kind}});
  project.store().events().append(entry);
}

}  // namespace control_room
