// Commands that create nothing, change nothing and wait for nothing.
#include "context.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/registry.hpp"
#include "control_room/engine/task_change.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

Json describe_project(Project& project) {
  auto& store = project.store();
  auto counts = Json::object();
  for (const auto& [state, count] : store.count_by_state()) counts[std::string(name_of(state))] = count;
  Json landing;
  auto missing = Json::array();
  for (const auto& task : store.load_engaged_tasks()) {
    if (task.duty == Duty::Land && landing.is_null()) landing = task.id.text();
    if (is_active(task.state) && project.has_lost_worktree(task)) missing.push_back(task.id.text());
  }
  Json described{{"initialized", true},
                 {"projectRoot", project.root().string()},
                 {"controlRoomThreadId", text_or_null(project.record().console_thread)},
                 {"baseBranch", project.base().name},
                 {"commitTaskId", std::move(landing)},
                 {"nextTaskId", project.record().next_task.text()},
                 {"stateCounts", std::move(counts)}};
  if (!missing.empty()) described["missingWorkspaces"] = std::move(missing);
  return described;
}

void add_task(Project& project, const std::optional<Task>& task, Json& body) {
  body["task"] = task ? engine::describe_task(project, *task) : Json();
  body["reviewPacket"] = task ? engine::describe_packet(project, *task) : Json();
  if (!task) return;
  body["card"] = engine::describe_card(project, *task);
  body["landings"] = project.store().load_series(task->id, "landing");
  const auto id = task->id.text();
  body["nextStep"] = project.has_lost_worktree(*task) && task->is_at_work()
                         ? "`control-room sync " + id + "` gives it a new worktree; `control-room cancel " +
                               id + "` drops it."
                         : next_step(*task);
}

Task require_task_with_workspace(Project& project, const Invocation& call) {
  auto task = require_task(project, call);
  if (task.has_workspace) return task;
  throw Error("NO_WORKSPACE",
              task.id.text() + " is " + std::string(name_of(task.state)) + " and has no workspace.",
              next_step(task));
}

}  // namespace

Reply status(const Invocation& call) {
  const auto site = locate(call);
  auto project = Project::find(site, Access::Read);
  if (!project) {
    Json body{{"initialized", false}};
    if (const auto former = engine::find_former_root(site)) body["movedFrom"] = former->string();
    return {std::move(body)};
  }
  const auto moment = project->store().begin(Access::Read);
  auto body = describe_project(*project);

  const auto thread = call.has("--thread-id")
                          ? require_line("--thread-id", call.value("--thread-id"), limits::key)
                          : call.caller.thread;
  if (const auto named = find_named_task(call)) {
    add_task(*project, project->store().require_task(*named), body);
  } else if (!thread.empty()) {
    const auto membership = engine::load_membership(*project, thread);
    const auto& exclusion = membership.exclusion;
    body["role"] = name_of(membership.role);
    body["exclusion"] =
        exclusion ? Json{{"reason", exclusion->reason}, {"createdAt", exclusion->created_at}} : Json();
    add_task(*project, exclusion ? std::nullopt : membership.task, body);
  } else if (const auto here = project->site().worktree_task) {
    add_task(*project, project->store().find_task(*here), body);
  }
  return {std::move(body)};
}

Reply queue(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto moment = project.store().begin(Access::Read);
  Json body{{"projectRoot", project.root().string()}};
  if (call.has("--all"))
    body["others"] = engine::describe_tasks(project, project.store().load_inactive_tasks());
  body["queue"] = engine::describe_tasks(project, project.store().load_queue());
  return {std::move(body)};
}

Reply diff(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task(project, call);
  auto change = engine::diff_task(project, task,
                                  call.has("--stat") ? engine::DiffForm::Summary : engine::DiffForm::Patch);
  return {{{"taskId", task.id.text()},
           {"baseCommit", text_or_null(change.from.hex)},
           {"files", engine::describe_paths(change.files)},
           {"fileCount", change.files.size()},
           {"diff", std::move(change.text)}}};
}

Reply log(const Invocation& call) {
  constexpr std::int64_t usual_count = 100;
  const auto count = call.has("--limit") ? parse_positive(call.value("--limit")) : usual_count;
  if (!count) throw Error("INVALID_ARGUMENT", "--limit must be a whole number from 1 up.", "Try --limit 20.");
  auto project = open_project(call, Access::Read);
  auto task = find_named_task(call);
  if (task) project.store().require_task(*task);
  if (!task) task = project.site().worktree_task;
  if (const auto own = task ? std::nullopt : project.store().find_task_of_thread(call.caller.thread))
    task = own->id;

  auto entries = Json::array();
  for (auto& entry : project.store().events().load_latest(task, *count)) {
    entries.push_back({{"sequence", entry.sequence},
                       {"createdAt", entry.created_at},
                       {"taskId", entry.task.text()},
                       {"kind", entry.kind},
                       {"eventKey", text_or_null(entry.key)},
                       {"threadId", text_or_null(entry.caller)},
                       {"payload", entry.payload},
                       {"result", std::move(entry.result)}});
  }
  return {{{"events", std::move(entries)}}};
}

Reply path(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task_with_workspace(project, call);
  return {{{"taskId", task.id.text()}, {"path", project.workspace_of(task).string()}}};
}

Reply brief(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task(project, call);
  if (!task.is_at_work()) {
    throw Error("WRONG_STATE",
                task.id.text() + " is " + std::string(name_of(task.state)) + ", so it has no brief.",
                next_step(task));
  }
  return {engine::describe_brief(project, task)};
}

Reply titles(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto moment = project.store().begin(Access::Read);
  std::map<TaskId, Json> by_number;
  for (const auto& tasks : {project.store().load_queue(), project.store().load_inactive_tasks()}) {
    for (const auto& task : tasks) by_number[task.id] = engine::describe_title(task);
  }
  auto all = Json::array();
  for (auto& [id, title] : by_number) all.push_back(std::move(title));
  return {{{"titles", std::move(all)}}};
}

Reply review_packet(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return {engine::describe_packet(project, require_task(project, call))};
}

}  // namespace control_room::commands
