#include "control_room/sys/temporary_folder.hpp"

#include <sys/wait.h>

#include <csignal>

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/spawn.hpp"

namespace control_room::sys {
namespace {

// It waits on a pipe that only we hold. A child of ours may still be writing there at the first try.
constexpr const char* cleanup_script =
    R"sh(exec 2>/dev/null; read -r _; /bin/rm -rf -- "$1" || { sleep 1; /bin/rm -rf -- "$1"; })sh";

fs::path new_name_in(const fs::path& parent) {
  return fs::absolute(parent) / ("control-room-" + random_hex(6));
}

}  // namespace

TemporaryFolder::TemporaryFolder()
    : path_(new_name_in(fs::temp_directory_path())),
      watchdog_(std::make_unique<Spawned>(
          spawn({{"/bin/sh", "-c", cleanup_script, "watchdog", path_.string()}, "/"}, Tie::OwnGroup,
                Streams::Merged))) {
  create_private_folders(path_);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) : path_(new_name_in(parent)) {
  create_private_folders(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (!watchdog_) return;
  kill(watchdog_->process, SIGKILL);
  waitpid(watchdog_->process, nullptr, 0);
}

}  // namespace control_room::sys
