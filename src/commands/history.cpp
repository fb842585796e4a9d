// Commands that look back: the log, what agents and checks printed, and the figures.
#include "context.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/engine/telemetry.hpp"
#include "control_room/sys/rolling_log.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

std::optional<TaskId> find_logged_task(Project& project, const Invocation& call) {
  if (const auto named = find_named_task(call)) return project.store().require_task(*named).id;
  if (project.site().worktree_task) return project.site().worktree_task;
  const auto own = project.store().find_task_of_thread(call.caller.thread);
  return own ? std::optional(own->id) : std::nullopt;
}

Json describe_entries(std::vector<store::LogEntry> entries) {
  auto described = Json::array();
  for (auto& entry : entries) {
    described.push_back({{"sequence", entry.sequence},
                         {"createdAt", entry.created_at},
                         {"taskId", entry.task.text()},
                         {"kind", entry.kind},
                         {"eventKey", text_or_null(entry.key)},
                         {"threadId", text_or_null(entry.caller)},
                         {"payload", entry.payload},
                         {"result", std::move(entry.result)}});
  }
  return described;
}

Json describe_page(Project& project, store::LogFilter filter) {
  const auto limit = static_cast<std::size_t>(filter.limit++);
  auto entries = project.store().events().load_page(filter);
  const bool more = entries.size() > limit;
  if (more) entries.erase(filter.after ? entries.end() - 1 : entries.begin());
  return {{"events", describe_entries(std::move(entries))}, {"more", more}};
}

Json describe_output(Project& project, TaskId task) {
  auto logs = Json::array();
  const auto add = [&](const std::string& name, const fs::path& file) {
    if (sys::is_present(file))
      logs.push_back({{"name", name}, {"text", sys::without_styling(sys::LogReader(file).read_more())}});
  };
  add("agent", engine::agent_log_file(project, task));
  for (const auto& check : list_checks(project.store().load_settings()))
    add("check " + check.name, engine::check_log_file(project, task, check.name));
  return {{"taskId", task.text()}, {"logs", std::move(logs)}};
}

// Following a task ends when it has finished and given up its workspace. Following the project never does.
void follow(Project& project, store::LogFilter filter, const Invocation& call) {
  sys::LogReader agent(filter.task ? engine::agent_log_file(project, *filter.task) : fs::path());
  for (bool last_round = false; !last_round;) {
    const auto version = project.store().version();
    if (filter.task) {
      const auto task = project.store().require_task(*filter.task);
      last_round =
          (task.state == TaskState::Done || task.state == TaskState::Canceled) && task.duty == Duty::None;
    }
    auto entries = project.store().events().load_page(filter);
    // A request is told once it has its result.
    entries.erase(std::find_if(entries.begin(), entries.end(),
                               [](const auto& entry) { return entry.result.is_null(); }),
                  entries.end());
    filter.after = entries.empty() ? filter.after.value_or(0) : entries.back().sequence;
    filter.limit = -1;
    if (!entries.empty()) call.emit({{"events", describe_entries(std::move(entries))}});
    sys::wait_until(
        [&] {
          if (const auto text = agent.read_more(); !text.empty())
            call.emit({{"output", sys::without_styling(text)}});
          return last_round || project.store().version() != version;
        },
        std::chrono::hours(1));
  }
}

}  // namespace

Reply log(const Invocation& call) {
  constexpr std::int64_t most_entries = 1'000'000;
  auto kind = call.value("--kind");
  std::transform(kind.begin(), kind.end(), kind.begin(),
                 [](unsigned char letter) { return std::toupper(letter); });
  store::LogFilter filter{.kind = std::move(kind),
                          .after = find_number(call, "--after", 0, INT64_MAX),
                          .before = find_number(call, "--before", 1, INT64_MAX)};
  filter.limit = find_number(call, "--limit", 1, most_entries).value_or(filter.limit);

  auto project = open_project(call, Access::Read);
  if (call.has("--output") && !call.has("--follow"))
    return {describe_output(project, require_task(project, call).id)};
  filter.task = find_logged_task(project, call);
  if (!call.has("--follow")) return {describe_page(project, filter)};
  follow(project, filter, call);
  return {};
}

Reply telemetry(const Invocation& call) {
  const auto days = find_number(call, "--days", 1, 366).value_or(14);
  auto project = open_project(call, Access::Read);
  const auto moment = project.store().begin(Access::Read);
  auto body = engine::describe_telemetry(project, static_cast<int>(days));
  body["stateCounts"] = engine::describe_state_counts(project);
  return {std::move(body)};
}

}  // namespace control_room::commands
