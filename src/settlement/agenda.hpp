// Which Git work a settlement does next. Each piece is tried once, so one that keeps failing holds up nothing
// else.
//
// A task's lease shows which process runs its checks or set-up. A waiting `approve` holds the landing lease,
// so other processes skip that landing.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "control_room/project/leases.hpp"
#include "control_room/settlement/settlement.hpp"

namespace control_room {

// Identifies one piece of a task's Git work.
using Attempt = std::tuple<TaskId, GitWork, std::int64_t, bool>;
Attempt attempt_of(const Task& task);

struct Due {
  Task task;
  bool is_next = true;  // false for an approval behind one that another process is landing
};

class Agenda {
 public:
  Agenda(Project& project, SettleScope scope, std::optional<TaskId> only)
      : project_(project), scope_(scope), only_(only) {}

  // Whether it has work that this settlement is for, whoever does it. An approval that stands on unapproved
  // work is nobody's yet.
  [[nodiscard]] bool covers(const Task& task) const;
  std::optional<Due> find_due();
  // The process that is doing this task's work, or landing the approval before it. Empty if there is none.
  std::string find_holder(const Task& task);

  void note_tried(const Task& task) { tried_.insert(attempt_of(task)); }
  [[nodiscard]] bool has_tried(const Task& task) const { return tried_.contains(attempt_of(task)); }
  // For a step that has stopped half way, so that something slow can run outside the lock.
  void come_back_to(const Task& task);
  // For an approval that is ready, and must wait for an earlier one.
  void hold_back(const Task& task);
  // For a landing that is left to another process. Those behind it must not overtake it.
  void hand_on(const Task& task);

  // False if another process has it.
  bool take_lease(TaskId task, Lease lease);
  void add_lease(TaskId task, Lease lease, sys::FileLock lock) {
    leases_.emplace(std::pair(task, lease), std::move(lock));
  }
  [[nodiscard]] const sys::FileLock& lease(TaskId task, Lease kind) const { return leases_.at({task, kind}); }
  void drop_lease(TaskId task, Lease lease) { leases_.erase({task, lease}); }

  // The first keeps this settlement from offering the shared checkout to that task again, and the second to
  // any task.
  void pass_over(TaskId task) { passed_over_.insert(task); }
  void close_checkout() { is_checkout_closed_ = true; }

 private:
  void note_landing_order(const std::vector<Task>& engaged);
  [[nodiscard]] bool is_leased_by_another(TaskId task, Lease lease) const;
  [[nodiscard]] std::optional<Lease> find_foreign_lease(const Task& task) const;
  // The first approval that must land before later ones can, and that this settlement will not land.
  [[nodiscard]] std::optional<Task> find_approval_ahead(const std::vector<Task>& engaged) const;

  Project& project_;
  SettleScope scope_;
  std::optional<TaskId> only_;
  // The approvals that are free to land. Each has the latest request up to it, and its place in the order.
  std::map<TaskId, std::pair<std::int64_t, std::size_t>> landing_order_;
  std::set<Attempt> tried_;
  std::set<std::int64_t> held_back_;  // both hold approvals, by sequence number
  std::set<std::int64_t> handed_on_;
  std::map<std::pair<TaskId, Lease>, sys::FileLock> leases_;
  std::set<TaskId> passed_over_;
  std::optional<TaskId> first_;
  bool is_checkout_closed_ = false;
};

}  // namespace control_room
