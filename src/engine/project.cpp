#include "control_room/engine/project.hpp"

#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"

namespace control_room::engine {

Project::Project(Site site, store::Store store)
    : site_(std::move(site)), store_(std::move(store)), record_(store_.load_project()) {}

std::optional<Project> Project::find(const Site& site, Access access) {
  const auto database = site.database();
  sys::diagnose("project", site.primary.folder.string());
  sys::diagnose("state", database.string());
  auto store = store::Store::open(database, access, git::find_head_branch(site.primary).value_or(Branch{}));
  return store ? std::optional(Project(site, std::move(*store))) : std::nullopt;
}

Project Project::require(const Site& site, Access access) {
  if (auto project = find(site, access)) return std::move(*project);
  if (const auto former = find_former_root(site)) {
    throw Error("PROJECT_MOVED", "This project was moved here from " + former->string() + ".",
                "Run `control-room init` to relink it; its tasks and history are kept.");
  }
  throw Error("NOT_INITIALIZED", site.primary.folder.string() + " is not a ControlRoom project yet.",
              "Run `control-room init` there.");
}

void Project::save(const std::function<void(store::ProjectRecord&)>& change) {
  reload();
  change(record_);
  store_.save_project(record_);
}

fs::path Project::workspace_of(const Task& task) const {
  if (!task.has_workspace) return {};
  return task.mode == WorkspaceMode::Shared ? root() : worktree_of(task.id);
}

bool Project::has_lost_worktree(const Task& task) const {
  return task.has_workspace && task.mode == WorkspaceMode::Isolated && !sys::is_present(worktree_of(task.id));
}

std::optional<Task> Project::find_checkout_holder() {
  for (auto& task : store_.load_engaged_tasks()) {
    if (task.has_workspace && task.mode == WorkspaceMode::Shared) return std::move(task);
  }
  return std::nullopt;
}

}  // namespace control_room::engine
