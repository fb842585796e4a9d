// Thread titles are the status display: an icon, the waiting position, the ID and the name.
#pragma once

#include <string>
#include <string_view>

#include "control_room/domain/task.hpp"

namespace control_room {

inline constexpr std::string_view console_title = "\u26AB\uFE0F Control Room";

std::string title_of(const Task& task);
// The name inside a pasted title; any other text comes back as it is.
std::string_view without_title_prefix(std::string_view text);

// Whether a commit subject is only the task's name or a pasted title.
bool repeats_name(const Task& task, std::string_view subject);

}  // namespace control_room
