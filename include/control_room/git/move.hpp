// The one way that working files change: from one tree to another, all or nothing, across a crash too.
//
// A move writes a journal, then the files, then the index, and last the ref or HEAD. That last write decides
// whether it happened; until then `recover` takes it back. The order matters to a user who commits after a
// crash: with the ref first, their commit would carry the old index and silently revert the change.
#pragma once

#include <optional>
#include <string>

#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"

namespace control_room::git {

// What to do about a file that is neither as the move expects to find it nor as it would leave it.
enum class Obstacles { Refuse, Skip };

struct Move {
  Checkout checkout;
  ObjectId files_from;  // trees; only the paths where they differ are touched
  ObjectId files_to;
  ObjectId index_to;  // a tree; the index takes it at those paths, and where it differs from `index_from`
  std::optional<ObjectId> index_from;  // HEAD's tree by default; or that with what the mover itself staged
  std::optional<RefUpdate> ref;        // the branch that is checked out
  std::optional<Branch> head;          // or the branch to switch to
  Obstacles obstacles = Obstacles::Refuse;
  std::string reason;  // for the reflog
};

// Throws, naming them, if dirty, staged, untracked or ignored files are in the way.
// False, with nothing changed, if the ref was not where the move expected.
[[nodiscard]] bool try_move(Repository& repository, const Move& move);
void perform_move(Repository& repository, const Move& move);

// Refuses as the move would, and changes nothing.
void require_way_clear(Repository& repository, Move move);

// Sets the index to each `after`. Where the files are known to match, Git is saved from reading them again.
enum class Files { Unknown, Matching };
void stage_changes(Repository& repository, const Checkout& checkout, const std::vector<Change>& changes,
                   Files files = Files::Unknown);

// Waits briefly for another program to let go of the index, then refuses.
void require_index_free(const Checkout& checkout);

// Clears up after a killed holder of the lock: its lock files, and any move that it left unfinished.
void recover(Repository& repository);

}  // namespace control_room::git
