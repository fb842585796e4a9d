// Commands that create nothing, change nothing and wait for nothing.
#include "context.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/check_task.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/projects.hpp"
#include "control_room/engine/registry.hpp"
#include "control_room/engine/task_change.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

Json describe_project(Project& project) {
  auto& store = project.store();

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
                 {"stateCounts", engine::describe_state_counts(project)},
                 {"projectId", project.id()},
                 {"agents", list_agents(store.load_settings())},
                 {"working", engine::has_runner(project)}};
  if (!missing.empty()) described["missingWorkspaces"] = std::move(missing);
  return described;
}

void add_task(Project& project, const std::optional<Task>& task, Json& body) {
  body["task"] = task ? engine::describe_task(project, *task) : Json();
  body["reviewPacket"] = task ? engine::describe_packet(project, *task) : Json();
  if (!task) return;
  body["card"] = engine::describe_card(project, *task);
  body["checks"] = engine::describe_check_results(project, *task);
  body["requestedChanges"] = engine::load_open_change_requests(project, task->id);
  body["landings"] = project.store().load_series(task->id, "landing");
  const auto id = task->id.text();
  body["nextStep"] = project.has_lost_worktree(*task) && task->is_at_work()
                         ? "`control-room sync " + id +
                               "` gives it a new worktree, with its latest revision; `control-room cancel " +
                               id + "` drops it."
                         : next_step(*task);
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
  const auto finished = find_number(call, "--finished", 0, INT64_MAX);
  if (finished && !call.has("--all"))
    throw Error(usage_error_code, "--finished goes with --all.", "Add --all.");
  auto project = open_project(call, Access::Read);
  const auto describe = [&] {
    const auto moment = project.store().begin(Access::Read);
    Json body{{"projectRoot", project.root().string()}};
    if (call.has("--all"))
      body["others"] = engine::describe_tasks(project, project.store().load_inactive_tasks(finished));
    body["queue"] = engine::describe_tasks(project, project.store().load_queue());
    return body;
  };
  if (!call.has("--watch")) return {describe()};

  for (Json shown;;) {
    const auto version = project.store().version();
    project.reload();
    if (auto now = describe(); now != shown) call.emit(shown = std::move(now));
    // Whether a runner is alive, or a worktree missing, is not in the database.
    sys::wait_until([&] { return project.store().version() != version; }, std::chrono::seconds(5));
  }
}

Reply projects(const Invocation& call) {
  const auto here = fs::weakly_canonical(fs::absolute(project_folder(call)));
  auto described = Json::array();
  std::optional<std::size_t> current;
  auto list = engine::list_projects(engine::state_root_or_default(call.value("--state-root")));
  for (auto& project : list.projects) {
    if (sys::is_within(here, project.root())) current = described.size();  // the innermost comes last
    described.push_back({{"projectId", project.id()},
                         {"name", project.root().filename().string()},
                         {"projectRoot", project.root().string()},
                         {"baseBranch", project.base().name},
                         {"stateCounts", engine::describe_state_counts(project)},
                         {"current", false}});
  }
  if (current) described[*current]["current"] = true;
  return {{{"projects", std::move(described)}, {"warnings", list.problems}}};
}

Reply diff(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task(project, call);
  const auto form = call.has("--stat") ? engine::DiffForm::Summary : engine::DiffForm::Patch;
  auto change = call.has("--since-review") ? engine::diff_since_review(project, task, form)
                                           : engine::diff_task(project, task, form);
  return {{{"taskId", task.id.text()},
           {"baseCommit", text_or_null(change.from.hex)},
           {"tree", text_or_null(change.tree.hex)},
           {"files", engine::describe_paths(change.files)},
           {"fileCount", change.files.size()},
           {"diff", std::move(change.text)}}};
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
