#include "control_room/reports/telemetry.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "control_room/store/store.hpp"

namespace control_room {
namespace {

// Where a task stands, and what it has spent since it last landed.
struct TaskClock {
  std::optional<Phase> phase;
  sys::Time since;
  TimeSpent spent{};
};

class Tally {
 public:
  explicit Tally(int day_count) {
    for (int offset = 1 - day_count; offset <= 0; ++offset)
      days_.push_back({sys::local_time_on(now_, offset, {}), sys::local_time_on(now_, offset + 1, {})});
  }

  void add(const StateChange& change) {
    auto& task = tasks_[change.task.number];
    spend(task, change.time);
    // Only an approval lands a task: one that was converted from older state starts its history at DONE.
    if (change.is_landing() && task.phase) land(std::exchange(task.spent, {}), change.time);
    task.phase = change.remark == Remark::Asking ? Phase::Waiting : spec_of(change.state).phase;
    task.since = change.time;
  }

  Telemetry finish() && {
    for (auto& [number, task] : tasks_) spend(task, now_);
    Telemetry telemetry{std::move(days_), landings_.size()};
    if (landings_.empty()) return telemetry;
    auto& medians = telemetry.medians.emplace();
    for (std::size_t phase = 0; phase < medians.size(); ++phase) medians.at(phase) = median(phase);
    return telemetry;
  }

 private:
  std::vector<DayFigures>::iterator first_day_ending_after(sys::Time time) {
    return std::partition_point(days_.begin(), days_.end(),
                                [&](const DayFigures& day) { return day.end <= time; });
  }

  void spend(TaskClock& task, sys::Time until) {
    if (!task.phase || until <= task.since) return;  // the clock may have been set back
    const auto phase = static_cast<std::size_t>(*task.phase);
    task.spent.at(phase) += until - task.since;
    for (auto day = first_day_ending_after(task.since); day != days_.end() && day->start < until; ++day)
      day->spent.at(phase) += std::min(until, day->end) - std::max(task.since, day->start);
  }

  void land(const TimeSpent& spent, sys::Time time) {
    const auto day = first_day_ending_after(time);
    if (day == days_.end() || time < day->start) return;
    ++day->landed;
    landings_.push_back(spent);
  }

  std::chrono::milliseconds median(std::size_t phase) {
    std::sort(landings_.begin(), landings_.end(), [&](const TimeSpent& left, const TimeSpent& right) {
      return left.at(phase) < right.at(phase);
    });
    return (landings_[(landings_.size() - 1) / 2].at(phase) + landings_[landings_.size() / 2].at(phase)) / 2;
  }

  sys::Time now_ = sys::now();
  std::vector<DayFigures> days_;
  std::unordered_map<std::int64_t, TaskClock> tasks_;
  std::vector<TimeSpent> landings_;
};

}  // namespace

Telemetry compute_telemetry(Project& project, int day_count) {
  Tally tally(day_count);
  project.store().state_history().read_after(0, [&](const StateChange& change) {
    tally.add(change);
    return true;
  });
  return std::move(tally).finish();
}

}  // namespace control_room
