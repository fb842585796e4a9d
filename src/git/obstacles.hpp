#pragma once

#include <set>
#include <string>
#include <vector>

#include "control_room/git/trees.hpp"

namespace control_room::git {

// The paths in `changes` that cannot be written without destroying something on disk, ignored files included.
// A file may be as `before`, as `after`, or missing.
std::set<std::string> find_obstructed(Repository& repository, const Checkout& checkout,
                                      const std::vector<Change>& changes);

// The same for what the index holds beyond the tree `unstaged`, which may be on disk no longer.
std::set<std::string> find_staged_in_the_way(Repository& repository, const Checkout& checkout,
                                             const ObjectId& unstaged, const std::vector<Change>& files);

// Whether the file is the first part of what a checkout of `change` writes, in either direction.
bool is_half_written(Repository& repository, const Checkout& checkout, const Change& change);

}  // namespace control_room::git
