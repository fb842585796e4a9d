#include "control_room/workspace/snapshot.hpp"

#include <algorithm>

#include "control_room/sys/text.hpp"
#include "control_room/workspace/user_files.hpp"
#include "control_room/workspace/worktree_setup.hpp"

namespace control_room {

namespace {

// The ignored files that have been named to --include. Naming a folder that is not ignored adds none.
std::vector<std::string> list_included_ignored(git::Repository& repository, const git::Checkout& checkout,
                                               const Selection& selection) {
  std::vector<std::string> named;
  for (const auto& [path, choice] : selection.paths) {
    if (choice == Choice::Include && path != ".") named.push_back(path);
  }
  const auto ignored = git::filter_ignored(repository, checkout, named);
  if (ignored.empty()) return {};
  git::Call call{.arguments = {"ls-files", "-z", "--others", "--"},
                 .environment = {{"GIT_LITERAL_PATHSPECS", "1"}}};
  call.arguments.insert(call.arguments.end(), ignored.begin(), ignored.end());
  const auto listed = repository.git(checkout, std::move(call));
  const auto paths = sys::split(listed, '\0');
  return {paths.begin(), paths.end()};
}

class Sorter {
 public:
  Sorter(const git::Checkout& primary, const git::Checkout& checkout, const WorkspaceRecord& record,
         const SnapshotOptions& options, Snapshot& snapshot)
      : checkout_(checkout),
        record_(record),
        is_setting_up_(options.is_setting_up),
        selection_(options.selection),
        user_files_(primary, record),
        snapshot_(snapshot) {}

  // Whether a new file stays out of Git's objects.
  bool withholds(const std::string& path) {
    const auto choice = selection_.choice_for(path);
    if (choice == Choice::Include) return false;
    // A copy of an ignored file stays out even if it is edited, and nothing ignores it here.
    if (choice == Choice::Exclude || record_.copies.contains(path)) {
      if (!is_unchanged_copy(record_, checkout_.folder, path)) snapshot_.left_out.push_back(path);
      return true;
    }
    const auto* users = selection_.includes_preexisting ? nullptr : user_files_.find(path);
    if (users == nullptr) return false;
    if (!users->was_ignored && user_files_.is_unchanged(path)) {
      snapshot_.left_out.push_back(path);
    } else {
      const auto& name = users->was_ignored && path.starts_with(users->path) ? users->path : path;
      if (snapshot_.undecided.empty() || snapshot_.undecided.back() != name)
        snapshot_.undecided.push_back(name);
    }
    return true;
  }

  void sort_change(const git::Change& change) {
    const auto choice = selection_.choice_for(change.path);
    const auto foreign = record_.foreign_changes.find(change.path);
    const bool as_left = foreign != record_.foreign_changes.end() && foreign->second.after == change.after;
    if (as_left) untouched_.insert(change.path);
    if (as_left && choice != Choice::Include &&
        (foreign->second.author == Author::Base || foreign->second.author == Author::Setup))
      return;
    if (choice != Choice::Include && is_setting_up_ && is_listed(record_.setup_may_rewrite, change.path))
      return;
    const bool users = as_left && foreign->second.author == Author::User && !selection_.includes_preexisting;
    if (choice == Choice::Exclude || (users && choice != Choice::Include)) {
      snapshot_.left_out.push_back(change.path);
    } else {
      snapshot_.own.push_back(change);
    }
  }

  void sort_repository(const std::string& path, std::vector<std::string>& own) {
    const bool stays_out = record_.foreign_repositories.contains(path) ||
                           user_files_.find(path + "/") != nullptr ||
                           selection_.choice_for(path) == Choice::Exclude;
    (stays_out ? snapshot_.left_out : own).push_back(path);
  }

  void find_altered(git::Repository& repository) {
    for (const auto& [path, foreign] : record_.foreign_changes) {
      // The user may simply have committed it since.
      if (foreign.author == Author::User && !untouched_.contains(path) &&
          git::file_at(repository, snapshot_.tree, path) != foreign.after)
        snapshot_.altered.push_back(path);
    }
  }

 private:
  const git::Checkout& checkout_;
  const WorkspaceRecord& record_;
  bool is_setting_up_;
  const Selection& selection_;
  UserFiles user_files_;
  Snapshot& snapshot_;
  std::set<std::string> untouched_;
};

}  // namespace

bool is_listed(const std::set<std::string>& names, const std::string& path) {
  const auto folders = git::folders_above(path);
  return names.contains(path) || std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
           return names.contains(folder);
         });
}

Snapshot take_snapshot(git::Repository& repository, const git::Checkout& checkout,
                       const WorkspaceRecord& record, const SnapshotOptions& options) {
  Snapshot snapshot{.head = git::head_commit(repository, checkout)};
  Sorter sorter(repository.primary(), checkout, record, options, snapshot);
  snapshot.scan = git::finish_scan(
      repository, checkout, options.status ? *options.status : git::read_status(repository, checkout),
      {[&](const std::string& path) { return sorter.withholds(path); }, options.known,
       list_included_ignored(repository, checkout, options.selection)});
  for (const auto& change : snapshot.scan.changes) sorter.sort_change(change);
  for (const auto& path : snapshot.scan.nested_repositories)
    sorter.sort_repository(path, snapshot.own_repositories);
  for (const auto& path : snapshot.scan.edited_submodules)
    sorter.sort_repository(path, snapshot.own_edited_submodules);
  std::sort(snapshot.left_out.begin(), snapshot.left_out.end());

  const auto head_tree = git::tree_of(repository, snapshot.head);
  snapshot.tree = git::apply_changes(repository, head_tree, snapshot.own);
  sorter.find_altered(repository);

  auto staged = snapshot.scan.staged;
  const auto own_paths = git::paths_of(snapshot.own);
  std::erase_if(staged, [&](const git::Change& change) {
    return (record.foreign_changes.contains(change.path) ||
            options.selection.choice_for(change.path) == Choice::Exclude) &&
           !std::binary_search(own_paths.begin(), own_paths.end(), change.path);
  });
  snapshot.staged = git::apply_changes(repository, head_tree, std::move(staged));
  return snapshot;
}

}  // namespace control_room
