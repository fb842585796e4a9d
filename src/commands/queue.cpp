#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/views/task_text.hpp"

namespace control_room::queue_command {
namespace {

constexpr Option all{"--all", "", "Also show planning, paused, done and canceled tasks"};
constexpr Option finished{"--finished", "N",
                          "With --all: only the latest N done or canceled, as they finished"};
constexpr Option watch{
    .name = "--watch", .help = "Show it again whenever it changes", .terminal_only = true, .streams = true};

struct Listing {
  std::string project_root;
  std::optional<std::vector<TaskView>> others;
  std::vector<TaskView> queue;
};

void to_json(Json& json, const Listing& listing) {
  json["projectRoot"] = listing.project_root;
  if (listing.others) json["others"] = task_list_json(*listing.others);
  json["queue"] = task_list_json(listing.queue);
}

Row task_row(const TaskView& task, const std::string& root) {
  std::string workspace = "-";
  if (!task.workspace.empty())
    workspace = task.workspace == root ? "shared" : task.workspace.substr(root.size() + 1);
  return {{task.queued_position == 0 ? "-" : std::to_string(task.queued_position), Colour::Dim},
          {task.id.text(), Colour::Bold},
          state_cell(task.state),
          {task.name},
          {workspace, Colour::Dim},
          {sys::shorten(describe_wait(task), longest_cell), Colour::Yellow}};
}

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows{headings({"#", "TASK", "STATE", "NAME", "WORKSPACE", "WAITING ON"})};
  for (const auto& task : listing.queue) rows.push_back(task_row(task, listing.project_root));
  if (listing.others) {
    for (const auto& task : *listing.others) rows.push_back(task_row(task, listing.project_root));
  }
  if (rows.size() > 1) return page.table(rows);
  page.line(listing.others
                ? "There are no tasks. `control-room add NAME` makes one."
                : "The queue is empty. `control-room queue --all` also lists planned and finished tasks.");
}

Reply run(const Invocation& call) {
  const auto most_finished = call.number(finished, 0);
  if (most_finished && !call.has(all))
    throw Error(ErrorCode::Usage, "--finished goes with --all.", "Add --all.");
  auto project = open_project(call, Access::Read);
  const auto list = [&] {
    const auto moment = project.begin_reading();
    Listing listing{.project_root = project.root().string(),
                    .queue = view_tasks(project, project.load_queue())};
    if (call.has(all)) listing.others = view_tasks(project, project.load_inactive_tasks(most_finished));
    return reply_with(std::move(listing));
  };
  if (!call.has(watch)) return list();

  for (std::string shown;;) {
    const auto version = project.version();
    project.reload();
    auto reply = list();
    reply.replaces_last = true;
    if (const auto now = as_json(reply); std::exchange(shown, now) != now) call.emit(reply);
    // Whether a runner is alive, or a worktree missing, is not in the database.
    sys::wait_until([&] { return project.version() != version; }, std::chrono::seconds(5));
  }
}

}  // namespace

Command define() {
  return {.name = "queue",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show the active tasks in order",
          .examples = {"queue", "queue --all"},
          .options = {all, finished, watch},
          .run = run};
}

}  // namespace control_room::queue_command
