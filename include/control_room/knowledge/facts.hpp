// What a project must remember when its chats forget.
#pragma once

#include "control_room/records/knowledge_records.hpp"

namespace control_room {

Fact remember(Project& project, FactKind kind, const std::string& text);

// `id` may be M002, m2 or 2.
Fact forget(Project& project, const std::string& id);

}  // namespace control_room
