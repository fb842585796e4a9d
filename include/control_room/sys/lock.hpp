// An exclusive lock that the operating system releases when its holder dies.
//
// A killed holder may leave a child still at work. Children started with `child_guard()` each hold a POSIX
// record lock, which survives exec but does not pass to grandchildren. That lets the next holder find
// exactly those children, and end them before it looks at what they were changing.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/files.hpp"

namespace control_room::sys {

class FileLock {
 public:
  enum class Children { Guarded, None };
  static std::optional<FileLock> acquire(const fs::path& file, std::chrono::milliseconds patience,
                                         Children guard = Children::Guarded);
  // What the latest holder last announced; empty if it has exited. Looking does not touch the lock.
  static std::string holder(const fs::path& file);

  // These two are exact, while `holder` may be out of date. The first takes the lock for an instant.
  static bool is_held(const fs::path& file);
  static bool has_children(const fs::path& file);

  void announce(std::string_view activity) const;
  [[nodiscard]] int child_guard() const { return children_.number(); }

 private:
  FileLock(Descriptor lock, Descriptor children) : lock_(std::move(lock)), children_(std::move(children)) {}

  Descriptor lock_;
  Descriptor children_;
};

}  // namespace control_room::sys
