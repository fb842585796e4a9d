#include "approval.hpp"

#include "approval_guards.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"
#include "format2.hpp"
#include "git_session.hpp"
#include "stored_paths.hpp"

namespace control_room::engine {

namespace {

constexpr const char* document = "approval";

Json serialize(const Approval& approval) {
  Json stored{{"event", approval.event},
              {"selection", approval.selection.paths},
              {"includesPreexisting", approval.selection.includes_preexisting},
              {"onBase", approval.on_base},
              {"foldsCommits", approval.folds_commits},
              {"alteredUserFiles", approval.altered_user_files},
              {"takenOut", write_paths(approval.taken_out)},
              {"leftUncommitted", write_paths(approval.left_uncommitted)},
              {"changedSinceReview", write_paths(approval.changed_since_review)},
              {"unreviewedCommits", approval.unreviewed_commits},
              {"stash", approval.stash.hex},
              {"candidate", approval.candidate.hex},
              {"candidateBase", approval.candidate_base.hex},
              {"checks", approval.checks}};
  if (approval.refusal) stored["refusal"] = describe_error(*approval.refusal);
  if (approval.revision) stored["revision"] = engine::serialize(*approval.revision);
  if (const auto& hooked = approval.hooked) {
    stored["hooked"] = {{"commit", hooked->commit.hex},
                        {"parent", hooked->parent.hex},
                        {"inWorkspace", hooked->in_workspace},
                        {"isSigned", hooked->is_signed},
                        {"isInDoubt", hooked->is_in_doubt}};
  }
  return stored;
}

Approval deserialize_approval(const Json& stored) {
  Approval approval{.event = stored.at("event").get<std::int64_t>(),
                    .on_base = stored.at("onBase").get<bool>(),
                    .folds_commits = stored.at("foldsCommits").get<bool>(),
                    .altered_user_files = stored.at("alteredUserFiles").get<bool>(),
                    .taken_out = read_paths(stored.at("takenOut")),
                    .left_uncommitted = read_paths(stored.at("leftUncommitted")),
                    .changed_since_review = read_paths(stored.at("changedSinceReview")),
                    .unreviewed_commits = stored.at("unreviewedCommits").get<std::vector<std::string>>(),
                    .stash = id_at(stored, "stash"),
                    .candidate = id_at(stored, "candidate"),
                    .candidate_base = id_at(stored, "candidateBase")};
  stored.at("selection").get_to(approval.selection.paths);
  stored.at("includesPreexisting").get_to(approval.selection.includes_preexisting);
  stored.at("checks").get_to(approval.checks);
  if (const auto& refusal = member(stored, "refusal"); !refusal.is_null())
    approval.refusal = read_error(refusal);
  if (const auto& revision = member(stored, "revision"); !revision.is_null())
    approval.revision = read_revision(revision);
  if (const auto& hooked = member(stored, "hooked"); !hooked.is_null()) {
    approval.hooked = {id_at(hooked, "commit"), id_at(hooked, "parent"), hooked.at("inWorkspace").get<bool>(),
                       hooked.at("isSigned").get<bool>(), hooked.at("isInDoubt").get<bool>()};
  }
  return approval;
}

std::vector<std::string> first_few(std::vector<std::string> paths) {
  paths.resize(std::min(paths.size(), most_listed_paths));
  return paths;
}

// A `resolve` that was asked for first counts, although it has not been carried out yet.
void expect_resolves(Project& project, const Task& task, WorkspaceRecord& record) {
  for (const auto& [duty, event] : task.duties()) {
    if (duty != Duty::Resolve) continue;
    if (const auto path =
            find_conflict(record, field_text(project.store().events().load(event).payload, "path")))
      record.conflicts.erase(*path);
  }
}

// A tree says nothing of the commits that lead to it, and one of them may hold what a later one removes.
void note_unreviewed_commits(Project& project, git::Repository& repository, const Task& task,
                             const Event& request, const OwnChange& change, Approval& approval) {
  if (change.commits.empty() || change.folds_commits) return;
  const auto reviewed = find_revision(project, repository, task.id, task.reviewed_revision);
  if (!reviewed && !request.payload.contains("channel")) return;
  for (const auto& commit : change.commits) {
    if (!reviewed || !git::contains(repository, reviewed->head, commit.id))
      approval.unreviewed_commits.push_back(sys::printable(commit.subject));
  }
  approval.unreviewed_commits = first_few(std::move(approval.unreviewed_commits));
  if (request.payload.contains("tree"))
    approval.folds_commits = !std::exchange(approval.unreviewed_commits, {}).empty();
}

}  // namespace

std::optional<Approval> find_approval(Project& project, TaskId task) {
  const auto stored = project.store().load_document(task, document);
  return stored.is_null() ? std::nullopt : std::optional(deserialize_approval(stored));
}

void save_approval(Project& project, TaskId task, const Approval& approval) {
  project.store().save_document(task, document, serialize(approval));
}

void forget_approval(Project& project, TaskId task) { project.store().save_document(task, document, {}); }

bool update_approval(Project& project, TaskId task, Approval& approval) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.store().require_task(task);
  if (current.approval_event() != approval.event) return false;
  if (approval.revision && approval.revision->number == 0) {
    store_revision(project, current, *approval.revision);
    project.store().save(current);
  }
  save_approval(project, task, approval);
  transaction.commit();
  return true;
}

