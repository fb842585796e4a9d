// The names under which work is kept: refs, and folders of leftovers.
#pragma once

#include "control_room/git/location.hpp"

namespace control_room {

inline constexpr std::string_view saved_refs_prefix = "refs/control-room/";
// As refs/control-room/T0001/work-1a2b3c4d5e. With no commit, how all such names begin.
std::string saved_ref(TaskId task, std::string_view what, const ObjectId& commit);
fs::path leftovers_root(const git::Checkout& primary);

// Saved refs and leftovers folders have names that begin with their task's ID.
std::optional<TaskId> task_named_by(std::string_view name);

}  // namespace control_room
