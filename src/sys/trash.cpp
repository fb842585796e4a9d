#include "control_room/sys/trash.hpp"

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::sys {
namespace {

bool is_large(const fs::path& folder) {
  constexpr int few = 200;
  int count = 0;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator each(folder, unreadable), end; each != end;
       each.increment(unreadable)) {
    if (++count > few) return true;
  }
  return false;
}

bool try_move(const fs::path& folder, const fs::path& trash) {
  std::error_code failure;  // it may be on another file system
  fs::create_directories(trash, failure);
  fs::rename(folder, trash / random_hex(8), failure);
  return !failure;
}

}  // namespace

void discard_folder(const fs::path& folder, const fs::path& trash) {
  if (type_of(folder) != fs::file_type::directory || !is_large(folder) || !try_move(folder, trash)) {
    fs::remove_all(folder);
    return;
  }
  Command removal{{"/bin/rm", "-rf", "--"}, "/"};
  for (const auto& entry : fs::directory_iterator(trash))
    removal.arguments.push_back(fs::absolute(entry).string());
  start_detached(removal);
}

}  // namespace control_room::sys
