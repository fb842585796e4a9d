// The two files of the user's that `init` edits: Codex's instructions, and .gitignore.
#pragma once

#include <optional>

#include "control_room/git/trees.hpp"
#include "control_room/sys/error.hpp"

namespace control_room {

enum class ProjectFile { Instructions, Ignore };

struct FileState {
  fs::path path;
  bool up_to_date = false;  // as it was found
  std::optional<Error> failure;
};

FileState inspect_project_file(const fs::path& root, ProjectFile file);
FileState update_project_file(const fs::path& root, ProjectFile file);

// Tells our own uncommitted edits from the user's.
class InitEdits {
 public:
  explicit InitEdits(const fs::path& root);
  // Whether `init` alone turns the change's `before` into its `after`.
  bool explain(git::Repository& repository, const git::Change& change) const;

  // The files that hold nothing but what `init` would put in a new one.
  [[nodiscard]] std::vector<std::string> list_new_files() const;

 private:
  fs::path root_;
  std::string instructions_;
};

}  // namespace control_room
