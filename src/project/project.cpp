#include "control_room/project/project.hpp"

#include "control_room/store/store.hpp"
#include "control_room/sys/log.hpp"

namespace control_room {

Project::Project(Location location, std::shared_ptr<store::Store> store)
    : location_(std::move(location)), store_(std::move(store)), record_(store_->load_project()) {}

std::optional<Project> Project::find(const Location& location, Access access) {
  const auto database = location.database();
  sys::diagnose("project", location.primary.folder.string());
  sys::diagnose("state", database.string());
  auto store =
      store::Store::open(database, access, git::find_head_branch(location.primary).value_or(Branch{}));
  return store ? std::optional(Project(location, std::make_shared<store::Store>(std::move(*store))))
               : std::nullopt;
}

Project Project::require(const Location& location, Access access) {
  if (auto project = find(location, access)) return std::move(*project);
  if (const auto former = find_former_root(location)) {
    throw Error(ErrorCode::ProjectMoved, "This project was moved here from " + former->string() + ".",
                "Run `control-room init` to relink it; its tasks and history are kept.");
  }
  throw Error(ErrorCode::NotInitialized,
              location.primary.folder.string() + " is not a ControlRoom project yet.",
              "Run `control-room init` there.");
}

ConsistentRead Project::begin_reading() { return store_->begin_reading(); }
std::int64_t Project::version() { return store_->version(); }
TaskSource& Project::tasks() { return *store_; }
std::optional<Task> Project::find_task_of_thread(const std::string& thread) {
  return store_->find_task_of_thread(thread);
}
std::vector<Task> Project::load_queue(std::int64_t most) { return store_->load_queue(most); }
std::vector<Task> Project::load_inactive_tasks(std::optional<std::int64_t> most_finished) {
  return store_->load_inactive_tasks(most_finished);
}
std::vector<Task> Project::load_engaged_tasks() { return store_->load_engaged_tasks(); }
std::vector<Task> Project::load_open_dependents(TaskId id) { return store_->load_open_dependents(id); }
std::optional<Turn> Project::find_turn(const std::string& thread) { return store_->find_turn(thread); }
Settings Project::load_settings() { return store_->load_settings(); }
Event Project::load_event(std::int64_t sequence) { return store_->events().load(sequence).event(); }
const fs::path& Project::database() const { return store_->file(); }
void Project::reload() { record_ = store_->load_project(); }

void Project::save(const std::function<void(ProjectRecord&)>& change) {
  reload();
  change(record_);
  store_->save_project(record_);
}

fs::path Project::workspace_of(const Task& task) const {
  if (!task.has_workspace) return {};
  return task.mode == WorkspaceMode::Shared ? root() : worktree_of(task.id);
}

bool Project::has_lost_worktree(const Task& task) const {
  return task.has_workspace && task.mode == WorkspaceMode::Isolated && !sys::is_present(worktree_of(task.id));
}

std::optional<Task> Project::find_task_with_files_in_checkout() {
  for (auto& task : store_->load_engaged_tasks()) {
    if (task.has_workspace && task.mode == WorkspaceMode::Shared) return std::move(task);
  }
  return std::nullopt;
}

}  // namespace control_room
