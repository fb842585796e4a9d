#pragma once

#include <string>
#include <vector>

#include "control_room/git/trees.hpp"
#include "lock_files.hpp"

namespace control_room::git {

// A private copy of the checkout's index, for git to read or rewrite.
fs::path copy_index(Repository& repository, const Checkout& checkout);
// The paths that the index holds differently from `tree`, with what it holds.
Entries load_staged(Repository& repository, const Checkout& checkout, const ObjectId& tree);

struct IndexUpdate {
  Entries entries;
  std::vector<std::string> matching_files;  // Git notes their times, so that it need not read them again
  std::vector<std::string> sparse;          // left off the disk on purpose
};

// Replaces the index in one rename. Every other entry stays exactly as it is.
void update_index(Repository& repository, const Checkout& checkout, const IndexLock& held,
                  const IndexUpdate& update);

}  // namespace control_room::git
