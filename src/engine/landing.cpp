#include "landing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "control_room/domain/rules.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/documents.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/git/commits.hpp"
#include "control_room/sys/text.hpp"
#include "landing_guards.hpp"
#include "landing_record.hpp"
#include "sync.hpp"
#include "workspace.hpp"

namespace control_room::engine {
namespace {

constexpr int most_rounds = 20;

Json describe_failure(const char* key, Json detail) {
  return {{"committed", false}, {"merged", false}, {key, std::move(detail)}};
}

class Landing {
 public:
  Landing(Job& job, const Json& check_results)
      : job_(job),
        check_results_(check_results),
        repository_(job.repository),
        base_(job.project.base()),
        request_(job.project.store().events().load(job.task.duty_event).event()),
        reason_(fmt::format("control-room approval {}", request_.sequence)) {}

  std::optional<Trial> run() {
    try {
      if (!find_landed()) attempt();
    } catch (const std::exception& failure) {
      // Once the base has the commit, nothing may undo it.
      if (!find_landed()) {
        give_back(Error::from(failure));
        return std::nullopt;
      }
    }
    if (!trial_) conflicts_.empty() ? finish() : block();
    return trial_;
  }

 private:
  Approval& approval() { return job_.record.approval.value(); }
  ObjectId tree_of(const ObjectId& commit) { return git::tree_of(repository_, commit); }

  // Every commit that this approval has made, newest first.
  std::vector<ObjectId> list_own_commits() {
    std::vector<ObjectId> commits;
    for (auto& update : git::read_reflog(repository_, job_.branch().ref())) {
      if (update.reason.starts_with(reason_ + ":")) commits.push_back(std::move(update.target));
    }
    return commits;
  }

  // The one that the worker branch is on, if it is.
  ObjectId find_own_commit() {
    const auto tip = job_.branch_tip();
    const auto commits = list_own_commits();
    return std::find(commits.begin(), commits.end(), tip) != commits.end() ? tip : ObjectId{};
  }

  bool find_landed() {
    auto commits = job_.record.approval ? list_own_commits() : std::vector<ObjectId>();
    // The Node program may have stopped between landing a commit and saying so.
    if (!job_.task.landed_commit.empty()) commits.push_back(job_.task.landed_commit);
    for (const auto& commit : commits) {
      if (git::contains(repository_, git::find_ref(repository_, base_.ref()), commit)) landed_ = commit;
    }
    return !landed_.empty();
  }

  void attempt() {
    checkout_ = require_steady_workspace(job_.project, job_.task);
    git::require_index_free(checkout_);
    if (!job_.record.approval) close_abandoned_trial(job_);
    clear_trial(job_);
    if (const auto failure = find_check_failure(check_results_)) throw Error(*failure);
    committer_.emplace(repository_, checkout_);
    if (!job_.record.approval) snapshot();
    if (git::find_head_branch(checkout_) == base_) step_off_base();
    for (int round = 0; round < most_rounds; ++round) {
      if (advance()) return;
    }
    throw Error("BASE_KEEPS_MOVING", "Other commits keep arriving on " + base_.name + ".",
                "Approve again when they have stopped.");
  }

  void snapshot() {
    const bool inclusive = job_.task.includes_preexisting || request_.payload.contains("includePreexisting");
    const auto taken = take_snapshot(repository_, checkout_, job_.record,
                                     inclusive ? UserChanges::Include : UserChanges::LeaveOut);
    if (request_.payload.contains("tree"))
      require_as_shown(repository_, job_.task.id, taken, request_.payload.at("tree"));
    require_no_conflicts(repository_, checkout_, job_.record, taken);
    require_committable(taken);
    hashed_at_ = taken.scan.started_at;
    job_.record.altered_user_files = job_.record.altered_user_files || !taken.altered.empty();
    job_.record.approval = {.parent = taken.head,
                            .tree = taken.tree,
                            .staged = taken.staged,
                            .approved_tree = taken.tree,
                            .made_on_base = git::find_head_branch(checkout_) == base_,
                            .had_changes = !taken.own.empty(),
                            .left_uncommitted = taken.left_out};
    job_.save([&](Ledger&, Task& task) {
      if (task.state != TaskState::Approved)
        throw Error("WRONG_STATE", "The approval was withdrawn.", next_step(task));
    });
  }

