#include "control_room/project/base.hpp"

#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"

namespace control_room {

Error missing_base(const Branch& base) {
  return {ErrorCode::BaseMissing, "The base branch " + base.name + " does not exist.",
          "If it was renamed, run `control-room init --base-branch NEW-NAME`."};
}

bool is_on_base(Project& project, git::Repository& repository, const ObjectId& commit) {
  return git::has_object(repository, commit) &&
         git::contains(repository, git::find_ref(repository, project.base().ref()), commit);
}

ObjectId require_base_tip(Project& project, git::Repository& repository, const ObjectId& expected_commit) {
  auto tip = git::find_ref(repository, project.base().ref());
  if (tip.empty() && !expected_commit.empty()) throw missing_base(project.base());
  return tip;
}

ObjectId require_base_exists(Project& project, git::Repository& repository) {
  if (git::find_head_branch(project.primary()) == project.base())
    return require_base_tip(project, repository, {});
  const auto holder = project.find_task_with_files_in_checkout();
  return require_base_tip(project, repository,
                          holder ? holder->base_commit : git::head_commit(repository, project.primary()));
}

}  // namespace control_room
