// A settlement's turns at the Git lock and the landing lock. It waits only for work of its own: the rest is
// left to the lock's holder, who looks again after letting go.
#pragma once

#include "agenda.hpp"
#include "git_session.hpp"

namespace control_room::engine {

class Turns {
 public:
  Turns(Project& project, const SettleOptions& options, Settlement& settlement, Agenda& agenda)
      : project_(project), options_(options), settlement_(settlement), agenda_(agenda) {}

  // Null if the work is left to another process. `insists` is for a settlement with a step half done.
  std::unique_ptr<GitSession> wait_for_session(bool insists);

  // Checks run outside the Git lock, so where there are any, a second lock keeps landings in single file.
  bool take_turn_to_land();
  void wait_for_turn_to_land();
  void end_turn_to_land() { landing_lock_.reset(); }
  [[nodiscard]] const std::optional<sys::FileLock>& landing_lock() const { return landing_lock_; }

  // Whether a request of the caller's is behind the task's duty.
  bool is_own(const Task& task);
  void leave_to(std::string holder);

 private:
  [[nodiscard]] bool may_wait() const;
  bool has_own_work();

  Project& project_;
  const SettleOptions& options_;
  Settlement& settlement_;
  Agenda& agenda_;
  std::optional<sys::FileLock> landing_lock_;
};

}  // namespace control_room::engine
