// The worktrees that checks run in, `check.jobs` of them, each under a lock of its own.
//
// They lie beside the database, so that no tool finds the project's files by walking up, or another task's by
// walking down. Ignored files stay from one run to the next, so builds are warm.
#pragma once

#include <set>

#include "checks.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/git/repository.hpp"

namespace control_room::engine {

enum class Company { Allowed, None };

class CheckCheckout {
 public:
  // Waits for a free one, or with no company for all to be free. Refuses if the order is no longer wanted.
  CheckCheckout(Project& project, const CheckOrder& order, Company company);
  CheckCheckout(const CheckCheckout&) = delete;
  CheckCheckout& operator=(const CheckCheckout&) = delete;
  ~CheckCheckout();

  // Checks the commit out, copies what .worktreeinclude names, and runs `setup` if it is due. Returns what
  // went wrong with set-up, or nothing.
  std::string prepare(const CheckOrder& order);
  // Call before each program that must see the commit, and not what the last one made of it.
  void undo_rewrites();
  bool has_rewrites();

  // Which checks have run here on this tree, and so have left their output here.
  [[nodiscard]] bool has_run(const std::string& key) const { return state_.runs.contains(key); }
  void note_run(const std::string& key);
  // Whether another check checkout has been in use at any time since this one was taken.
  [[nodiscard]] bool has_had_company() const;

  [[nodiscard]] const git::Checkout& checkout() const { return checkout_; }
  git::Repository& repository() { return repository_.value(); }
  [[nodiscard]] int child_guard() const { return locks_.front().child_guard(); }

 private:
  struct State {
    std::int64_t task = 0;
    ObjectId tree;
    std::string setup;               // the command that last ran here
    bool is_set_up = false;          // it need not run again
    std::set<std::string> products;  // the ignored files and folders that it left
    std::set<std::string> copies;
    std::set<std::string> runs;
  };

  static State load_state(Project& project, std::int64_t number);
  void save_state() const;
  void take(const CheckOrder& order, Company company);
  bool is_set_up(const Settings& settings, const State& before);
  void refresh_copies();
  std::string set_up(const CheckOrder& order);

  Project& project_;
  std::int64_t number_ = 0;
  std::vector<sys::FileLock> locks_;  // its own comes first
  std::string ticket_;                // what it wrote to show that it had started
  bool found_company_ = false;
  std::optional<git::Repository> repository_;
  git::Checkout checkout_;
  State state_;
  ObjectId commit_;
  ObjectId prepared_tree_;
  bool has_been_used_ = false;
};

// They are made again when they are needed.
void remove_idle_check_checkouts(Project& project);

}  // namespace control_room::engine
