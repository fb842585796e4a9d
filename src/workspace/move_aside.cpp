#include "control_room/workspace/move_aside.hpp"

#include <algorithm>

#include "control_room/git/commits.hpp"
#include "control_room/git/move.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/start.hpp"
#include "control_room/workspace/user_files.hpp"
#include "control_room/workspace/workspace.hpp"
#include "control_room/workspace/worktree_setup.hpp"

namespace control_room {
namespace {

std::vector<git::Change> list_work(const WorkspaceRecord& record, const Snapshot& snapshot) {
  auto work = snapshot.own;
  std::erase_if(work, [&](const git::Change& change) {
    const auto foreign = record.foreign_changes.find(change.path);
    return foreign != record.foreign_changes.end() && foreign->second.after == change.after;
  });
  return work;
}

void copy_files(const fs::path& from, const fs::path& to, const std::vector<git::Change>& work) {
  for (const auto& change : work) {
    if (!change.before.exists() || change.after.is_submodule()) continue;
    fs::remove(to / change.path);
    sys::remove_empty_parents(to / change.path, to);
  }
  for (const auto& change : work) {
    if (!change.after.exists()) continue;
    // A worktree's own file or link may stand where the work needs a folder; never write through it.
    for (const auto& folder : git::folders_above(change.path)) {
      if (sys::type_of(to / folder) != fs::file_type::directory) fs::remove(to / folder);
      fs::create_directory(to / folder);
    }
    if (change.after.is_submodule()) {
      fs::create_directory(to / change.path);
    } else if (sys::is_present(from / change.path)) {
      fs::remove_all(to / change.path);
      fs::copy(from / change.path, to / change.path, fs::copy_options::copy_symlinks);
    }
  }
  sys::fault_point("work copied");
}

// Some work lives only in the index: a file added against the ignore rules, a submodule's commit, a mode.
void stage_what_files_cannot_show(Job& job, const git::Checkout& worktree, std::vector<git::Change> work) {
  std::map<std::string, git::Entry> seen;
  const auto is_users = [&](const std::string& path) {
    return job.record.moved_user_files.contains(path) || job.record.copies.contains(path);
  };
  for (auto& change : git::scan(job.repository, worktree, {is_users}).changes)
    seen[change.path] = std::move(change.after);
  std::erase_if(work, [&](const git::Change& change) {
    return seen.contains(change.path) && seen.at(change.path) == change.after;
  });
  git::stage_changes(job.repository, worktree, work);
}

// Moves to the worktree any files that only the task's changes to .gitignore were ignoring.
void move_exposed_files(Job& job, const Leaving& step) {
  const auto changed = git::paths_of(git::diff_trees(job.repository, step.files_from, step.files_to));
  if (std::none_of(changed.begin(), changed.end(),
                   [](const std::string& path) { return path.ends_with(".gitignore"); }))
    return;
  const auto& primary = job.project.primary();
  const auto worktree = require_workspace(job.project, job.task);
  std::vector<std::string> candidates;
  for (const auto& change : list_work(job.record, take_snapshot(job.repository, primary, job.record))) {
    if (!change.before.exists() && !sys::is_present(worktree.folder / change.path))
      candidates.push_back(change.path);
  }
  for (const auto& path : git::filter_ignored(job.repository, worktree, candidates)) {
    sys::move_path(primary.folder / path, worktree.folder / path);
    sys::remove_empty_parents(primary.folder / path, primary.folder);
  }
}

// Each path of the work goes back to HEAD's version, or to the user's if
// they had one that is still uncommitted.
Leaving plan_leaving(Job& job, const Snapshot& snapshot, const std::vector<git::Change>& work) {
  auto& repository = job.repository;
  const auto head_tree = git::tree_of(repository, snapshot.head);
  auto paths = git::paths_of(work);
  paths.insert(paths.end(), snapshot.altered.begin(), snapshot.altered.end());

  std::vector<git::Change> restored;
  for (const auto& path : std::set(paths.begin(), paths.end())) {
    const auto committed = git::file_at(repository, head_tree, path);
    const auto foreign = job.record.foreign_changes.find(path);
    const bool users = foreign != job.record.foreign_changes.end() && foreign->second.before == committed;
    restored.push_back({path, {}, users ? foreign->second.after : committed});
  }
  const auto working = git::apply_changes(repository, head_tree, snapshot.scan.changes);
  return {working, git::apply_changes(repository, working, std::move(restored)), snapshot.own_repositories,
          !work.empty() || !snapshot.own_repositories.empty()};
}

// Copies the user's edited files to the worktree, and marks them as the user's so that they are not
// committed.
void bring_user_files(Job& job, const fs::path& folder, const std::vector<std::string>& edited,
                      const std::vector<git::Change>& work) {
  auto& moved = job.record.moved_user_files;
  for (const auto& path : edited) {
    if (sys::is_within(fs::weakly_canonical((folder / path).parent_path()), fs::canonical(folder)))
      copy_over(job.project.root() / path, folder / path);
    moved.insert(path);
  }
  const UserFiles user_files(job.project.primary(), job.record);
  auto added = git::diff_trees(job.repository, git::tree_of(job.repository, job.record.base_commit),
                               git::tree_of(job.repository, job.branch_tip()));
  added.insert(added.end(), work.begin(), work.end());
  for (const auto& change : added) {
    const auto foreign = job.record.foreign_changes.find(change.path);
    const bool was_staged =
        foreign != job.record.foreign_changes.end() && foreign->second.author == Author::User;
    if (!change.before.exists() && (was_staged || user_files.find(change.path) != nullptr))
      moved.insert(change.path);
  }
}

}  // namespace

std::vector<std::string> list_edited_user_files(Job& job, const Snapshot& snapshot) {
  const UserFiles user_files(job.project.primary(), job.record);
  auto edited = user_files.list_replaced();
  std::erase_if(edited, [&](const std::string& path) {
    const auto type = sys::type_of(job.project.root() / path);
    return type != fs::file_type::regular && type != fs::file_type::symlink;
  });
  auto staying = snapshot.undecided;
  std::erase_if(staying, [&](const std::string& path) {
    return path.ends_with('/') || user_files.is_unchanged(path) ||
           std::binary_search(edited.begin(), edited.end(), path);
  });
  if (!staying.empty())
    job.warn(
        "these files of yours have changed since it began, and stay as they are, since no copy was kept: " +
        sys::abbreviate_list(staying) + ".");
  return edited;
}

void put_back_user_files(Job& job) {
  const auto& root = job.project.root();
  const auto worktree = job.project.worktree_of(job.task.id);
  const auto committed =
      git::tree_of(job.repository, git::head_commit(job.repository, job.project.primary()));
  const auto is_free = [&](const std::string& path) {
    const auto folders = git::folders_above(path);
    return !git::entry_at(job.repository, committed, path).exists() &&
           std::all_of(folders.begin(), folders.end(), [&](const std::string& folder) {
             return !sys::is_present(root / folder) ||
                    sys::type_of(root / folder) == fs::file_type::directory;
           });
  };
  const UserFiles user_files(job.project.primary(), job.record);
  std::vector<std::string> restored;
  for (const auto& path : user_files.list_replaced()) {
    // A file that has been edited again since it was copied to the worktree is left alone.
    if (!is_free(path) || (sys::is_present(root / path) && !have_same_content(root / path, worktree / path)))
      continue;
    copy_over(user_files.copy_of(path), root / path);
    restored.push_back(path);
  }
  // One that was too large to copy, and left the checkout with the branch that it had been committed on.
  for (const auto& path : job.record.moved_user_files) {
    if (!job.record.foreign_changes.contains(path) && is_free(path) && !sys::is_present(root / path) &&
        sys::is_present(worktree / path))
      copy_over(worktree / path, root / path);
  }
  if (!restored.empty())
    job.warn(
        "these files of yours are put back as they were when it began: " + sys::abbreviate_list(restored) +
        "." +
        (job.record.moved_user_files.empty() ? ""
                                             : " The edited versions are in " + worktree.string() + "."));
}

bool has_work_to_move(const WorkspaceRecord& record, const Snapshot& snapshot) {
  return !snapshot.own_repositories.empty() || !list_work(record, snapshot).empty();
}

std::optional<Leaving> copy_aside(Job& job, const Snapshot& snapshot,
                                  const std::vector<std::string>& user_files) {
  auto& repository = job.repository;
  const auto folder = job.project.worktree_of(job.task.id);
  if (sys::is_present(folder)) {
    throw Error(ErrorCode::FilesInTheWay, folder.string() + " already exists.",
                "Move it away, then run `control-room settle`.");
  }
  const auto work = list_work(job.record, snapshot);
  auto leaving = plan_leaving(job, snapshot, work);
  leaving.has_changes = leaving.has_changes || !user_files.empty();
  if (!work.empty()) {
    job.keep("work", git::write_private_commit(repository, snapshot.tree, {snapshot.head},
                                               job.task.id.text() + " before it was moved aside"));
  }
  const auto label = "The shared checkout, as " + job.task.id.text() + " leaves it";
  job.keep("leaving", git::write_private_commit(
                          repository, leaving.files_to,
                          {git::write_private_commit(repository, leaving.files_from, {}, label)}, label));
  if (!snapshot.head.empty() && job.branch_tip() != snapshot.head) job.follow_base(snapshot.head);
  job.record.step = Copying{};
  job.save();

  const auto before = job.record;
  try {
    const auto worktree = create_worktree(job);
    copy_files(job.project.root(), folder, work);
    bring_user_files(job, folder, user_files, work);
    try {
      copy_included_files(job.project, repository, folder, job.record.copies);
    } catch (const Error& failure) {
      job.warn(failure.what());  // the move goes on without those copies
    }
    if (!work.empty()) stage_what_files_cannot_show(job, worktree, work);
    job.save([&](TaskEdits&, Task& task) {
      if (task.is_at_work()) return;
      task.mode = WorkspaceMode::Isolated;
      job.record.step = leaving;
    });
  } catch (const std::exception&) {
    job.record = before;
    discard_copy(job);
    throw;
  }
  if (job.task.mode == WorkspaceMode::Isolated) return leaving;
  job.record = before;
  discard_copy(job);
  return std::nullopt;
}

void put_back_committed_user_files(Job& job) {
  auto& repository = job.repository;
  const auto& primary = job.project.primary();
  if (git::find_head_branch(primary) != job.project.base()) return;
  const auto base = git::tree_of(repository, git::head_commit(repository, primary));
  const auto worker = git::tree_of(repository, job.branch_tip());
  std::vector<git::Change> users;
  for (const auto& [path, foreign] : job.record.foreign_changes) {
    if (git::file_at(repository, base, path) == foreign.before &&
        git::file_at(repository, worker, path) != foreign.before) {
      users.push_back({path, foreign.before, foreign.after});
    }
  }
  git::perform_move(repository, {.checkout = primary,
                                 .files_from = base,
                                 .files_to = git::apply_changes(repository, base, users),
                                 .index_to = base,
                                 .obstacles = git::Obstacles::Skip});
}

void discard_copy(Job& job) {
  git::remove_worktree(job.repository, job.project.worktree_of(job.task.id));
  job.record.step = {};
  job.save();
}

void clear_checkout(Job& job, const Leaving& step) {
  const auto& primary = job.project.primary();
  const auto head = git::find_head_branch(primary);
  if (head != job.branch() && head != job.project.base()) return;
  for (const auto& path : step.repositories) {
    const auto target = job.project.worktree_of(job.task.id) / path;
    if (sys::is_present(primary.folder / path) && !sys::is_present(target))
      sys::move_path(primary.folder / path, target);
  }
  git::perform_move(job.repository,
                    {.checkout = primary,
                     .files_from = step.files_from,
                     .files_to = step.files_to,
                     .index_to = git::tree_of(job.repository, git::head_commit(job.repository, primary)),
                     .obstacles = git::Obstacles::Skip});
  move_exposed_files(job, step);
}

}  // namespace control_room
