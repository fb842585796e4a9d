#pragma once

#include <optional>

#include "control_room/engine/site.hpp"
#include "control_room/store/store.hpp"

namespace control_room::engine {

using store::Access;

// A repository together with its state.
class Project {
 public:
  static std::optional<Project> find(const Site& site, Access access);
  static Project require(const Site& site, Access access);

  store::Store& store() { return store_; }
  [[nodiscard]] const Site& site() const { return site_; }
  [[nodiscard]] const git::Checkout& primary() const { return site_.primary; }
  [[nodiscard]] const fs::path& root() const { return site_.primary.folder; }
  [[nodiscard]] fs::path state_folder() const { return store_.file().parent_path(); }
  [[nodiscard]] std::string id() const { return state_folder().filename().string(); }
  // As it was when the project was opened, or last changed through `save`.
  [[nodiscard]] const store::ProjectRecord& record() const { return record_; }
  [[nodiscard]] const Branch& base() const { return record_.base; }
  void reload() { record_ = store_.load_project(); }
  // Changes the stored record inside the caller's transaction.
  void save(const std::function<void(store::ProjectRecord&)>& change);

  [[nodiscard]] fs::path worktree_of(TaskId task) const { return worktree_folder(root(), task); }
  // Empty if the task has no workspace.
  [[nodiscard]] fs::path workspace_of(const Task& task) const;
  [[nodiscard]] bool has_lost_worktree(const Task& task) const;
  // The task whose work is in the shared checkout, whether or not it is still at work.
  std::optional<Task> find_checkout_holder();

 private:
  Project(Site site, store::Store store);

  Site site_;
  store::Store store_;
  store::ProjectRecord record_;
};

}  // namespace control_room::engine
