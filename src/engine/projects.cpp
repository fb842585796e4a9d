#include "control_room/engine/projects.hpp"

#include <algorithm>

#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"

namespace control_room::engine {

std::optional<Project> find_project_by_id(const fs::path& state_root, const std::string& id) {
  if (id.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
  try {
    auto store = store::Store::open(database_in(state_root / id), Access::Read, {});
    if (!store) return std::nullopt;
    auto project = Project::find(locate(store->load_project().root, state_root), Access::Read);
    return project && project->id() == id ? std::move(project) : std::nullopt;
  } catch (const std::exception& failure) {
    // One broken project must not hide the others; `doctor` there says what is wrong.
    sys::diagnose("project " + id, Error::from(failure).what());
    return std::nullopt;
  }
}

std::vector<Project> list_projects(const fs::path& state_root) {
  std::vector<Project> projects;
  std::error_code none_yet;
  for (const auto& folder : fs::directory_iterator(state_root, none_yet)) {
    if (auto project = find_project_by_id(state_root, folder.path().filename().string()))
      projects.push_back(std::move(*project));
  }
  std::sort(projects.begin(), projects.end(),
            [](const Project& left, const Project& right) { return left.root() < right.root(); });
  return projects;
}

}  // namespace control_room::engine
