#include "waiting.hpp"

#include <algorithm>
#include <thread>

#include "control_room/domain/event_table.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/settlement/requests.hpp"

namespace control_room {

namespace {

using namespace std::chrono_literals;

constexpr auto short_wait = 500ms;

// Whether this kind of request needs no Git work.
bool edits_queue(const LogEntry& entry) {
  const auto kind = entry.event_kind();
  return kind && !spec_of(*kind).traits.needs_git_work;
}

}  // namespace

void Waiting::note_what_is_awaited() {
  for (const auto& own : options_.requests) {
    const auto request = reload(project_, own);
    awaited_.emplace(request.task, original_request(request));
    own_kinds_.emplace(request.task, request.event().kind);
  }
  if (!options_.requests.empty()) return;
  const auto& applied = settlement_.applied;
  only_edited_queue_ = !applied.empty() && std::all_of(applied.begin(), applied.end(), edits_queue) &&
                       options_.patience != Patience::Wait;
  for (const auto& entry : applied) {
    if (!edits_queue(entry)) awaited_.emplace(entry.task, original_request(entry));
  }
  for (const auto& task : project_.load_engaged_tasks()) {
    if (!agenda_.covers(task)) continue;
    // A background settlement does not wait for work that another process is already doing.
    if (options_.patience == Patience::Wait && !options_.task && !agenda_.find_holder(task).empty()) continue;
    awaited_.emplace(task.id, task.git_work_event);
    for (const auto& later : task.later_git_work) awaited_.emplace(task.id, later.event);
  }
}

bool Waiting::is_awaited(const Task& task) const {
  const auto own_kind = own_kinds_.contains(task.id) ? std::optional(own_kinds_.at(task.id)) : std::nullopt;
  // Whoever withdraws an approval waits until its hook has ended.
  if ((own_kind == EventKind::Rework || own_kind == EventKind::Block) && task.interrupted &&
      load_workspace_record(project_, task).find_step<Committing>() != nullptr)
    return true;
  const auto all_git_work = task.all_git_work();
  return std::any_of(all_git_work.begin(), all_git_work.end(), [&](const RequestedGitWork& each) {
    // A second request to start takes the place of the first.
    return awaited_.contains({task.id, each.event}) ||
           (own_kind && is_start(*own_kind) && each.git_work == GitWork::Start);
  });
}

void Waiting::adopt_outcomes() {
  auto& outcomes = settlement_.outcomes;
  std::set<std::int64_t> known;
  for (const auto& entry : outcomes) known.insert(entry.sequence);
  for (const auto& [task, event] : awaited_) {
    for (auto& entry : event == 0 ? std::vector<Outcome>() : load_outcomes(project_, task, event)) {
      // Only the process that started a task reports that, so that its brief is sent once.
      const bool is_old = options_.requests.empty() && entry.sequence <= last_before_;
      if (entry.as<outcome::Started>() == nullptr && !is_old && known.insert(entry.sequence).second)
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
  if (only_edited_queue_) return short_wait;
  if (is_locked_out) return git_lock_patience;
  // Checks and set-up have time limits and may run twice, so wait for twice their sum.
  const auto settings = project_.load_settings();
  auto longest = time_setting(settings, "timeout");
  for (const auto& check : list_checks(settings)) longest += check.timeout;
  return git_lock_patience + 2 * longest;
}

bool Waiting::goes_on(bool is_locked_out, bool has_unfinished_setup) {
  std::string holder;
  bool has_work = has_unfinished_setup || (is_locked_out && options_.requests.empty());
  for (const auto& task : project_.load_engaged_tasks()) {
    if (!agenda_.covers(task) || agenda_.has_tried(task) || !is_awaited(task)) continue;
    has_work = true;
    if (holder.empty()) holder = agenda_.find_holder(task);
  }
  // A killed process can keep its lock for an instant. It will never do the work, so wait for the lock.
  if (!has_work)
    return is_locked_out && !GitLock::has_living_holder(project_) && sleep_for("nobody", short_wait, true);

  is_locked_out = holder.empty();
  if (is_locked_out) holder = GitLock::holder(project_);
  const bool is_dying = is_locked_out && !GitLock::has_living_holder(project_);
  if (sleep_for(holder, std::max<Clock::duration>(patience(is_locked_out), is_dying ? short_wait : 0ms),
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
  if (waited > short_wait && !is_quiet && options_.narrate && !std::exchange(has_narrated_, true))
    options_.narrate("Waiting for " + holder + "...");
  std::this_thread::sleep_for(pause_);
  pause_ = std::min(2 * pause_, waited < short_wait ? 8ms : 40ms);
  return true;
}

}  // namespace control_room
