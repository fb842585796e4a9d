// A log that keeps only its end, in two files: when the newer is full, it replaces the older.
#pragma once

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/files.hpp"

namespace control_room::sys {

class RollingLog {
 public:
  static constexpr std::size_t file_bytes = 256 << 10;

  explicit RollingLog(fs::path file);

  // A full disk loses the text, and stops nothing.
  void append(std::string_view text);

 private:
  fs::path file_;
  Descriptor output_;
  std::size_t size_;
};

class LogReader {
 public:
  explicit LogReader(fs::path file) : file_(std::move(file)) {}

  // All that is kept, and on later calls what has been added. The log need not exist yet.
  std::string read_more();

 private:
  fs::path file_;
  Descriptor input_;
};

}  // namespace control_room::sys