  // Changes made on the base are committed on the worker branch like any others, so that a refused commit
  // never shows on the base.
  void step_off_base() {
    const auto head = git::head_commit(repository_, checkout_);
    if (!approval().made_on_base || !git::contains(repository_, head, approval().parent))
      throw workspace_changed();
    // The user has committed here since the snapshot, so the files already hold both changes.
    const auto merged =
        merge_onto(job_, checkout_, {approval().parent, approval().parent, approval().tree}, head);
    if (!merged.conflicts.empty()) throw workspace_changed();
    if (!job_.follow_base(head)) {
      throw Error("WRONG_BRANCH",
                  fmt::format("{} is on {}, but {} has commits of its own.", checkout_.folder.string(),
                              base_.name, job_.branch().name),
                  fmt::format("Run `git switch {}` there, then approve again.", job_.branch().name));
    }

    approval().staged =
        git::apply_changes(repository_, tree_of(head),
                           git::diff_trees(repository_, tree_of(approval().parent), approval().staged));
    approval().parent = head;
    approval().tree = merged.tree;
    job_.save();
    git::set_head(repository_, checkout_, job_.branch());
  }

  [[nodiscard]] Error workspace_changed() const {
    return {"WORKSPACE_CHANGED",
            "Someone committed or switched branch in " + checkout_.folder.string() + " after the approval.",
            "Look at `control-room diff " + job_.task.id.text() + "`, then approve again."};
  }

  // Takes the next step from where the repository stands, and says whether that was the last.
  bool advance() {
    const auto base_tip = require_base_tip(job_.project, repository_, job_.record.base_commit);
    const Standing standing{find_fork_point(job_.project, repository_, job_.task.id, job_.record.base_commit,
                                            approval().parent, base_tip),
                            approval().parent, approval().tree, approval().staged};
    auto commit = find_own_commit();
    if (commit.empty() && job_.branch_tip() != standing.head) throw workspace_changed();
    if (commit.empty() && standing.head == standing.base_commit && standing.tree == tree_of(standing.head)) {
      stage(standing.head);
      if (standing.head != job_.record.base_commit)
        landed_ = standing.head;  // its own commits are on the base
      return true;
    }
    // A commit made by hand during a conflict may hold markers, even if a later one removes them.
    const bool must_squash = job_.record.has_had_markers && standing.head != standing.base_commit;
    if (standing.base_commit != base_tip || must_squash)
      return commit.empty() ? !catch_up(standing, base_tip) : start_over(commit);

    if (commit.empty()) commit = standing.tree == tree_of(standing.head) ? standing.head : make_commit();
    if (commit != standing.head && tree_of(commit) == tree_of(standing.head))
      return start_over(commit);  // a hook undid it all
    require_nothing_swept_in(job_, commit);
    require_fit_to_land(job_, base_tip, commit);
    stage(commit);
    if (!request_.payload.contains("skipChecks") && !has_passed_all(job_.project, tree_of(commit))) {
      trial_ = prepare_trial(job_, checkout_, tree_of(commit), base_tip);
      return true;
    }
    if (!advance_base(base_tip, commit)) return find_landed();
    job_.record.base_commit = base_tip;
    landed_ = commit;
    return true;
  }

  // Brings the index to `commit` at the task's paths. The user's own staging stays as it is.
  void stage(const ObjectId& commit) {
    git::stage_changes(repository_, checkout_,
                       git::diff_trees(repository_, approval().staged, tree_of(commit)), hashed_at_);
  }

  // False if the merge conflicts, which leaves the workspace untouched.
  bool catch_up(const Standing& standing, const ObjectId& base_tip) {
    auto merged = merge_onto(job_, checkout_, standing, base_tip);
    conflicts_ = std::move(merged.conflicts);
    if (!conflicts_.empty()) return false;
    auto after = job_.record;
    auto& moved = after.approval.value();
    moved.parent = base_tip;
    moved.tree = merged.tree;
    if (standing.head != standing.base_commit) moved.before_squash = standing;
    shift_onto(job_, checkout_, standing, base_tip, merged.tree, std::move(after));
    return true;
  }

