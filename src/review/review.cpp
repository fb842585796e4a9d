#include "control_room/review/review.hpp"

#include <initializer_list>

#include "control_room/domain/reported_paths.hpp"
#include "control_room/git/line_changes.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/review/overlaps.hpp"
#include "control_room/review/own_change.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

namespace {

std::vector<std::string> united(std::initializer_list<std::vector<std::string>> lists) {
  std::set<std::string> paths;
  for (const auto& list : lists) paths.insert(list.begin(), list.end());
  return {paths.begin(), paths.end()};
}

std::vector<ListedCommit> list_kept_commits(const OwnChange& change) {
  constexpr std::size_t most = 200;
  std::vector<ListedCommit> listed;
  for (const auto& commit : change.commits) {
    if (change.folds_commits || listed.size() == most) break;
    listed.push_back({commit.id, sys::printable(commit.subject), for_report(git::paths_of(commit.changes))});
  }
  return listed;
}

void count_lines(git::Repository& repository, const std::vector<git::Change>& changes, ReviewRecord& record) {
  const auto text_of = [&](const git::Entry& entry) {
    return entry.is_blob() && git::has_object(repository, entry.id) ? git::read_blob(repository, entry.id)
                                                                    : "";
  };
  for (const auto& change : changes) {
    for (const auto& lines : git::diff_lines(text_of(change.before), text_of(change.after))
                                 .value_or(std::vector<git::LineChange>())) {
      record.added_lines += sys::split(lines.added, '\n').size();
      record.removed_lines += lines.count;
    }
  }
}

ReviewRecord describe_revision(Project& project, git::Repository& repository, const Task& task,
                               const OwnChange& change, const Selection& selection) {
  const auto& snapshot = change.snapshot;
  const auto forbidden = list_forbidden(project, task.id, change);
  const auto outside =
      list_in_scope(project.load_notes(task.id).card, Scope::Outside, change.record, change.changes);
  const auto changed =
      united({git::paths_of(change.changes), snapshot.own_repositories, snapshot.own_edited_submodules});
  std::vector<std::string> users;
  std::vector<std::string> excluded;
  for (auto& path : united({snapshot.left_out, change.taken_out}))
    (selection.choice_for(path) == Choice::Exclude ? excluded : users).push_back(std::move(path));
  ReviewRecord record{
      .tree = git::stored_tree(repository, change.revision.tree),
      .changed_files = for_report(changed),
      .changed_file_count = changed.size(),
      .commits = list_kept_commits(change),
      .out_of_scope_files = for_report(united({outside, forbidden})),
      .forbidden_files = for_report(forbidden),
      .preexisting_files = for_report(united({users, snapshot.altered, change.undecided, change.included})),
      .preexisting_files_in_commit = for_report(change.included),
      .undecided_files = for_report(change.undecided),
      .excluded_files = for_report(excluded),
      .ignored_source_files = for_report(list_ignored_source(project.primary(), change, selection)),
      .open_conflicts =
          for_report(list_open_conflicts(repository, change.checkout, change.record, change.revision.tree)),
      .overlaps = find_overlaps(project, task.id)};
  count_lines(repository, change.changes, record);
  if (const auto previous = find_revision(project, repository, task.id, task.reviewed_revision)) {
    record.previous_revision = previous->number;
    record.changed_since_last_review =
        for_report(list_changed_between(repository, *previous, change.revision));
  }
  return record;
}

}  // namespace

PreparedReview prepare_review(Project& project, const Task& task, const Event& request) {
  PreparedReview review{.selection = load_selection(project, task)};
  review.selection.includes_preexisting = false;
  review.selection.add(request.files);
  try {
    git::Repository repository(project.primary(), git::ForAdding{});
    const auto change = hold_own_change(project, repository, task.id, review.selection, git::Ignored::List);
    review.record = describe_revision(project, repository, task, change, review.selection);
    review.revision = change.revision;
  } catch (const std::exception& failure) {
    // One task's broken workspace must not hold up the requests behind it.
    review.record = {.workspace_problem = Error::from(failure).message_and_hint()};
  }
  // Presenting the same work again does not need its report repeated.
  const bool is_repeat = task.state == TaskState::Review && request.summary.empty();
  review.record.summary = is_repeat ? load_review_summary(project, task.id) : request.summary;
  return review;
}

void store_review(Project& project, Task& task, PreparedReview review) {
  if (review.revision) {
    store_revision(project, task, *review.revision);
    task.reviewed_revision = review.revision->number;
    review.record.revision = task.reviewed_revision;
    project.store().save(task);
  }
  save_review(project, task.id, review.record);
  save_selection(project, task.id, review.selection);
  close_change_requests(project, task.id);
}

}  // namespace control_room
