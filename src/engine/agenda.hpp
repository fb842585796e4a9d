// Which Git work a settlement does next. Each piece is tried once, so
// one that keeps failing holds up nothing else.
#pragma once

#include <set>
#include <tuple>

#include "control_room/engine/settlement.hpp"

namespace control_room::engine {

// What tells one piece of a task's work from the next.
using Attempt = std::tuple<TaskId, Duty, std::int64_t, bool>;
Attempt attempt_of(const Task& task);

class Agenda {
 public:
  Agenda(Project& project, Stage stage, std::optional<TaskId> only)
      : project_(project), stage_(stage), only_(only) {}

  [[nodiscard]] bool covers(const Task& task) const;
  std::optional<Task> find_due();

  void note_tried(const Task& task) { tried_.insert(attempt_of(task)); }
  // For a step that has stopped half way, so that something slow can run outside the lock.
  void come_back_to(const Task& task);
  // These two are about the shared checkout: a task that cannot have it, and no task being able to.
  void pass_over(TaskId task) { passed_over_.insert(task); }
  void close_checkout() { is_checkout_closed_ = true; }

 private:
  Project& project_;
  Stage stage_;
  std::optional<TaskId> only_;
  std::set<Attempt> tried_;
  std::set<TaskId> passed_over_;
  std::optional<TaskId> first_;
  bool is_checkout_closed_ = false;
};

// The first queued task that could have the shared checkout, and is not being started already.
std::optional<Task> find_next_for_checkout(Project& project, const std::set<TaskId>& passed_over = {});

}  // namespace control_room::engine