  // Takes our commit back. What the hooks made of the files is now the approved tree.
  bool start_over(const ObjectId& commit) {
    require_nothing_swept_in(job_, commit);
    approval().tree = tree_of(commit);
    job_.save();
    uncommit(commit);
    return false;
  }

  ObjectId make_commit() {
    auto subject = field_text(request_.payload, "commitMessage");
    if (subject.empty()) subject = job_.task.proposed_subject;
    if (subject.empty()) {
      throw Error(
          "SUBJECT_REQUIRED", "There are changes to commit, and no subject was given or proposed at review.",
          fmt::format("Run `control-room approve {} -m 'What the change does'`.", job_.task.id.text()));
    }
    auto& committer = committer_.value();
    const auto parent = approval().parent;
    if (committer.runs_programs()) {
      job_.keep("work", git::write_private_commit(repository_, approval().tree, parent,
                                                  job_.task.id.text() + " as approved"));
    }
    auto commit = committer.commit({job_.branch(), parent, approval().tree, subject, reason_});
    if (commit != find_own_commit() || commit.empty()) throw workspace_changed();
    return commit;
  }

  // False if the base has moved.
  bool advance_base(const ObjectId& base_tip, const ObjectId& commit) {
    const git::RefUpdate update{base_.ref(), base_tip, commit};
    const auto reason = "control-room: land " + job_.task.id.text();
    const auto checkouts = git::list_checkouts_of(repository_.primary(), base_);
    if (checkouts.empty()) return git::try_update_ref(repository_, update, reason);

    const auto where = checkouts.front().folder.string();
    if (checkouts.size() > 1) {
      throw Error("BASE_BUSY",
                  fmt::format("{} is checked out in both {} and {}.", base_.name, where,
                              checkouts[1].folder.string()),
                  "Switch one of them to another branch, then approve again.");
    }
    if (const auto operation = git::find_operation_in_progress(checkouts.front())) {
      throw Error("BASE_BUSY",
                  fmt::format("A `git {}` on {} is in progress in {}.", *operation, base_.name, where),
                  "Finish or abort it, then approve again.");
    }
    return git::try_move(repository_, {.checkout = checkouts.front(),
                                       .files_from = tree_of(base_tip),
                                       .files_to = tree_of(commit),
                                       .index_to = tree_of(commit),
                                       .ref = update,
                                       .reason = reason});
  }

  void uncommit(const ObjectId& commit) {
    const auto parent = approval().parent;
    git::update_ref(repository_, {job_.branch().ref(), commit, parent}, "control-room: take the commit back");
    // If another program has the index, we never staged anything; and a staged change would do no harm.
    if (checkout_.folder.empty() || sys::is_present(checkout_.git_dir / "index.lock") ||
        git::find_head_branch(checkout_) != job_.branch()) {
      return;
    }
    git::stage_changes(repository_, checkout_,
                       git::diff_trees(repository_, tree_of(commit), approval().staged), std::nullopt);
  }

  // Leaves the workspace as the approval found it, except that a sync which squashed nothing stands.
  void undo() {
    if (!job_.record.approval) return;
    if (const auto commit = find_own_commit(); !commit.empty()) uncommit(commit);
    const auto undone = approval();
    if (!checkout_.folder.empty() && git::find_head_branch(checkout_) == job_.branch()) {
      if (undone.before_squash) restore_commits(undone, *undone.before_squash);
      if (undone.made_on_base && job_.branch_tip() == git::find_ref(repository_, base_.ref()))
        git::set_head(repository_, checkout_, base_);
    }
    job_.record.approval.reset();
  }

