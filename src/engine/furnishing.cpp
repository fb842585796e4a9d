#include "furnishing.hpp"

#include "control_room/git/scan.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "user_command.hpp"

namespace control_room::engine {
namespace {

fs::path setup_lock_file(const Project& project, TaskId task) {
  return project.state_folder() / "leases" / (task.text() + "-setup");
}

std::string fingerprint(const fs::path& file) {
  return sys::sha256_hex(fs::is_symlink(file) ? fs::read_symlink(file).string()
                                              : sys::find_file_text(file).value_or(""));
}

}  // namespace

void copy_included_files(Project& project, const git::Repository& repository, const fs::path& folder,
                         Copies& copies) {
  const auto patterns = project.root() / ".worktreeinclude";
  if (!fs::is_regular_file(patterns)) return;
  std::vector<std::string> failed;
  for (const auto& path : git::list_ignored_matching(repository, project.primary(), patterns)) {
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

std::string run_setup(Project& project, const fs::path& folder, int child_guard, const Progress& progress) {
  const auto settings = project.store().load_settings();
  if (!settings.contains("setup")) return "";
  const auto ran =
      run_user_command(project, {"setup", settings.at("setup"), time_setting(settings, "timeout")}, folder,
                       child_guard, progress);
  return ran.passed ? "" : "The project's set-up command " + ran.describe_failure();
}

std::optional<sys::FileLock> try_setup_lock(Project& project, TaskId task) {
  sys::create_private_folders(setup_lock_file(project, task).parent_path());
  return sys::FileLock::acquire(setup_lock_file(project, task), std::chrono::seconds(1));
}

bool is_being_set_up(Project& project, TaskId task) {
  return sys::FileLock::is_held(setup_lock_file(project, task));
}

bool furnish(Job& job, const git::Checkout& worktree) {
  auto& store = job.project.store();
  std::string failure;
  try {
    copy_included_files(job.project, job.repository, worktree.folder, job.record.copies);
  } catch (const std::exception& cause) {
    failure = Error::from(cause).what();
  }
  if (!job.setup_failure && store.load_settings().contains("setup")) {
    job.setup_lock = try_setup_lock(job.project, job.task.id);
    job.save();
    return false;
  }
  failure = sys::trim(failure + "\n" + job.setup_failure.value_or(""));
  if (!failure.empty()) job.warn(failure);
  if (!failure.empty() || !store.load_document(job.task.id, "setup").is_null())
    store.save_document(job.task.id, "setup", {{"failure", failure}});
  if (job.record.copies.empty() && !store.load_settings().contains("setup")) return true;

  // After a crash, copies made the first time are found here too.
  const auto scan = git::scan(job.repository, worktree);
  for (const auto& change : scan.changes)
    job.record.foreign_changes[change.path] = {change.before, change.after, Author::Setup};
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
