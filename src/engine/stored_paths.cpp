#include "stored_paths.hpp"

#include "control_room/sys/text.hpp"

namespace control_room::engine {

Json write_path(const std::string& path) {
  return sys::decode_utf8(path) ? Json(path) : Json(std::vector<unsigned char>(path.begin(), path.end()));
}

std::string read_path(const Json& stored) {
  if (stored.is_string()) return stored;
  const auto bytes = stored.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

std::vector<std::string> read_paths(const Json& stored) {
  std::vector<std::string> paths;
  for (const auto& path : stored) paths.push_back(read_path(path));
  return paths;
}

std::set<std::string> read_path_set(const Json& stored) {
  const auto paths = read_paths(stored);
  return {paths.begin(), paths.end()};
}

}  // namespace control_room::engine
