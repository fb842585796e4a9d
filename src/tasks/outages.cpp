#include "control_room/tasks/outages.hpp"

#include <algorithm>

#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/tasks/runs.hpp"

namespace control_room {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t failures_for_outage = 3;

// 2 s, 8 s, 32 s and so on, up to a quarter of an hour.
std::chrono::seconds back_off(std::int64_t failed_tries) {
  return std::min<std::chrono::seconds>(2s * (1 << (2 * std::min<std::int64_t>(failed_tries - 1, 5))), 15min);
}

void pause_agent(Availability& availability, const FailedTurn& turn) {
  const auto now = sys::now();
  // Turns that ran side by side all meet the same outage, and count as one try.
  if (availability.is_out() && now < availability.next_try) return;
  availability.reason = turn.reason;
  availability.is_suspected = !turn.is_outage;
  availability.has_reset_time = turn.resets_at > now;
  ++availability.failed_tries;
  availability.next_try =
      availability.has_reset_time ? turn.resets_at.value() : now + back_off(availability.failed_tries);
}

}  // namespace

Blame note_failed_turn(Project& project, const Task& task, const FailedTurn& turn, RunRecord& run) {
  auto transaction = project.store().begin(Access::Write);
  auto availability = load_availability(project, task.agent);
  auto& failures = availability.empty_failures;
  const bool was_out = availability.is_out();
  Blame blame{turn.is_outage};
  if (!turn.is_outage && turn.changed_nothing) {
    std::erase_if(failures, [&](const EmptyFailure& each) { return each.task == task.id; });
    failures.push_back({task.id, turn.reason});
    // A task that fails again after the agent has worked for another cannot begin a new outage.
    blame.is_outage = (was_out && availability.is_suspected) ||
                      (failures.size() >= failures_for_outage && !run.was_suspected);
    run.was_suspected = run.was_suspected || blame.is_outage;
  }

  if (blame.is_outage) {
    pause_agent(availability, turn);
  } else if (!turn.changed_nothing) {
    availability = {};
  } else {
    availability.failed_tries = 0;
  }
  if (blame.is_outage && !was_out) {
    project.store().state_history().append_outage(task.id, describe_pause(task.agent, availability));
    for (const auto& [id, reason] : failures) {
      if (project.require_task(id).blocked_reason != reason) continue;
      auto other = load_run(project, id);
      other.was_suspected = true;
      save_run(project, id, other);
      blame.wrongly_blocked.push_back(id);
    }
  }
  save_availability(project, task.agent, availability);
  save_run(project, task.id, run);
  transaction.commit();
  return blame;
}

void note_good_turn(Project& project, const std::string& agent) {
  const auto availability = load_availability(project, agent);
  if (availability.is_out() || !availability.empty_failures.empty()) save_availability(project, agent, {});
}

void end_pauses(Project& project) {
  const auto waiting = list_begun_agent_tasks(project);
  for (const auto& agent : list_agents(project.load_settings())) {
    auto availability = load_availability(project, agent);
    if (!availability.is_out()) continue;
    availability.failed_tries = 1;
    availability.next_try = sys::now();
    const auto is_its = [&](const Task& task) { return task.agent == agent; };
    if (std::none_of(waiting.begin(), waiting.end(), is_its)) availability = {};
    save_availability(project, agent, availability);
  }
}

std::string describe_pause(const std::string& agent, const Availability& availability) {
  return sys::format("the agent {} is paused {}: {}", agent,
                     availability.has_reset_time ? "until " + sys::local_text(availability.next_try)
                                                 : "and `work` will try it again",
                     availability.reason);
}

std::map<std::string, Availability> list_paused_agents(Project& project) {
  std::map<std::string, Availability> paused;
  for (const auto& task : list_begun_agent_tasks(project)) {
    if (auto availability = load_availability(project, task.agent); availability.is_out())
      paused[task.agent] = std::move(availability);
  }
  return paused;
}

}  // namespace control_room
