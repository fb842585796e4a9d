// What the chat forgets: project-wide facts, and the capsule from which a fresh agent can take over.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/domain/capsule.hpp"
#include "control_room/engine/project.hpp"

namespace control_room::engine {

struct Fact {
  std::string id;  // M001
  std::string kind;
  std::string text;
};

// Oldest first, without the forgotten ones.
std::vector<Fact> load_facts(Project& project);
Fact remember(Project& project, const std::string& kind, const std::string& text);
// Appends a note that it is forgotten; the fact itself stays in the database.
Fact forget(Project& project, const std::string& id);

inline constexpr std::size_t usual_capsule_bytes = 8000;
// The same state always gives the same text.
Capsule build_context(Project& project, const std::optional<Task>& task, std::size_t most_bytes);

}  // namespace control_room::engine
