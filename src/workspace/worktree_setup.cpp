#include "control_room/workspace/worktree_setup.hpp"

#include <algorithm>
#include <set>

#include "control_room/git/commits.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/snapshot.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {
namespace {

std::string fingerprint(const fs::path& file) {
  return sys::sha256_hex(fs::is_symlink(file) ? fs::read_symlink(file).string()
                                              : sys::find_file_text(file).value_or(""));
}

// Differs once the file has been written, even with the same bytes.
std::string stamp_of(const fs::path& folder, const git::Change& change) {
  std::error_code absent;
  const auto time = fs::last_write_time(folder / change.path, absent).time_since_epoch();
  return sys::sha256_hex(change.path + " " + change.after.id.hex + " " +
                         std::to_string(static_cast<std::int64_t>(time.count())));
}

bool wants_workspace(const Task& task) { return task.state == TaskState::Queued || task.is_at_work(); }

// Set-up may take minutes, so it runs outside the Git lock, under a lease.
void pause_for_setup(Job& job) {
  job.save();
  job.setup_lease = try_lease(job.project, job.task.id, Lease::Setup);
  if (!job.setup_lease)
    throw Error(ErrorCode::Busy, "An earlier set-up of its worktree will not end.",
                "End that process, then run `control-room settle`.");
}

void note_setup_failure(Job& job, const std::string& failure) {
  if (!failure.empty()) job.warn(failure);
  save_setup_failure(job.project, job.task.id, failure);
}

// The paths that a repeated set-up may own: its earlier output and lock files, but not the task's changes.
// Any other file may be edited by someone while it runs.
std::set<std::string> list_rewritable(Job& job, const Snapshot& snapshot, const git::Checkout& worktree) {
  const auto locks = git::list_files(job.repository, worktree, {"*.lock", "*.lockb", "*-lock.*"});
  std::set<std::string> paths(locks.begin(), locks.end());
  for (const auto& [path, foreign] : job.record.foreign_changes) {
    if (foreign.author != Author::Setup) continue;
    paths.insert(path);
    for (const auto& folder : git::folders_above(path)) {
      if (!git::entry_at(job.repository, snapshot.tree, folder).exists()) paths.insert(folder);
    }
  }
  for (const auto& change : snapshot.own) paths.erase(change.path);
  return paths;
}

}  // namespace

std::vector<std::string> list_included_files(Project& project, const git::Repository& repository) {
  const auto patterns = project.root() / ".worktreeinclude";
  return fs::is_regular_file(patterns) ? git::list_ignored_matching(repository, project.primary(), patterns)
                                       : std::vector<std::string>();
}

void copy_included_files(Project& project, const git::Repository& repository, const fs::path& folder,
                         Copies& copies) {
  std::vector<std::string> failed;
  for (const auto& path : list_included_files(project, repository)) {
    // A file that the base tracks, or one behind a link, is not ours to write.
    const auto target = folder / path;
    if (sys::is_present(target) || !sys::is_within(fs::weakly_canonical(target), fs::canonical(folder)))
      continue;
    std::error_code failure;
    fs::create_directories(target.parent_path(), failure);
    fs::copy(project.root() / path, target, fs::copy_options::copy_symlinks, failure);
    if (failure) {
      failed.push_back(path + " (" + failure.message() + ")");
    } else {
      copies[path] = fingerprint(target);
    }
  }
  if (failed.empty()) return;
  throw Error(ErrorCode::FileSystem,
              "Cannot copy what .worktreeinclude names: " + sys::abbreviate_list(failed) + ".",
              "Check those files' permissions.");
}

std::optional<CommandFailure> run_setup(Project& project, const fs::path& folder, int child_guard,
                                        const Progress& progress, const std::function<bool()>& is_wanted) {
  const auto settings = project.load_settings();
  if (!settings.contains("setup")) return std::nullopt;
  auto ran = run_user_command(project, {"setup", settings.at("setup"), time_setting(settings, "timeout")},
                              folder, child_guard, progress, is_wanted);
  if (ran.failure) ran.failure->ending.insert(0, "The project's set-up command ");
  return ran.failure;
}

std::string run_setup(Project& project, TaskId task, int child_guard, const Progress& progress) {
  const auto failure = run_setup(project, project.worktree_of(task), child_guard, progress,
                                 [&] { return wants_workspace(project.require_task(task)); });
  return failure ? failure->text() : "";
}

