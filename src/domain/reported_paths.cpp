#include "control_room/domain/reported_paths.hpp"

#include <algorithm>

#include "control_room/sys/text.hpp"

namespace control_room {

std::vector<std::string> for_report(const std::vector<std::string>& paths) {
  std::vector<std::string> listed;
  for (std::size_t at = 0; at < std::min(most_listed_paths, paths.size()); ++at)
    listed.push_back(sys::decode_utf8(paths[at]) ? paths[at] : sys::printable(paths[at]));
  return listed;
}

}  // namespace control_room
