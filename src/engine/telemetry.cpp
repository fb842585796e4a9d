#include "control_room/engine/telemetry.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace control_room::engine {
namespace {

using std::chrono::milliseconds;

constexpr std::array<const char*, 3> phases{"waiting", "running", "review"};
using Spent = std::array<milliseconds, phases.size()>;

std::optional<std::size_t> phase_of(std::string_view stage) {
  if (stage == "QUEUED" || stage == "BLOCKED" || stage == "ASKING") return 0;
  if (stage == "RUNNING") return 1;
  if (stage == "REVIEW" || stage == "APPROVED") return 2;
  return std::nullopt;
}

double in_seconds(milliseconds time) { return std::chrono::duration<double>(time).count(); }

struct Day {
  sys::Time start;
  sys::Time end;
  std::int64_t landed = 0;
  Spent spent{};
};

// Where a task stands, and what it has spent since it last landed.
struct Progress {
  std::optional<std::size_t> phase;
  sys::Time since;
  Spent spent{};
};

class Tally {
 public:
  explicit Tally(int day_count) {
    for (int offset = 1 - day_count; offset <= 0; ++offset)
      days_.push_back({sys::local_time_on(now_, offset, {}), sys::local_time_on(now_, offset + 1, {})});
  }

  void add(const store::Stint& stint) {
    auto& task = tasks_[stint.task.number];
    spend(task, stint.began);
    // Only an approval lands a task: one that was converted from older state starts its history at DONE.
    if ((stint.stage == "DONE" || stint.stage == "PAUSED") && task.phase)
      land(std::exchange(task.spent, {}), stint.began);
    task.phase = phase_of(stint.stage);
    task.since = stint.began;
  }

  Json finish() && {
    for (auto& [number, task] : tasks_) spend(task, now_);
    auto days = Json::array();
    for (const auto& day : days_) {
      const auto start = sys::local_text(day.start);
      days.push_back({{"date", start.substr(0, start.find(' '))}, {"landed", day.landed}});
      for (std::size_t phase = 0; phase < phases.size(); ++phase)
        days.back()[std::string(phases[phase]) + "Seconds"] = in_seconds(day.spent[phase]);
    }
    Json medians;
    for (std::size_t phase = 0; phase < phases.size(); ++phase) medians[phases[phase]] = median(phase);
    return {{"days", std::move(days)}, {"landed", landings_.size()}, {"medianSeconds", std::move(medians)}};
  }

 private:
  std::vector<Day>::iterator first_day_ending_after(sys::Time time) {
    return std::partition_point(days_.begin(), days_.end(), [&](const Day& day) { return day.end <= time; });
  }

  void spend(Progress& task, sys::Time until) {
    if (!task.phase || until <= task.since) return;  // the clock may have been set back
    task.spent.at(*task.phase) += until - task.since;
    for (auto day = first_day_ending_after(task.since); day != days_.end() && day->start < until; ++day)
      day->spent.at(*task.phase) += std::min(until, day->end) - std::max(task.since, day->start);
  }

  void land(const Spent& spent, sys::Time time) {
    const auto day = first_day_ending_after(time);
    if (day == days_.end() || time < day->start) return;
    ++day->landed;
    landings_.push_back(spent);
  }

  Json median(std::size_t phase) {
    if (landings_.empty()) return {};
    std::sort(landings_.begin(), landings_.end(),
              [&](const Spent& left, const Spent& right) { return left.at(phase) < right.at(phase); });
    return in_seconds(
        (landings_[(landings_.size() - 1) / 2].at(phase) + landings_[landings_.size() / 2].at(phase)) / 2);
  }

  sys::Time now_ = sys::now();
  std::vector<Day> days_;
  std::unordered_map<std::int64_t, Progress> tasks_;
  std::vector<Spent> landings_;
};

}  // namespace

Json describe_telemetry(Project& project, int day_count) {
  Tally tally(day_count);
  project.store().stints().read_after(0, [&](const store::Stint& stint) {
    tally.add(stint);
    return true;
  });
  return std::move(tally).finish();
}

}  // namespace control_room::engine
