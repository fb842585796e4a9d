#include "control_room/review/own_change.hpp"

#include <algorithm>

#include "control_room/project/file_kinds.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/store/store.hpp"
#include "control_room/workspace/fork_point.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/user_files.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

namespace {

git::Entries find_known_files(Project& project, git::Repository& repository, const Task& task,
                              const git::Checkout& checkout, const git::Status& status) {
  const auto latest = find_revision(project, repository, task.id, task.latest_revision);
  // New attributes can change how an untouched file is stored.
  if (!latest || status.records.find(".gitattributes") != std::string::npos) return {};
  return find_untouched_files(repository, checkout, *latest).value_or(git::Entries());
}

// Applies --include and --exclude to committed and staged files. The snapshot has handled the rest.
void apply_selection(git::Repository& repository, const Selection& selection, OwnChange& own) {
  std::optional<UserFiles> user_files;
  const auto is_users = [&](const std::string& path) {
    if (const auto foreign = own.record.foreign_changes.find(path);
        foreign != own.record.foreign_changes.end())
      return foreign->second.author == Author::User;
    if (!user_files && (!own.commits.empty() || selection != Selection{}))
      user_files.emplace(repository.primary(), own.record);
    return user_files && user_files->find(path) != nullptr;
  };
  const auto parent_tree = git::tree_of(repository, own.revision.parent);
  const auto stays_out = [&](const std::string& path) {
    const auto choice = selection.choice_for(path);
    if (choice != Choice::None) return choice == Choice::Exclude;
    return !selection.includes_preexisting && is_users(path) &&
           !git::file_at(repository, parent_tree, path).exists();
  };

  std::vector<git::Change> reverted;
  for (auto& change : git::diff_trees(repository, parent_tree, own.snapshot.tree)) {
    if (!stays_out(change.path)) {
      if (is_users(change.path)) own.included.push_back(change.path);
      own.changes.push_back(std::move(change));
      continue;
    }
    if (selection.choice_for(change.path) == Choice::None) own.undecided.push_back(change.path);
    reverted.push_back({change.path, change.after, change.before});
  }
  own.taken_out = git::paths_of(reverted);
  own.revision.tree = git::apply_changes(repository, own.snapshot.tree, std::move(reverted));
  for (const auto& commit : own.commits) {
    for (const auto& change : commit.changes) own.folds_commits = own.folds_commits || stays_out(change.path);
  }
}

}  // namespace

OwnChange read_own_change(Project& project, git::Repository& repository, const Task& task,
                          const Selection& selection, git::Ignored ignored) {
  OwnChange own{require_workspace(project, task), load_workspace_record(project, task)};
  const auto read_at = repository.file_time();
  auto status = git::read_status(repository, own.checkout, ignored);
  auto known = find_known_files(project, repository, task, own.checkout, status);
  own.snapshot =
      take_snapshot(repository, own.checkout, own.record,
                    {selection, std::move(status), std::move(known),
                     task.git_work == GitWork::SetUp && is_leased(project, task.id, Lease::Setup)});

  auto& revision = own.revision;
  revision.head = own.snapshot.head;
  revision.staged = own.snapshot.staged;
  revision.parent = find_fork_point(project, repository, task.id, own.record, revision.head,
                                    git::find_ref(repository, project.base().ref()));
  own.commits = git::list_commits(repository, revision.parent, revision.head);
  // Nobody reviews an agent's commits one by one. And one made during a conflict may hold markers, even if a
  // later one removes them.
  own.folds_commits = !task.agent.empty() || own.record.has_had_markers;
  own.undecided = own.snapshot.undecided;
  apply_selection(repository, selection, own);
  if (own.taken_out.empty()) revision.stamp = stamp_files(repository, own.checkout, revision, read_at);
  return own;
}

OwnChange read_own_change(Project& project, git::Repository& repository, const Task& task) {
  return read_own_change(project, repository, task, load_selection(project, task));
}

OwnChange hold_own_change(Project& project, git::Repository& repository, TaskId task,
                          const Selection& selection, git::Ignored ignored) {
  const auto is_still = [&] {
    return !project.require_task(task).interrupted || !GitLock::has_living_holder(project);
  };
  for (int tries_left = 2;; --tries_left) {
    sys::wait_until(is_still, std::chrono::seconds(2));
    const auto before = project.require_task(task);
    auto own = read_own_change(project, repository, before, selection, ignored);
    const auto after = project.require_task(task);
    if (tries_left > 0 &&
        (after.base_commit != before.base_commit || after.interrupted != before.interrupted))
      continue;
    hold_revision(project, repository, after, own.revision);
    return own;
  }
}

OwnChange record_own_change(Project& project, git::Repository& repository, const Task& task) {
  auto own = hold_own_change(project, repository, task.id, load_selection(project, task));
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task.id);
  if (!is_active(current.state)) return own;
  store_revision(project, current, own.revision);
  project.store().save(current);
  transaction.commit();
  return own;
}

std::vector<ForbiddenFiles> find_forbidden(Project& project, TaskId task, const OwnChange& change) {
  const auto card = project.load_notes(task).card;
  std::vector<ForbiddenFiles> found;
  const auto look = [&](const git::CommitSummary* commit, const std::vector<git::Change>& changes) {
    if (auto paths = list_in_scope(card, Scope::Forbidden, change.record, changes); !paths.empty())
      found.push_back({commit, std::move(paths)});
  };
  look(nullptr, change.changes);
  if (change.folds_commits) return found;
  for (const auto& commit : change.commits) look(&commit, commit.changes);
  return found;
}

std::vector<std::string> list_forbidden(Project& project, TaskId task, const OwnChange& change) {
  std::set<std::string> paths;
  for (const auto& each : find_forbidden(project, task, change))
    paths.insert(each.paths.begin(), each.paths.end());
  return {paths.begin(), paths.end()};
}

std::vector<std::string> list_ignored_source(const git::Checkout& primary, const OwnChange& change,
                                             const Selection& selection) {
  constexpr std::size_t most_entries = 200;  // a larger folder is some program's output
  const auto& checkout = change.checkout;
  std::vector<std::string> found;
  for (const auto& ignored : change.snapshot.scan.ignored) {
    auto budget = most_entries;
    const auto files = sys::type_of(checkout.folder / ignored) == fs::file_type::directory
                           ? list_small_folder(checkout, ignored + "/", budget)
                           : std::vector{ignored};
    for (const auto& path : files.value_or(std::vector<std::string>())) {
      if (looks_like_source(path) && !looks_generated(path) && !change.record.copies.contains(path) &&
          selection.choice_for(path) == Choice::None &&
          sys::find_change_time(checkout.folder / path) >= change.record.started_at)
        found.push_back(path);
    }
  }
  if (found.empty()) return found;
  const UserFiles user_files(primary, change.record);
  std::erase_if(found, [&](const std::string& path) { return user_files.find(path) != nullptr; });
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace control_room
