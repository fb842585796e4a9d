#include "libgit2.hpp"

#include <cerrno>
#include <cstring>

#include "control_room/sys/error.hpp"

// Stands in for libgit2's network set-up when it is linked statically; see cmake/Dependencies.cmake.
extern "C" int control_room_offline() { return 0; }

namespace control_room::git {

void check(int status, std::string_view attempt) {
  if (status >= 0) return;
  const std::string system_cause = std::strerror(errno);
  const git_error* last = git_error_last();
  throw Error(
      ErrorCode::GitFailed,
      "Cannot " + std::string(attempt) + ": " + (last != nullptr ? last->message : system_cause) + ".",
      "Check that the repository is writable and its disk has space, then run the command again.");
}

git_oid to_oid(const ObjectId& id) {
  git_oid oid{};
  if (!id.empty()) check(git_oid_fromstr(&oid, id.hex.c_str()), "read the object ID " + id.hex);
  return oid;
}

ObjectId to_id(const git_oid& oid) {
  return git_oid_is_zero(&oid) != 0 ? ObjectId{} : ObjectId{git_oid_tostr_s(&oid)};
}

}  // namespace control_room::git
