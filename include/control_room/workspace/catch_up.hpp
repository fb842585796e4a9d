// Bringing a workspace onto the base once its change has landed.
//
// The landing did not touch it, and anything may have happened there since the approval. A file that is still
// as approved, or has been stashed, takes the base's version. A later edit stays, uncommitted, on top of that
// version.
#pragma once

#include "control_room/git/move.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

struct CatchUp {
  git::Move move;                         // the caller adds the ref or the branch that decides it
  std::vector<std::string> left_behind;   // edited since the approval, in lines that `target` changes too
  std::vector<std::string> brought_back;  // stashed or reset since the approval
  bool files_match_index = false;
};

// Only reads. `target` is a commit that has the approved change.
CatchUp plan_catch_up(git::Repository& repository, const git::Checkout& checkout, const Approval& approval,
                      const ObjectId& target);
void warn_of_surprises(Job& job, const CatchUp& plan);

// For a workspace that is still on its worker branch. The shared checkout also goes back to the base branch.
// Commits made there since the approval are kept under a ref, and their changes stay in the files.
void catch_up(Job& job, const git::Checkout& checkout, const Approval& approval);

}  // namespace control_room
