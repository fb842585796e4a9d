// Trees and blobs. The empty ObjectId is the empty tree. Each call costs as much as the paths that it
// involves, not as much as the tree.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "control_room/git/repository.hpp"

namespace control_room::git {

// What a tree or an index holds for a path.
struct Entry {
  static constexpr std::uint32_t tree_mode = 0040000;
  static constexpr std::uint32_t submodule_mode = 0160000;

  std::uint32_t mode = 0;  // 0 if the path is absent
  ObjectId id;

  [[nodiscard]] bool exists() const { return mode != 0; }
  [[nodiscard]] bool is_tree() const { return mode == tree_mode; }
  [[nodiscard]] bool is_submodule() const { return mode == submodule_mode; }
  [[nodiscard]] bool is_blob() const { return exists() && !is_tree() && !is_submodule(); }
  bool operator==(const Entry&) const = default;
};

using Entries = std::map<std::string, Entry>;

struct Change {
  std::string path;
  Entry before;
  Entry after;
};

std::vector<std::string> paths_of(const std::vector<Change>& changes);
// "a/b/c" gives "a" and "a/b".
std::vector<std::string> folders_above(const std::string& path);

ObjectId tree_of(Repository& repository, const ObjectId& commit);
Entry entry_at(Repository& repository, const ObjectId& tree, const std::string& path);
// Like `entry_at`, except that a folder counts as absent, as it does in an index.
Entry file_at(Repository& repository, const ObjectId& tree, const std::string& path);
std::string read_blob(Repository& repository, const ObjectId& blob);
ObjectId write_blob(Repository& repository, std::string_view content);
bool has_object(Repository& repository, const ObjectId& id);

// File by file, sorted by path, with no rename detection.
std::vector<Change> diff_trees(Repository& repository, const ObjectId& from, const ObjectId& to);
// `tree` with each path set to its `after`.
ObjectId apply_changes(Repository& repository, const ObjectId& tree, std::vector<Change> changes);
// The ID of `tree` as Git spells it, for the empty tree too.
ObjectId stored_tree(Repository& repository, const ObjectId& tree);

}  // namespace control_room::git
