#include "furnishing.hpp"

#include <set>

#include "control_room/engine/leases.hpp"
#include "control_room/git/commits.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "user_command.hpp"

namespace control_room::engine {
namespace {

constexpr const char* earlier_changes = "before-setup";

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

std::vector<std::string> list_included(Project& project, const git::Repository& repository) {
  const auto patterns = project.root() / ".worktreeinclude";
  return fs::is_regular_file(patterns) ? git::list_ignored_matching(repository, project.primary(), patterns)
                                       : std::vector<std::string>();
}

}  // namespace

void copy_included_files(Project& project, const git::Repository& repository, const fs::path& folder,
                         Copies& copies) {
  std::vector<std::string> failed;
  for (const auto& path : list_included(project, repository)) {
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
  throw Error("FILE_SYSTEM", "Cannot copy what .worktreeinclude names: " + sys::abbreviate_list(failed) + ".",
              "Check those files' permissions.");
}

std::string run_setup(Project& project, TaskId task, const fs::path& folder, int child_guard,
                      const Progress& progress) {
  const auto settings = project.store().load_settings();
  if (!settings.contains("setup")) return "";
  const auto ran = run_user_command(
      project, {"setup", settings.at("setup"), time_setting(settings, "timeout")}, folder, child_guard,
      progress, [&] { return wants_workspace(project.store().require_task(task)); });
  return ran.passed ? "" : "The project's set-up command " + ran.describe_failure();
}

void note_changes_before_setup(Job& job, const git::Checkout& worktree) {
  auto& repository = job.repository;
  auto changes = git::scan(repository, worktree).changes;
  const auto named = changes.empty() ? std::vector<std::string>() : list_included(job.project, repository);
  const std::set<std::string> included(named.begin(), named.end());
  std::erase_if(changes, [&](const git::Change& change) {
    if (change.before.exists() || !included.contains(change.path)) return false;
    // A copy that was made just before the kill.
    job.record.copies.try_emplace(change.path, fingerprint(job.project.root() / change.path));
    return is_unchanged_copy(job.record, worktree.folder, change.path);
  });

  std::vector<std::string> stamps;
  stamps.reserve(changes.size());
  for (const auto& change : changes) stamps.push_back(stamp_of(worktree.folder, change));
  job.project.store().save_document(job.task.id, earlier_changes, changes.empty() ? Json() : Json(stamps));
  if (changes.empty()) return;
  const auto head = git::head_commit(repository, worktree);
  const auto tree = git::apply_changes(repository, git::tree_of(repository, head), changes);
  job.keep(earlier_changes, git::write_private_commit(repository, tree, head,
                                                      job.task.id.text() + " before its set-up ran again"));
}

bool furnish(Job& job, const git::Checkout& worktree) {
  auto& store = job.project.store();
  std::string failure;
  try {
    copy_included_files(job.project, job.repository, worktree.folder, job.record.copies);
  } catch (const std::exception& cause) {
    failure = Error::from(cause).what();
  }
  if (!job.setup_result && store.load_settings().contains("setup") && wants_workspace(job.task)) {
    job.save();
    job.setup_lease = try_lease(job.project, job.task.id, Lease::Setup);
    if (!job.setup_lease)
      throw Error("BUSY", "An earlier set-up of its worktree will not end.",
                  "End that process, then run `control-room settle`.");
    return false;
  }
  failure = sys::trim(failure + "\n" + job.setup_result.value_or(""));
  if (!failure.empty()) job.warn(failure);
  if (!failure.empty() || !store.load_document(job.task.id, "setup").is_null())
    store.save_document(job.task.id, "setup", {{"failure", failure}});
  if (job.record.copies.empty() && !store.load_settings().contains("setup")) return true;

  const auto stored = store.load_document(job.task.id, earlier_changes);
  const auto earlier = stored.is_null() ? std::set<std::string>() : stored.get<std::set<std::string>>();
  const auto scan = git::scan(job.repository, worktree);
  std::vector<std::string> own;
  for (const auto& change : scan.changes) {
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

}  // namespace control_room::engine
