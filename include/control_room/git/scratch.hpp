// Names for temporary files. Whatever has been made under them is deleted with their owner.
#pragma once

#include <chrono>
#include <optional>

#include "control_room/sys/temporary_folder.hpp"

namespace control_room::git {

class Scratch {
 public:
  // In a new folder, below the system's temporary one.
  Scratch();
  // In a folder that stays, since making a file or a folder is among the slowest things that we do.
  explicit Scratch(fs::path folder);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path next_file();
  // The present, by the clock of the folder's file system.
  fs::file_time_type time();

 private:
  std::optional<sys::TemporaryFolder> temporary_;
  fs::path folder_;
  std::string prefix_;
  int count_ = 0;
};

// Deletes what killed processes have left in a folder that stays: all that is older than `age`.
const fs::path& sweep(const fs::path& folder, std::chrono::hours age);

}  // namespace control_room::git
