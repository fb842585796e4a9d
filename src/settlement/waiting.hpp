// What a settlement waits for, and for how long.
//
// An everyday command waits for its own request, and `settle` for all that was pending when it began,
// whichever process carries it out. Other work is left to the process that holds the Git lock, which looks
// for more after it has released the lock.
#pragma once

#include <chrono>
#include <set>

#include "agenda.hpp"
#include "control_room/reports/history.hpp"

namespace control_room {

class Waiting {
 public:
  Waiting(Project& project, const SettleOptions& options, Settlement& settlement, Agenda& agenda)
      : project_(project), options_(options), settlement_(settlement), agenda_(agenda) {}

  // Call once the pending requests have been applied.
  void note_what_is_awaited();
  [[nodiscard]] bool is_awaited(const Task& task) const;
  // Adds to the settlement what other processes made of the awaited requests.
  void adopt_outcomes();

  // For when nothing could be done just now. Sleeps a little, or returns false if the settlement is over.
  // `is_locked_out` says that work is due while another process has the Git lock.
  bool goes_on(bool is_locked_out, bool has_unfinished_setup);
  void restart() { holder_.clear(); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool may_wait() const;
  [[nodiscard]] Clock::duration patience(bool is_locked_out) const;
  bool sleep_for(const std::string& holder, Clock::duration limit, bool is_quiet);

  Project& project_;
  const SettleOptions& options_;
  Settlement& settlement_;
  Agenda& agenda_;
  std::set<std::pair<TaskId, std::int64_t>> awaited_;  // each with the request behind its work
  std::map<TaskId, EventKind> own_kinds_;
  bool only_edited_queue_ = false;
  std::int64_t last_before_ = options_.requests.empty() ? last_logged(project_) : 0;

  std::string holder_;
  Clock::time_point since_;
  std::chrono::milliseconds pause_{};
  bool has_narrated_ = false;
};

}  // namespace control_room