  void restore_commits(const Approval& undone, const Standing& original) {
    auto after = job_.record;
    after.base_commit = original.base_commit;
    after.approval = {.parent = original.head,
                      .tree = original.tree,
                      .staged = original.staged,
                      .had_changes = true,
                      .left_uncommitted = undone.left_uncommitted};
    try {
      shift(job_,
            {.checkout = checkout_,
             .files_from = undone.tree,
             .files_to = original.tree,
             .index_to = original.staged,
             .index_from = undone.staged,
             .ref = git::RefUpdate{job_.branch().ref(), undone.parent, original.head},
             .reason = "control-room: restore commits"},
            std::move(after));
      git::set_ref(repository_, job_.kept_name("commits", original.head), {});
    } catch (const Error& failure) {
      job_.warn(
          fmt::format("its commits are now uncommitted changes on the latest base, and are kept as {}. {}",
                      job_.kept_name("commits", original.head), failure.what()));
    }
  }

  void give_back(const Error& cause) {
    if (job_.project.store().require_task(job_.task.id).state != TaskState::Approved) return;
    undo();
    job_.conclude(outcome::returned, describe_failure("error", describe_error(cause)), mark_returned);
  }

  void block() {
    undo();
    auto result = describe_failure("integrationConflict", true);
    result["conflicts"] = describe_paths(conflicts_);
    job_.conclude(outcome::conflicted, std::move(result), [&](Ledger& ledger, Task& task) {
      mark_conflicted(ledger, task,
                      fmt::format("Conflicts with {} in {}", base_.name, sys::abbreviate_list(conflicts_)));
    });
  }

  void finish() {
    const auto approved = job_.record.approval.value_or(Approval{.parent = landed_});
    const bool committed = !landed_.empty() && landed_ != approved.parent;
    const auto files =
        landed_.empty()
            ? std::vector<std::string>()
            : git::paths_of(git::diff_trees(repository_, tree_of(job_.record.base_commit), tree_of(landed_)));
    Json result{{"committed", committed},
                {"merged", !landed_.empty() && !approved.made_on_base},
                {"commit", text_or_null(landed_.hex)},
                {"files", describe_paths(files)},
                {"fileCount", files.size()},
                {"leftUncommitted", describe_paths(approved.left_uncommitted)}};
    const bool had_work = approved.had_changes || approved.before_squash || !landed_.empty();
    if (!committed) result[had_work ? "alreadyCommitted" : "noUncommittedChanges"] = true;
    if (approved.before_squash)
      result["savedCommits"] = job_.kept_name("commits", approved.before_squash->head);

    result["landing"] = describe_landing(job_, approved, landed_, check_results_);
    const auto record = result["landing"];

    job_.record.approval.reset();
    job_.record.conflicts.clear();
    job_.record.landed = true;
    // A branch that the Node program squashed onto the base has nothing more to give.
    if (!job_.task.approved_commit.empty()) job_.record.base_commit = job_.task.approved_commit;
    job_.conclude(outcome::landed, std::move(result), [&](Ledger& ledger, Task& task) {
      mark_landed(ledger, task, request_.kind);
      task.approved_commit = task.landed_commit = landed_;
      job_.project.store().append_to_series(task.id, "landing", record);
      job_.project.store().save_document(task.id, "reviewed-versions", {});
      close_change_requests(job_.project, task.id);
      note_documents_at_landing(job_.project, task.id);
    });
  }

  Job& job_;
  const Json& check_results_;
  git::Repository& repository_;
  Branch base_;
  Event request_;
  std::string reason_;
  git::Checkout checkout_;
  std::optional<git::Committer> committer_;
  std::optional<fs::file_time_type> hashed_at_;  // only if this process took the snapshot
  std::vector<std::string> conflicts_;
  std::optional<Trial> trial_;
  ObjectId landed_;  // empty if there was nothing to land
};

}  // namespace

std::optional<Trial> land(Job& job, const Json& check_results) { return Landing(job, check_results).run(); }

void return_unbegun_approval(Project& project, Settlement& settlement, TaskId id, const Error& cause) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  Ledger ledger(store);
  auto& task = ledger.edit(id);
  if (task.state != TaskState::Approved || load_record(project, task).approval) return;
  store::LogEntry entry{.task = id,
                        .kind = outcome::returned,
                        .cause = task.duty_event,
                        .result = describe_failure("error", describe_error(cause))};
  entry.sequence = store.events().append(entry);
  mark_returned(ledger, task);
  store.save(std::move(ledger).finish());
  transaction.commit();
  settlement.outcomes.push_back(std::move(entry));
}

}  // namespace control_room::engine
