#include "control_room/project/saved_names.hpp"

namespace control_room {

std::string saved_ref(TaskId task, std::string_view what, const ObjectId& commit) {
  return std::string(saved_refs_prefix) + task.text() + "/" + std::string(what) + "-" + commit.brief();
}

std::optional<TaskId> task_named_by(std::string_view name) {
  return TaskId::parse(name.substr(0, name.find_first_of("-/")));
}

fs::path leftovers_root(const git::Checkout& primary) { return git::own_folder(primary) / "leftovers"; }

}  // namespace control_room
