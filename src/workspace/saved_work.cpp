#include "control_room/workspace/saved_work.hpp"

#include <set>

#include "control_room/git/refs.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/project/saved_names.hpp"

namespace control_room {
namespace {

SavedWork list(Project& project, git::Repository& repository, std::optional<TaskId> only) {
  std::set<TaskId> engaged;
  for (const auto& task : project.load_engaged_tasks()) engaged.insert(task.id);

  const auto add = [&](std::vector<SavedItem>& items, const std::string& label, std::string name) {
    const auto task = task_named_by(label);
    if (task && (!only || task == only)) items.push_back({*task, std::move(name), engaged.contains(*task)});
  };

  SavedWork saved;
  if (const auto root = leftovers_root(project.primary()); fs::is_directory(root)) {
    for (const auto& folder : std::set<fs::path>(fs::directory_iterator(root), {})) {
      add(saved.leftovers, folder.filename().string(), folder.string());
    }
  }
  for (const auto& ref : git::list_refs(repository, std::string(saved_refs_prefix))) {
    add(saved.refs, ref.name.substr(saved_refs_prefix.size()), ref.name);
  }
  return saved;
}

}  // namespace

SavedWork list_saved_work(Project& project, std::optional<TaskId> task) {
  git::Repository repository(project.primary());
  return list(project, repository, task);
}

SavedWork delete_saved_work(Project& project, std::optional<TaskId> task) {
  const auto lock = GitLock::open(project);
  lock->announce("cleaning");
  std::error_code being_emptied;
  fs::remove_all(git::trash_folder(project.primary()), being_emptied);

  auto saved = list(project, lock->repository(), task);
  for (const auto& folder : saved.leftovers) {
    if (!folder.in_use) fs::remove_all(folder.name);
  }
  for (const auto& ref : saved.refs) {
    if (!ref.in_use) git::set_ref(lock->repository(), ref.name, {});
  }
  return saved;
}

}  // namespace control_room
