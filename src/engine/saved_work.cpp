#include "control_room/engine/saved_work.hpp"

#include <set>

#include "check_checkout.hpp"
#include "control_room/git/refs.hpp"
#include "git_session.hpp"

namespace control_room::engine {
namespace {

SavedWork list(Project& project, git::Repository& repository, std::optional<TaskId> only) {
  std::set<TaskId> engaged;
  for (const auto& task : project.store().load_engaged_tasks()) engaged.insert(task.id);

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

std::string saved_ref(TaskId task, std::string_view what, const ObjectId& commit) {
  return std::string(saved_refs_prefix) + task.text() + "/" + std::string(what) + "-" + commit.brief();
}

std::optional<TaskId> task_named_by(std::string_view name) {
  return TaskId::parse(name.substr(0, name.find_first_of("-/")));
}

fs::path leftovers_root(const git::Checkout& primary) { return git::own_folder(primary) / "leftovers"; }

SavedWork list_saved_work(Project& project, std::optional<TaskId> task) {
  git::Repository repository(project.primary());
  return list(project, repository, task);
}

SavedWork delete_saved_work(Project& project, std::optional<TaskId> task) {
  const auto session = GitSession::open(project);
  session->announce("cleaning");
  std::error_code being_emptied;
  fs::remove_all(git::trash_folder(project.primary()), being_emptied);
  if (!task) remove_idle_check_checkouts(project);
  auto saved = list(project, session->repository(), task);
  for (const auto& folder : saved.leftovers) {
    if (!folder.in_use) fs::remove_all(folder.name);
  }
  for (const auto& ref : saved.refs) {
    if (!ref.in_use) git::set_ref(session->repository(), ref.name, {});
  }
  return saved;
}

}  // namespace control_room::engine