bool changes_setup_inputs(const Settings& settings, const std::vector<git::Change>& changes) {
  if (!settings.contains("setup")) return false;
  const auto globs = list_setting(settings, "setup.inputs");
  return std::any_of(changes.begin(), changes.end(), [&](const git::Change& change) {
    const auto matches = [&](const std::string& glob) { return matches_glob(glob, change.path); };
    return change.after.is_submodule() || settings.at("setup").find(change.path) != std::string::npos ||
           std::any_of(globs.begin(), globs.end(), matches);
  });
}

void note_changes_before_setup(Job& job, const git::Checkout& worktree) {
  auto& repository = job.repository;
  const auto named = list_included_files(job.project, repository);
  const std::set<std::string> included(named.begin(), named.end());
  // It may have been copied just before the kill.
  const auto is_copy = [&](const std::string& path) {
    if (included.contains(path)) job.record.copies.try_emplace(path, fingerprint(job.project.root() / path));
    return included.contains(path);
  };
  const auto changes = git::scan(repository, worktree, {is_copy}).changes;
  std::set<std::string> stamps;
  for (const auto& change : changes) stamps.insert(stamp_of(worktree.folder, change));
  save_changes_before_setup(job.project, job.task.id, stamps);
  if (changes.empty()) return;
  const auto head = git::head_commit(repository, worktree);
  const auto tree = git::apply_changes(repository, git::tree_of(repository, head), changes);
  job.keep("before-setup", git::write_private_commit(repository, tree, {head},
                                                     job.task.id.text() + " before its set-up ran again"));
}

bool prepare_worktree(Job& job, const git::Checkout& worktree) {
  std::string failure;
  try {
    copy_included_files(job.project, job.repository, worktree.folder, job.record.copies);
  } catch (const std::exception& cause) {
    failure = Error::from(cause).what();
  }
  if (!job.setup_result && job.project.load_settings().contains("setup") && wants_workspace(job.task)) {
    pause_for_setup(job);
    return false;
  }
  note_setup_failure(job, std::string(sys::trim(failure + "\n" + job.setup_result.value_or(""))));
  job.record.started_at = job.repository.file_time();
  const auto restored = std::exchange(job.record.restored, {});
  if (job.record.copies.empty() && !job.project.load_settings().contains("setup")) return true;

  const auto earlier = load_changes_before_setup(job.project, job.task.id);
  const auto scan = git::scan(job.repository, worktree,
                              {[&](const std::string& path) { return job.record.copies.contains(path); }});
  std::vector<std::string> own;
  for (const auto& change : scan.changes) {
    if (restored.contains(change.path)) continue;
    if (earlier.contains(stamp_of(worktree.folder, change))) {
      own.push_back(change.path);
    } else {
      job.record.foreign_changes[change.path] = {change.before, change.after, Author::Setup};
    }
  }
  if (!own.empty())
    job.warn("its set-up was interrupted, and what was there since counts as its work: " +
             sys::abbreviate_list(own) + ".");
  job.record.foreign_repositories.insert(scan.nested_repositories.begin(), scan.nested_repositories.end());
  return true;
}

void set_up_again(Job& job) {
  const auto worktree = require_workspace(job.project, job.task);
  const auto rewritable = std::exchange(job.record.setup_may_rewrite, {});
  const auto snapshot = take_snapshot(job.repository, worktree, job.record);
  if (!job.setup_result) {
    job.record.setup_may_rewrite = list_rewritable(job, snapshot, worktree);
    return pause_for_setup(job);
  }
  note_setup_failure(job, *job.setup_result);
  for (const auto& change : snapshot.own) {
    if (is_listed(rewritable, change.path))
      job.record.foreign_changes[change.path] = {change.before, change.after, Author::Setup};
  }
  // One that failed, perhaps on a conflict in a lock file, runs again at the next sync.
  job.record.needs_setup = !job.setup_result->empty();
  job.conclude(outcome::SetUp{job.setup_result->empty()});
}

bool is_unchanged_copy(const WorkspaceRecord& record, const fs::path& folder, const std::string& path) {
  if (sys::type_of(folder / path) != fs::file_type::directory)
    return record.copies.contains(path) && record.copies.at(path) == fingerprint(folder / path);
  const auto first = record.copies.lower_bound(path + "/");
  if (first == record.copies.end() || !first->first.starts_with(path + "/")) return false;
  for (const auto& item : fs::directory_iterator(folder / path)) {
    if (!is_unchanged_copy(record, folder, path + "/" + item.path().filename().string())) return false;
  }
  return true;
}

}  // namespace control_room
