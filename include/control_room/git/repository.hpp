// An open repository: libgit2 for refs and objects, and the `git` program for everything that depends on
// working files or on the user's own programs, where libgit2 is silently wrong.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "control_room/git/location.hpp"
#include "control_room/git/scratch.hpp"
#include "control_room/sys/lock.hpp"
#include "control_room/sys/process.hpp"

struct git_repository;

namespace control_room::git {

// Set for the hooks that we run, so that a control-room started by one does not wait for its own parent.
inline constexpr const char* locked_variable = "CONTROL_ROOM_LOCKED_PROJECT";

// We may be called from a Git hook or alias, whose variables would aim our children at the wrong place.
sys::Environment neutral_environment();

struct Call {
  std::vector<std::string> arguments;
  std::string input;
  fs::path index;  // a private index file, in place of the checkout's
  sys::Environment environment;
  std::vector<std::string> settings;  // each as name=value, for this call alone
};

// Adding objects, and refs that never change, needs no lock.
struct ForAdding {
  int child_guard = -1;  // see sys::FileLock
};

class Repository {
 public:
  // For looking: objects that it writes go to a temporary folder, so the repository stays as it was.
  explicit Repository(Checkout primary);
  Repository(Checkout primary, ForAdding adding);
  // For changing, as long as `lock` lives. Call `recover` (move.hpp) before anything else.
  Repository(Checkout primary, const sys::FileLock& lock);

  [[nodiscard]] const Checkout& primary() const { return primary_; }
  [[nodiscard]] git_repository* handle() const { return handle_.get(); }
  [[nodiscard]] int child_guard() const { return child_guard_; }
  [[nodiscard]] bool has_lock() const { return purpose_ == Purpose::Changing; }
  // A name for a temporary file.
  fs::path scratch_file() { return scratch_.next_file(); }
  // The present, by the clock of the file system that holds those files.
  fs::file_time_type file_time() { return scratch_.time(); }

  // Neither git nor libgit2 waits for the disk by default, and doing so
  // file by file would treble an approval's time. So writers note what they
  // wrote, and it is flushed at once before anything comes to depend on it.
  void note_object(const ObjectId& id);
  void note_file(const fs::path& file);
  void flush_objects();
  void flush();

  // Returns git's output, or throws with its complaint.
  std::string git(const Checkout& checkout, Call call) const;
  [[nodiscard]] sys::Finished try_git(const Checkout& checkout, Call call) const;
  [[nodiscard]] sys::Command command_for(const Checkout& checkout, Call call) const;

 private:
  enum class Purpose { Looking, Adding, Changing };
  struct Close {
    void operator()(git_repository* repository) const;
  };

  Checkout primary_;
  std::unique_ptr<git_repository, Close> handle_;
  Scratch scratch_;
  sys::Environment environment_;
  Purpose purpose_ = Purpose::Looking;
  int child_guard_ = -1;

  std::set<fs::path> unflushed_objects_;
  std::set<fs::path> unflushed_files_;
};

// The version of the `git` program, as {2, 39}.
std::pair<int, int> program_version();
inline constexpr std::pair oldest_program_version{2, 38};

}  // namespace control_room::git
