#include "storage.hpp"

#include "control_room/sys/text.hpp"

namespace control_room {

Json write_path(const std::string& path) {
  return sys::decode_utf8(path) ? Json(path) : Json(std::vector<unsigned char>(path.begin(), path.end()));
}

std::string read_path(const Json& stored) {
  if (stored.is_string()) return stored.get<std::string>();
  const auto bytes = stored.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace control_room
