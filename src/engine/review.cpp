#include "review.hpp"

#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/overlaps.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"
#include "own_change.hpp"

namespace control_room::engine {

namespace {

std::vector<std::string> united(std::initializer_list<std::vector<std::string>> lists) {
  std::set<std::string> paths;
  for (const auto& list : lists) paths.insert(list.begin(), list.end());
  return {paths.begin(), paths.end()};
}

Json describe_commits(const OwnChange& change) {
  constexpr std::size_t most = 200;
  auto described = Json::array();
  for (const auto& commit : change.commits) {
    if (change.folds_commits || described.size() == most) break;
    described.push_back({{"commit", commit.id.hex},
                         {"subject", sys::printable(commit.subject)},
                         {"files", describe_paths(git::paths_of(commit.changes))}});
  }
  return described;
}

Json describe_revision(Project& project, git::Repository& repository, const Task& task,
                       const OwnChange& change, const Selection& selection) {
  const auto& snapshot = change.snapshot;
  const auto forbidden = list_forbidden(project, task.id, change);
  const auto outside =
      list_in_scope(project.store().load_notes(task.id).card, Scope::Outside, change.record, change.changes);
  const auto changed =
      united({git::paths_of(change.changes), snapshot.own_repositories, snapshot.own_edited_submodules});
  std::vector<std::string> users;
  std::vector<std::string> excluded;
  for (auto& path : united({snapshot.left_out, change.taken_out}))
    (selection.choice_for(path) == Choice::Exclude ? excluded : users).push_back(std::move(path));
  const auto previous = find_revision(project, repository, task.id, task.reviewed_revision);
  return {{"tree", git::stored_tree(repository, change.revision.tree).hex},
          {"changedFiles", describe_paths(changed)},
          {"changedFileCount", changed.size()},
          {"commits", describe_commits(change)},
          {"outOfScopeFiles", describe_paths(united({outside, forbidden}))},
          {"forbiddenFiles", describe_paths(forbidden)},
          {"preexistingFiles",
           describe_paths(united({users, snapshot.altered, change.undecided, change.included}))},
          {"preexistingFilesInCommit", describe_paths(change.included)},
          {"undecidedFiles", describe_paths(change.undecided)},
          {"excludedFiles", describe_paths(excluded)},
          {"ignoredSourceFiles", describe_paths(list_ignored_source(project.primary(), change, selection))},
          {"openConflicts", describe_paths(list_open_conflicts(repository, change.checkout, change.record,
                                                               change.revision.tree))},
          {"overlaps", describe_overlaps(project, task.id)},
          {"previousRevision", previous ? Json(previous->number) : Json()},
          {"changedSinceLastReview",
           previous ? describe_paths(list_changed_between(repository, *previous, change.revision)) : Json()}};
}

}  // namespace

Review prepare_review(Project& project, const Task& task, const Fields& payload) {
  Review review{.selection = load_selection(project, task), .is_repeat = task.state == TaskState::Review};
  review.selection.includes_preexisting = false;
  review.selection.add(payload);
  try {
    git::Repository repository(project.primary(), git::ForAdding{});
    const auto change = hold_own_change(project, repository, task.id, review.selection, git::Ignored::List);
    review.packet = describe_revision(project, repository, task, change, review.selection);
    review.revision = change.revision;
  } catch (const std::exception& failure) {
    // One task's broken workspace must not hold up the requests behind it.
    review.packet = {{"changedFiles", Json::array()},
                     {"preexistingFiles", Json::array()},
                     {"workspaceProblem", Error::from(failure).message_and_hint()},
                     {"changedSinceLastReview", nullptr}};
  }
  return review;
}

void store_review(Project& project, Task& task, Review review, const Fields& payload) {
  if (review.revision) {
    store_revision(project, task, *review.revision);
    task.reviewed_revision = review.revision->number;
    review.packet["revision"] = task.reviewed_revision;
    project.store().save(task);
  }
  // Presenting the same work again does not need its report repeated.
  review.packet["summary"] =
      text_or_null(review.is_repeat && !payload.contains("summary") ? load_review_summary(project, task.id)
                                                                    : field_text(payload, "summary"));
  project.store().save_document(task.id, "review", review.packet);
  save_selection(project, task.id, review.selection);
  close_change_requests(project, task.id);
}

}  // namespace control_room::engine
