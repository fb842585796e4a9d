// Where things are, read straight from Git's pointer files. Every command starts here, so nothing here
// starts libgit2 or a process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/domain/ids.hpp"
#include "control_room/sys/files.hpp"

namespace control_room::git {

// A folder of working files, with the folder that holds its HEAD and index.
struct Checkout {
  fs::path folder;
  fs::path git_dir;
};

// Nothing unless `folder` is itself the top of a checkout.
std::optional<Checkout> find_checkout_at(const fs::path& folder);
// The checkout that holds `folder`, which is a real path.
std::optional<Checkout> find_enclosing_checkout(const fs::path& folder);
// Nothing for a worktree of a bare repository.
std::optional<Checkout> find_primary_checkout(const Checkout& checkout);
// The worktrees that the repository has on record, whether or not their folders still exist.
std::vector<Checkout> list_worktrees(const Checkout& primary);
// Nothing unless `folder` and the repository both point at each other.
std::optional<Checkout> find_worktree(const Checkout& primary, const fs::path& folder);
// The checkouts that have `branch` as their HEAD, or are rebasing it.
std::vector<Checkout> list_checkouts_of(const Checkout& primary, const Branch& branch);

// Nothing if HEAD is detached.
std::optional<Branch> find_head_branch(const Checkout& checkout);
// The Git command that is half way through, such as "merge" or "rebase".
std::optional<std::string> find_operation_in_progress(const Checkout& checkout);

// Where ControlRoom keeps its lock, scratch files and leftovers.
fs::path own_folder(const Checkout& primary);
inline fs::path trash_folder(const Checkout& primary) { return own_folder(primary) / "trash"; }

}  // namespace control_room::git
