#include "control_room/project/projects.hpp"

#include <algorithm>

#include <climits>

#include "control_room/store/store.hpp"

namespace control_room {

std::optional<Project> find_project_by_id(const fs::path& state_root, const std::string& id) {
  if (id.size() > NAME_MAX || id.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  auto store = store::Store::open(database_in(state_root / id), Access::Read, {});
  const auto root = store ? store->load_project().root : fs::path();
  if (!store || !git::find_checkout_at(root)) return std::nullopt;
  auto project = Project::find(locate(root, state_root), Access::Read);
  return project && project->id() == id ? std::move(project) : std::nullopt;
}

ProjectList list_projects(const fs::path& state_root) {
  ProjectList list;
  std::error_code none_yet;
  for (const auto& folder : fs::directory_iterator(state_root, none_yet)) {
    try {
      if (auto project = find_project_by_id(state_root, folder.path().filename().string()))
        list.projects.push_back(std::move(*project));
    } catch (const std::exception& failure) {
      const auto root = store::Store::peek_root(database_in(folder));
      list.problems.push_back((root.empty() ? folder.path() : root).string() + ": " +
                              Error::from(failure).message_and_hint());
    }
  }
  std::sort(list.projects.begin(), list.projects.end(),
            [](const Project& left, const Project& right) { return left.root() < right.root(); });
  return list;
}

}  // namespace control_room
