// Reading and writing chosen working files as Git would, with the user's filters, attributes and line ends.
//
// `git` does the work on a small private index that holds only those paths, so the cost follows their number
// and not the repository's size, and the checkout's own index is neither read nor locked.
#pragma once

#include <string>
#include <vector>

#include "control_room/git/trees.hpp"

namespace control_room::git {

enum class Content { Store, OnlyHash };

// The first folder above `path` that is on disk as something else, such as a file or a symbolic link.
std::optional<std::string> find_blocking_parent(const Checkout& checkout, const std::string& path);
// Not found, if the path lies behind such a parent.
fs::file_type working_type(const Checkout& checkout, const std::string& path);

// Returns what `git add` would record. `known` gives each path's entry so far, from
// which Git takes modes and line ends that the file system cannot tell it.
Entries hash_files(Repository& repository, const Checkout& checkout, const Entries& known,
                   Content content = Content::Store);

// Makes each path its `after`, overwriting what is there. A path in `may_stay_sparse` that is not on disk
// and lies outside a sparse checkout is not written; those are returned.
std::vector<std::string> write_files(Repository& repository, const Checkout& checkout,
                                     const std::vector<Change>& changes, const Entries& may_stay_sparse);

std::string null_separated(const std::vector<std::string>& paths);

}  // namespace control_room::git
