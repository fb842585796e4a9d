#pragma once

#include <string>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

struct Submission {
  store::LogEntry entry;
  bool created = false;
};

// Records a request for the next settlement, or refuses it with nothing stored. Repeating `key` with the same
// request returns the first entry. An empty key gets a new one.
Submission submit(Project& project, const Event& event, const std::string& key, const std::string& caller);

// Applies every pending request, in order, and returns them with their results.
std::vector<store::LogEntry> apply_pending(Project& project);

}  // namespace control_room::engine
