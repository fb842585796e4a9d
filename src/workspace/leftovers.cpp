#include "leftovers.hpp"

#include <set>
#include <tuple>

#include "control_room/project/saved_names.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/workspace/worktree_setup.hpp"

namespace control_room {
namespace {

std::set<std::string> load_cache_names(Project& project) {
  std::set<std::string> names{"node_modules", "__pycache__"};
  for (const auto& name : list_setting(project.load_settings(), "caches"))
    names.insert(name.substr(0, name.find_last_not_of('/') + 1));
  return names;
}

bool is_cache(const git::Checkout& worktree, const std::string& path, const std::set<std::string>& names) {
  auto folder = worktree.folder;
  for (const auto& part : fs::path(path)) {
    folder /= part;
    if (sys::type_of(folder) != fs::file_type::directory) return false;
    if (names.contains(part.string()) || sys::is_present(folder / "CACHEDIR.TAG")) return true;
  }
  return false;
}

fs::path set_aside(const fs::path& source, const fs::path& wanted) {
  auto target = wanted;
  while (sys::is_present(target)) target += "~";
  sys::move_path(source, target);
  return target;
}

// The submodule becomes an ordinary repository, so that Git can still open it.
void set_aside_submodule(Job& job, const git::Checkout& worktree, const std::string& path) {
  const auto submodule = git::find_checkout_at(worktree.folder / path);
  const auto kept = set_aside(worktree.folder / path, leftovers_folder(job) / path);
  fs::create_directory(worktree.folder / path);
  if (!submodule || !sys::is_within(submodule->git_dir, worktree.git_dir)) return;
  fs::remove(kept / ".git");
  fs::rename(submodule->git_dir, kept / ".git");
  sys::remove_empty_parents(submodule->git_dir, worktree.git_dir);
  std::ignore = job.repository.try_git(
      job.project.primary(),
      {{"config", "--file", (kept / ".git/config").string(), "--unset-all", "core.worktree"}});
}

}  // namespace

fs::path leftovers_folder(const Job& job) {
  return leftovers_root(job.project.primary()) /
         sys::format("{}-{}", job.task.id.text(), job.task.git_work_event);
}

void set_aside_leftovers(Job& job, const git::Checkout& worktree, const git::Status& with_ignored) {
  const auto caches = load_cache_names(job.project);
  const auto unwatched = git::list_unwatched(job.repository, worktree, with_ignored);
  for (const auto& path : git::list_populated_submodules(job.repository, worktree))
    set_aside_submodule(job, worktree, path);
  for (const auto& path : unwatched) {
    if (!sys::is_present(worktree.folder / path) || is_cache(worktree, path, caches) ||
        is_unchanged_copy(job.record, worktree.folder, path))
      continue;
    set_aside(worktree.folder / path, leftovers_folder(job) / path);
  }
  sys::fault_point("leftovers set aside");
}

void set_aside_submodule_history(Job& job) {
  const auto folder = fs::weakly_canonical(job.project.worktree_of(job.task.id));
  for (const auto& recorded : git::list_worktrees(job.project.primary())) {
    const auto modules = recorded.git_dir / "modules";
    if (recorded.folder == folder && sys::is_present(modules))
      set_aside(modules, leftovers_folder(job) / "submodule-repositories");
  }
}

}  // namespace control_room
