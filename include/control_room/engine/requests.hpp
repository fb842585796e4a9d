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
// The result of one that could not be applied.
Json describe_rejection(const store::LogEntry& entry, const Error& refusal);

// The request whose outcome answers this one: itself, unless it repeats an approval that was waiting.
std::int64_t event_behind(const store::LogEntry& request);

}  // namespace control_room::engine
