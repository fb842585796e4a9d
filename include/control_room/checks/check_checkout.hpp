// The worktrees that checks run in, `check.jobs` of them, each under a lock of its own.
//
// They lie beside the database, so that no tool finds the project's files by walking up, or another task's by
// walking down. Ignored files stay from one run to the next, so builds are warm.
#pragma once

#include "control_room/checks/checks.hpp"
#include "control_room/git/repository.hpp"

namespace control_room {

enum class Sharing { Allowed, None };

class CheckCheckout {
 public:
  // Waits for a free one, or with `Sharing::None` for all to be free. Refuses if the plan is no longer
  // wanted.
  CheckCheckout(Project& project, const CheckPlan& plan, Sharing sharing);
  CheckCheckout(const CheckCheckout&) = delete;
  CheckCheckout& operator=(const CheckCheckout&) = delete;
  ~CheckCheckout();

  // Checks the commit out, copies what .worktreeinclude names, and runs `setup` if it is due. Returns what
  // went wrong with set-up, or nothing.
  std::optional<CommandFailure> prepare(const CheckPlan& plan);
  // Call before each program that must see the commit, and not what the last one made of it.
  void undo_rewrites();
  bool has_rewrites();

  // Which checks have run here on this tree, and so have left their output here.
  [[nodiscard]] bool has_run(const std::string& key) const { return state_.runs.contains(key); }
  void note_run(const std::string& key);
  // Whether another check checkout has been in use at any time since this one was taken.
  [[nodiscard]] bool has_overlapped() const;

  [[nodiscard]] const git::Checkout& checkout() const { return checkout_; }
  git::Repository& repository() { return repository_.value(); }
  [[nodiscard]] int child_guard() const { return locks_.front().child_guard(); }

 private:
  void save_state() const { save_check_checkout(project_, number_, state_); }
  void take(const CheckPlan& plan, Sharing sharing);
  bool is_set_up(const Settings& settings, const CheckCheckoutRecord& before);
  void refresh_copies();
  std::optional<CommandFailure> set_up(const CheckPlan& plan);

  Project& project_;
  std::int64_t number_ = 0;
  std::vector<sys::FileLock> locks_;  // its own comes first
  std::string ticket_;  // what it wrote to the `latest-start` file, which any later run overwrites
  bool found_others_ = false;
  std::optional<git::Repository> repository_;
  git::Checkout checkout_;
  CheckCheckoutRecord state_;
  ObjectId commit_;
  ObjectId prepared_tree_;
  bool has_been_used_ = false;
};

// Refuses if the plan stops being wanted before `condition` holds.
void wait_for_other_checks(const CheckPlan& plan, const std::function<bool()>& condition);

// They are made again when they are needed.
void remove_idle_check_checkouts(Project& project);

}  // namespace control_room
