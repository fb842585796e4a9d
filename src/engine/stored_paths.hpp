// Paths and object IDs in stored records.
#pragma once

#include <set>

#include "control_room/domain/ids.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::engine {

// JSON holds only Unicode and a path may be any bytes, so the rare one that is not UTF-8 is stored as
// numbers.
Json write_path(const std::string& path);
std::string read_path(const Json& stored);

Json write_paths(const auto& paths) {
  auto stored = Json::array();
  for (const auto& path : paths) stored.push_back(write_path(path));
  return stored;
}

// Null is an empty list.
std::vector<std::string> read_paths(const Json& stored);
std::set<std::string> read_path_set(const Json& stored);

inline ObjectId id_at(const Json& stored, const char* key) { return {text_at(stored, key)}; }

}  // namespace control_room::engine
