#include "control_room/workspace/revisions.hpp"

#include <algorithm>

#include "control_room/git/commits.hpp"
#include "control_room/git/line_changes.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/project/saved_names.hpp"
#include "control_room/sys/identifiers.hpp"

namespace control_room {

namespace {

std::vector<git::Change> list_uncommitted(git::Repository& repository, const Revision& revision) {
  return git::diff_trees(repository, git::tree_of(repository, revision.head), revision.tree);
}

std::string stamp_changes(git::Repository& repository, const git::Checkout& checkout,
                          const std::vector<git::Change>& changes) {
  // These two decide how a file is stored.
  auto stamps = sys::stamp_of(repository.primary().git_dir / "config") +
                sys::stamp_of(repository.primary().git_dir / "info/attributes");
  for (const auto& change : changes) stamps += "\n" + sys::stamp_of(checkout.folder / change.path);
  return sys::sha256_hex(stamps);
}

// Nothing unless it is an edit of a text file.
std::optional<std::vector<git::LineChange>> read_line_changes(git::Repository& repository,
                                                              const Revision& revision,
                                                              const std::string& path) {
  const auto before = git::file_at(repository, git::tree_of(repository, revision.parent), path);
  const auto after = git::file_at(repository, revision.tree, path);
  if (!before.is_blob() || before.mode != after.mode) return std::nullopt;
  return git::diff_lines(git::read_blob(repository, before.id), git::read_blob(repository, after.id));
}

bool differs_only_in_conflicts(std::string_view marked, std::string_view settled) {
  const auto first = marked.find("<<<<<<< ");
  const auto last = marked.find('\n', marked.rfind(">>>>>>> "));
  return first != std::string_view::npos && last != std::string_view::npos &&
         settled.starts_with(marked.substr(0, first)) && settled.ends_with(marked.substr(last + 1));
}

}  // namespace

std::string revision_ref(TaskId task, const ObjectId& commit) { return saved_ref(task, "revision", commit); }

std::optional<Revision> find_revision(Project& project, git::Repository& repository, TaskId task,
                                      std::int64_t number) {
  if (number == 0) return std::nullopt;
  auto revision = load_revision(project, task, number);
  const bool is_held = git::find_ref(repository, revision_ref(task, revision.commit)) == revision.commit &&
                       git::has_object(repository, revision.commit);
  return is_held ? std::optional(std::move(revision)) : std::nullopt;
}

bool is_empty(git::Repository& repository, const Revision& revision) {
  return revision.tree == git::tree_of(repository, revision.parent);
}

void hold_revision(Project& project, git::Repository& repository, const Task& task, Revision& revision) {
  if (const auto latest = find_revision(project, repository, task.id, task.latest_revision);
      latest && has_same_content(*latest, revision)) {
    revision.commit = latest->commit;
    return;
  }
  revision.commit = git::write_private_commit(
      repository, revision.tree,
      {revision.parent, revision.head == revision.parent ? ObjectId{} : revision.head},
      "A revision of " + task.id.text());
  git::add_fixed_ref(repository, revision_ref(task.id, revision.commit), revision.commit);
  repository.flush();
}

std::string stamp_files(git::Repository& repository, const git::Checkout& checkout, const Revision& revision,
                        fs::file_time_type read_at) {
  const auto changes = list_uncommitted(repository, revision);
  auto stamp = stamp_changes(repository, checkout, changes);
  const bool is_settled = std::all_of(changes.begin(), changes.end(), [&](const git::Change& change) {
    return !change.after.is_blob() ||
           sys::find_change_time(checkout.folder / change.path).value_or(read_at) < read_at;
  });
  return is_settled ? stamp : "";
}

std::optional<git::Entries> find_untouched_files(git::Repository& repository, const git::Checkout& checkout,
                                                 const Revision& revision) {
  if (revision.stamp.empty()) return std::nullopt;
  const auto changes = list_uncommitted(repository, revision);
  if (stamp_changes(repository, checkout, changes) != revision.stamp) return std::nullopt;
  git::Entries files;
  for (const auto& change : changes) {
    if (change.after.is_blob()) files[change.path] = change.after;
  }
  return files;
}

git::Merge carry_onto(git::Repository& repository, const Revision& revision, const ObjectId& parent) {
  return git::merge_trees(repository, repository.primary(), git::tree_of(repository, revision.parent),
                          git::tree_of(repository, parent), revision.tree);
}

std::vector<std::string> list_changed_between(git::Repository& repository, const Revision& earlier,
                                              const Revision& later) {
  const auto carried = carry_onto(repository, earlier, later.parent);
  std::set<std::string> paths(carried.conflicts.begin(), carried.conflicts.end());
  for (auto& change : git::diff_trees(repository, carried.tree, later.tree))
    paths.insert(std::move(change.path));
  return {paths.begin(), paths.end()};
}

bool has_same_change(git::Repository& repository, const Revision& earlier, const Revision& later) {
  const auto carried = carry_onto(repository, earlier, later.parent);
  const auto differences = git::diff_trees(repository, carried.tree, later.tree);
  const auto is_same = [](const git::LineChange& left, const git::LineChange& right) {
    return left.removed == right.removed && left.added == right.added;
  };
  const auto only_settles_conflict = [&](const git::Change& file) {
    const auto then = read_line_changes(repository, earlier, file.path);
    const auto now = read_line_changes(repository, later, file.path);
    return std::find(carried.conflicts.begin(), carried.conflicts.end(), file.path) !=
               carried.conflicts.end() &&
           then && now && file.before.is_blob() &&
           std::equal(then->begin(), then->end(), now->begin(), now->end(), is_same) &&
           differs_only_in_conflicts(git::read_blob(repository, file.before.id),
                                     git::read_blob(repository, file.after.id));
  };
  return differences.size() == carried.conflicts.size() &&
         std::all_of(differences.begin(), differences.end(), only_settles_conflict);
}

}  // namespace control_room
