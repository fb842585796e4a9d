// A worktree on no branch, in which nobody works: anything in it may be overwritten. Each has a lock of its
// own, so none of this needs the Git lock.
#pragma once

#include "control_room/git/repository.hpp"

namespace control_room::git {

bool is_detached_checkout(const Checkout& worktree);

// Nothing unless it is whole, and linked to this repository.
std::optional<Checkout> find_detached_checkout(const Checkout& primary, const fs::path& folder);
// In place of whatever was at `folder`. It has no files yet.
Checkout add_detached_checkout(Repository& repository, const fs::path& folder, const ObjectId& commit);
void remove_detached_checkout(const Checkout& primary, const fs::path& folder);

// Ends any Git operation there, checks `commit` out, and removes what is neither tracked nor ignored.
void reset_detached_checkout(Repository& repository, const Checkout& checkout, const ObjectId& commit);
// Puts the tracked files back to `tree`, and leaves all others.
void restore_tracked_files(Repository& repository, const Checkout& checkout, const ObjectId& tree);
// These two touch no file and not the index. The second makes a branch called after `name`, since hooks read
// the name; `reset_detached_checkout` and `set_detached_head` delete it again.
void set_detached_head(Repository& repository, const Checkout& checkout, const ObjectId& commit);
void set_temporary_branch(Repository& repository, const Checkout& checkout, const Branch& name,
                          const ObjectId& commit);

// Deletes one that a kill has left.
void remove_temporary_branch(Repository& repository, const Branch& name);

}  // namespace control_room::git
