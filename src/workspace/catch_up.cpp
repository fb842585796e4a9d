#include "control_room/workspace/catch_up.hpp"

#include <algorithm>

#include "control_room/git/scan.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/revisions.hpp"

namespace control_room {

namespace {

class Planner {
 public:
  Planner(git::Repository& repository, const git::Checkout& checkout, const Approval& approval,
          const ObjectId& target)
      : repository_(repository),
        checkout_(checkout),
        approval_(approval),
        revision_(approval.revision.value()),
        approved_head_(git::tree_of(repository, revision_.head)),
        head_(git::tree_of(repository, git::head_commit(repository, checkout))),
        hooked_(approval.hooked && approval.hooked->in_workspace
                    ? git::tree_of(repository, approval.hooked->commit)
                    : revision_.tree),
        target_(git::tree_of(repository, target)) {}

  CatchUp plan() {
    std::vector<git::Change> as_found;
    std::vector<git::Change> edits;
    std::vector<std::string> brought_back;
    const auto files = read_doubtful_files();
    const bool was_cleared = is_cleared(files);
    for (const auto& [path, found] : files) {
      as_found.push_back({path, {}, found});
      if (found == at(revision_.tree, path) || found == at(hooked_, path) || found == at(target_, path))
        continue;
      if (was_cleared && found == at(approved_head_, path)) {
        brought_back.push_back(path);
      } else {
        edits.push_back({path, {}, found});
      }
    }
    CatchUp plan{{.checkout = checkout_,
                  .files_from = git::apply_changes(repository_, revision_.tree, std::move(as_found)),
                  .files_to = target_,
                  .index_to = target_,
                  .index_from = staged()}};
    plan.brought_back = std::move(brought_back);
    plan.files_match_index = edits.empty() && approval_.taken_out.empty();
    if (!edits.empty()) keep_edits(std::move(edits), plan);
    return plan;
  }

 private:
  git::Entry at(const ObjectId& tree, const std::string& path) {
    return git::file_at(repository_, tree, path);
  }

  // After a stash or a hard reset the approved files are simply gone, which is no edit to them.
  bool is_cleared(const git::Entries& files) {
    if (files.empty()) return false;
    const auto approved = git::diff_trees(repository_, approved_head_, revision_.tree);
    return git::find_ref(repository_, "refs/stash") != approval_.stash ||
           std::all_of(approved.begin(), approved.end(), [&](const git::Change& change) {
             return files.contains(change.path) && files.at(change.path) == change.before;
           });
  }

  // What is on disk, wherever it may not be as approved.
  git::Entries read_doubtful_files() {
    git::Entries doubtful;
    git::Entries found;
    if (!find_untouched_files(repository_, checkout_, revision_)) {
      for (const auto& change : git::diff_trees(repository_, approved_head_, revision_.tree))
        doubtful[change.path] = change.after;
    }
    for (const auto& change : git::diff_trees(repository_, revision_.tree, hooked_))
      doubtful[change.path] = change.after;
    for (const auto& change : git::diff_trees(repository_, approved_head_, head_)) {
      // A file that came with the base, and was never the task's, needs no reading.
      const bool is_the_bases =
          at(target_, change.path) == change.after && at(revision_.tree, change.path) == change.before;
      (is_the_bases ? found : doubtful)[change.path] = change.after;
    }
    for (const auto& path : approval_.taken_out) doubtful.erase(path);
    std::erase_if(doubtful, [](const auto& each) { return each.second.is_submodule(); });
    found.merge(git::read_files(repository_, checkout_, doubtful));
    return found;
  }

  void keep_edits(std::vector<git::Change> edits, CatchUp& plan) {
    const auto merged = git::merge_trees(repository_, checkout_, hooked_, target_,
                                         git::apply_changes(repository_, hooked_, edits));
    for (auto& edit : edits) {
      const auto result = at(merged.tree, edit.path);
      const bool conflicts =
          std::find(merged.conflicts.begin(), merged.conflicts.end(), edit.path) != merged.conflicts.end();
      if (conflicts) plan.left_behind.push_back(edit.path);
      // Where the base has renamed the file, the edit stays under the old name.
      if (!conflicts && result.exists()) edit.after = result;
    }
    plan.move.files_to = git::apply_changes(repository_, target_, std::move(edits));
  }

  // HEAD's tree, with whatever the task staged that must now be replaced.
  ObjectId staged() {
    if (!git::has_object(repository_, revision_.staged)) return head_;
    auto changes = git::diff_trees(repository_, approved_head_, revision_.staged);
    std::erase_if(changes,
                  [&](const git::Change& change) { return at(target_, change.path) == change.after; });
    return git::apply_changes(repository_, head_, std::move(changes));
  }

  git::Repository& repository_;
  const git::Checkout& checkout_;
  const Approval& approval_;
  const Revision& revision_;
  ObjectId approved_head_;  // these four are trees
  ObjectId head_;
  ObjectId hooked_;
  ObjectId target_;
};

}  // namespace

CatchUp plan_catch_up(git::Repository& repository, const git::Checkout& checkout, const Approval& approval,
                      const ObjectId& target) {
  return Planner(repository, checkout, approval, target).plan();
}

void warn_of_surprises(Job& job, const CatchUp& plan) {
  if (!plan.brought_back.empty())
    job.warn("these had been stashed or reset after the approval, and now have the version that landed: " +
             sys::abbreviate_list(plan.brought_back) + ".");
  if (plan.left_behind.empty()) return;
  job.warn(
      "these were edited after the approval, where the base changed them too, so they are left as they are "
      "and lack the base's change: " +
      sys::abbreviate_list(plan.left_behind) + ".");
}

void catch_up(Job& job, const git::Checkout& checkout, const Approval& approval) {
  auto& repository = job.repository;
  const auto& base = job.project.base();
  const auto base_tip = git::find_ref(repository, base.ref());
  const auto tip = job.branch_tip();
  if (base_tip.empty() || git::find_head_branch(checkout) != job.branch()) return;
  const bool has_moved = tip != job.record.landed_head;
  const bool is_past_landing =
      has_moved && !job.task.landed_commit.empty() && git::contains(repository, tip, job.task.landed_commit);
  if (is_past_landing || (has_moved && tip == base_tip)) return;

  auto plan = plan_catch_up(repository, checkout, approval, base_tip);
  const bool has_later_commits = has_moved && !git::contains(repository, base_tip, tip);
  const auto kept = has_later_commits ? job.keep("commits", tip) : "";
  auto& move = plan.move;
  if (job.task.mode == WorkspaceMode::Shared && git::list_checkouts_of(job.project.primary(), base).empty()) {
    move.head = base;
  } else {
    move.ref = {job.branch().ref(), tip, base_tip};
    move.reason = "control-room: follow the landing";
  }
  if (move.head && move.files_from == move.files_to) {
    // With no file to write there is nothing to take back after a crash, so no journal is needed.
    git::stage_changes(repository, checkout,
                       git::diff_trees(repository, move.index_from.value(), move.index_to),
                       plan.files_match_index && !has_moved ? git::Files::Matching : git::Files::Unknown);
    git::set_head(repository, checkout, base);
  } else {
    git::perform_move(repository, move);
  }
  warn_of_surprises(job, plan);
  if (has_later_commits)
    job.warn(
        "what was committed there after the approval is still in the files, uncommitted; the commits are "
        "kept as " +
        kept + ".");
}

}  // namespace control_room
