#pragma once

#include <string>
#include <vector>

#include "control_room/git/repository.hpp"

namespace control_room::git {

// A compare-and-swap. An empty `expected` creates the ref; an empty `target` deletes it.
struct RefUpdate {
  std::string name;
  ObjectId expected;
  ObjectId target;
};

struct Ref {
  std::string name;
  ObjectId target;
};

// Empty if there is no such ref.
ObjectId find_ref(Repository& repository, const std::string& name);
// Empty on an unborn branch.
ObjectId head_commit(Repository& repository, const Checkout& checkout);
std::vector<Ref> list_refs(Repository& repository, const std::string& prefix);
bool is_valid_branch_name(const Branch& branch);

// False, with nothing changed, if the ref is not at `expected`. `reason` goes to the reflog.
[[nodiscard]] bool try_update_ref(Repository& repository, const RefUpdate& update, const std::string& reason);
void update_ref(Repository& repository, const RefUpdate& update, const std::string& reason);
// Whatever it held before.
void set_ref(Repository& repository, const std::string& name, const ObjectId& target);
// For a ref that is never updated, only added and removed. It appears in one rename, so a kill leaves no lock
// file.
void add_fixed_ref(Repository& repository, const std::string& name, const ObjectId& target);
void remove_fixed_ref(Repository& repository, const std::string& name);
// Points HEAD at `branch`, touching no file and not the index.
void set_head(Repository& repository, const Checkout& checkout, const Branch& branch);

// Whether `update` happened, even if the ref has moved on since.
bool took_effect(Repository& repository, const RefUpdate& update);

struct LoggedUpdate {
  ObjectId target;
  std::string reason;
};

// Newest first. The reflog is written before the ref, so a killed update
// leaves an entry that never took effect.
std::vector<LoggedUpdate> read_reflog(Repository& repository, const std::string& name);
// The latest commit that `branch` has ever been on and that `commit` contains; empty if its reflog has none.
ObjectId find_former_tip(Repository& repository, const Branch& branch, const ObjectId& commit);

// Empty if the two commits share no history.
ObjectId merge_base(Repository& repository, const ObjectId& left, const ObjectId& right);
// A commit contains itself, and the empty ID.
bool contains(Repository& repository, const ObjectId& commit, const ObjectId& ancestor);

}  // namespace control_room::git
