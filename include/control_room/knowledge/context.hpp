// The text from which a fresh agent can take over a task.
#pragma once

#include <optional>

#include "control_room/domain/context_fitting.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

inline constexpr std::size_t usual_context_bytes = 8000;
// The same state always gives the same text.
Context build_context(Project& project, const std::optional<Task>& task, std::size_t most_bytes);

}  // namespace control_room