bool is_current(Project& project, TaskId task, std::int64_t event) {
  return project.store().require_task(task).approval_event() == event;
}

Approval read_approval(Project& project, git::Repository& repository, const Task& task,
                       const Event& request) {
  Approval approval{.event = request.sequence, .selection = selection_for(project, task, request)};
  try {
    require_steady_workspace(project, task);
    auto change = read_own_change(project, repository, task, approval.selection);
    require_as_shown(project, repository, task, request, change);
    expect_resolves(project, task, change.record);
    approval.changed_since_review =
        first_few(require_fit_to_approve(project, repository, task, request, change));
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

std::optional<Approval> read_approval_if_still(Project& project, const Task& task, const Event& request) {
  const bool will_get_worktree =
      task.duty != Duty::None && task.duty != Duty::Land && project.has_lost_worktree(task);
  if (task.interrupted || will_get_worktree) return std::nullopt;
  git::Repository repository(project.primary(), git::ForAdding{});
  auto approval = read_approval(project, repository, task, request);
  if (task.duty == Duty::None) return approval;
  const auto now = project.store().require_task(task.id);
  return now.interrupted || now.duties() != task.duties() || now.base_commit != task.base_commit
             ? std::nullopt
             : std::optional(std::move(approval));
}

void complete_approval(Project& project, const Task& task) {
  const auto waiting = find_approval(project, task.id);
  if (!waiting || waiting->event != task.approval_event() || waiting->revision || waiting->refusal) return;
  if (auto approval =
          read_approval_if_still(project, task, project.store().events().load(waiting->event).event()))
    update_approval(project, task.id, *approval);
}

bool repeats_approval(Project& project, const Task& task, const Event& request) {
  const auto first = project.store().events().load(task.approval_event()).event();
  const auto approval = find_approval(project, task.id);
  if (!approval || approval->event != first.sequence) return request.payload == first.payload;
  const auto agrees = [&](const char* key, const std::string& value) {
    return !request.payload.contains(key) || request.payload.at(key) == value;
  };
  if (approval->refusal || first.kind != request.kind || !agrees("commitMessage", task.proposed_subject) ||
      first.payload.contains("skipChecks") != request.payload.contains("skipChecks") ||
      selection_for(project, task, request) != approval->selection)
    return false;
  if (!approval->revision) return agrees("tree", field_text(first.payload, "tree"));

  git::Repository repository(project.primary());
  if (!agrees("tree", git::stored_tree(repository, approval->revision->tree).hex)) return false;
  try {
    const auto tree = read_own_change(project, repository, task, approval->selection).revision.tree;
    return tree == approval->revision->tree ||
           (approval->hooked && tree == git::tree_of(repository, approval->hooked->commit));
  } catch (const std::exception&) {
    return true;  // a workspace that cannot be read has nothing newer to offer
  }
}

bool is_landing(Project& project, const Task& task) {
  if (task.state != TaskState::Approved) return false;
  const auto record = load_record(project, task);
  const auto* step = std::get_if<Advancing>(&record.step);
  if (step != nullptr && GitSession::is_held(project)) return true;
  if (step == nullptr && !record.format2_approval && task.landed_commit.empty()) return false;
  // Whoever was landing it has been killed, and the next one must write to the database before the base
  // moves.
  git::Repository repository(project.primary());
  return step != nullptr ? is_on_base(project, repository, step->commit)
                         : !find_landed_earlier(project, repository, task, record).empty();
}

Json describe_return(const Error& cause) {
  return {{"committed", false}, {"merged", false}, {"error", describe_error(cause)}};
}

std::optional<store::LogEntry> return_approval(Project& project, TaskId task, std::int64_t event,
                                               const Error& cause) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  Ledger ledger(store);
  auto& current = ledger.edit(task);
  if (event == 0 || current.approval_event() != event || is_landing(project, current)) return std::nullopt;
  store::LogEntry entry{
      .task = task, .kind = outcome::returned, .cause = event, .result = describe_return(cause)};
  entry.sequence = store.events().append(entry);
  mark_returned(ledger, current);
  store.save(std::move(ledger).finish());
  transaction.commit();
  return entry;
}

}  // namespace control_room::engine
