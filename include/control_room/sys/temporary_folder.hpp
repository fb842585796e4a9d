#pragma once

#include <memory>

#include "control_room/sys/files.hpp"

namespace control_room::sys {

struct Spawned;

// A new private folder, deleted with its owner.
class TemporaryFolder {
 public:
  // In the system's temporary folder, where it is deleted even if this process is killed.
  TemporaryFolder();
  // What a kill leaves in `parent` is the caller's to clear.
  explicit TemporaryFolder(const fs::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::unique_ptr<Spawned> watchdog_;
};

}  // namespace control_room::sys
