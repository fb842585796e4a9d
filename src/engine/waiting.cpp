#include "waiting.hpp"

#include <algorithm>
#include <thread>

#include "control_room/domain/settings.hpp"
#include "control_room/engine/outcomes.hpp"
#include "control_room/engine/requests.hpp"
#include "git_session.hpp"
#include "workspace_record.hpp"

namespace control_room::engine {

namespace {

using namespace std::chrono_literals;

constexpr auto moment = 500ms;

bool is_start(std::optional<EventKind> kind) {
  return kind == EventKind::Run || kind == EventKind::RunIsolated;
}

bool edits_queue(const store::LogEntry& entry) {
  const auto* spec = find_event_spec(entry.kind);
  if (spec == nullptr) return false;
  using enum EventKind;
  const auto kind = spec->kind;
  return !is_start(kind) && !is_approval(kind) && kind != Cancel && kind != Sync && kind != Resolve &&
         kind != Resume;
}

}  // namespace

void Waiting::note_what_is_awaited() {
  if (options_.request) {
    const auto request = project_.store().events().load(options_.request->sequence);
    awaited_.emplace(request.task, event_behind(request));
    own_kind_ = request.event().kind;
    return;
  }
  const auto& applied = settlement_.applied;
  only_edited_queue_ = !applied.empty() && std::all_of(applied.begin(), applied.end(), edits_queue) &&
                       options_.patience != Patience::Wait;
  for (const auto& entry : applied) {
    if (!edits_queue(entry)) awaited_.emplace(entry.task, event_behind(entry));
  }
  for (const auto& task : project_.store().load_engaged_tasks()) {
    if (!agenda_.covers(task)) continue;
    // A process that was only asked to help need not outstay those that have the work in hand.
    if (options_.patience == Patience::Wait && !options_.task && !agenda_.find_holder(task).empty()) continue;
    awaited_.emplace(task.id, task.duty_event);
    for (const auto& later : task.later_duties) awaited_.emplace(task.id, later.event);
  }
}

bool Waiting::is_awaited(const Task& task) const {
  const bool is_own = options_.request && options_.request->task == task.id;
  // Whoever withdraws an approval waits until its hook has ended.
  if (is_own && (own_kind_ == EventKind::Rework || own_kind_ == EventKind::Block) && task.interrupted &&
      std::holds_alternative<Committing>(load_record(project_, task).step))
    return true;
  const auto duties = task.duties();
  return std::any_of(duties.begin(), duties.end(), [&](const RequestedDuty& each) {
    // A second request to start takes the place of the first.
    return awaited_.contains({task.id, each.event}) ||
           (is_own && is_start(own_kind_) && each.duty == Duty::Start);
  });
}

void Waiting::adopt_outcomes() {
  auto& outcomes = settlement_.outcomes;
  std::set<std::int64_t> known;
  for (const auto& entry : outcomes) known.insert(entry.sequence);
  for (const auto& [task, event] : awaited_) {
    for (auto& entry :
         event == 0 ? std::vector<store::LogEntry>() : project_.store().events().load_outcomes(task, event)) {
      // An activation has one sender: the process that made it.
      const bool is_old = !options_.request && entry.sequence <= last_before_;
      if (entry.kind != outcome::started && !is_old && known.insert(entry.sequence).second)
        outcomes.push_back(std::move(entry));
    }
  }
  std::sort(outcomes.begin(), outcomes.end(),
            [](const auto& left, const auto& right) { return left.sequence < right.sequence; });
}

bool Waiting::may_wait() const {
  return options_.patience != Patience::NeverWait &&
         sys::find_variable(git::locked_variable) != project_.root().string();
}

Waiting::Clock::duration Waiting::patience(bool is_locked_out) const {
  if (!may_wait()) return {};
  if (only_edited_queue_) return moment;
  if (is_locked_out) return git_lock_patience;
  // Checks and set-up end by themselves, and may run twice.
  const auto settings = project_.store().load_settings();
  auto longest = time_setting(settings, "timeout");
  for (const auto& check : list_checks(settings)) longest += check.timeout;
  return git_lock_patience + 2 * longest;
}

bool Waiting::goes_on(bool is_locked_out, bool insists) {
  std::string holder;
  bool has_work = insists || (is_locked_out && !options_.request);
  for (const auto& task : project_.store().load_engaged_tasks()) {
    if (!agenda_.covers(task) || agenda_.has_tried(task) || !is_awaited(task)) continue;
    has_work = true;
    if (holder.empty()) holder = agenda_.find_holder(task);
  }
  // A killed holder's lock can outlive it by a moment, and work must not be left to the dead.
  if (!has_work)
    return is_locked_out && !GitSession::has_living_holder(project_) && sleep_for("nobody", moment, true);

  is_locked_out = holder.empty();
  if (is_locked_out) holder = GitSession::holder(project_);
  const bool is_dying = is_locked_out && !GitSession::has_living_holder(project_);
  if (sleep_for(holder, std::max<Clock::duration>(patience(is_locked_out), is_dying ? moment : 0ms),
                only_edited_queue_))
    return true;
  settlement_.settled = false;
  settlement_.waiting_for = holder;
  settlement_.warnings.push_back("Git work is waiting for " + holder + ". That process does it next.");
  return false;
}

// The time starts again whenever the holder changes, or moves on to something else.
bool Waiting::sleep_for(const std::string& holder, Clock::duration limit, bool is_quiet) {
  if (std::exchange(holder_, holder) != holder) {
    since_ = Clock::now();
    pause_ = 1ms;
    has_narrated_ = false;
  }
  const auto waited = Clock::now() - since_;
  if (waited >= limit) return false;
  if (waited > moment && !is_quiet && options_.narrate && !std::exchange(has_narrated_, true))
    options_.narrate("Waiting for " + holder + "...");
  std::this_thread::sleep_for(pause_);
  pause_ = std::min(2 * pause_, waited < moment ? 8ms : 40ms);
  return true;
}

}  // namespace control_room::engine
