#include "control_room/dispatch/command.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/registry.hpp"
#include "control_room/views/review_text.hpp"
#include "control_room/views/task_text.hpp"

namespace control_room::status_command {
namespace {

constexpr Option thread_id{"--thread-id", "ID", "Show this Codex thread's role and task"};

struct NoProject {
  std::optional<fs::path> moved_from;
};

void to_json(Json& json, const NoProject& none) {
  json["initialized"] = false;
  if (none.moved_from) json["movedFrom"] = none.moved_from->string();
}

void show(Page& page, const NoProject& none) {
  page.line(none.moved_from
                ? "This project was moved here from " + none.moved_from->string() +
                      ". `control-room init` relinks it."
                : "This repository is not a ControlRoom project. `control-room init` makes it one.");
}

struct TaskStatus {
  TaskView task;
  ReviewPacket packet;
  std::vector<std::string> requested_changes;
  std::vector<LandingRecord> landings;
  std::optional<Repair> repair;
};

struct Status {
  ProjectRecord project;
  std::string project_id;
  StateCounts counts;
  std::vector<std::string> agents;
  bool has_runner = false;
  std::optional<TaskId> landing_task;
  std::vector<TaskId> missing_workspaces;
  std::optional<Membership> membership;  // of the thread that was asked about
  std::optional<TaskStatus> task;
};

std::string advise(const TaskView& task) {
  if (task.find_wait(WaitReason::Worktree) == nullptr || !task.is_at_work()) return next_step(task);
  return sys::format(
      "`control-room sync {0}` gives it a new worktree, with its latest revision; `control-room cancel {0}` "
      "drops it.",
      task.id.text());
}

void to_json(Json& json, const Status& status) {
  const auto& project = status.project;
  json = {{"initialized", true},
          {"projectRoot", project.root.string()},
          {"controlRoomThreadId", or_null(project.console_thread)},
          {"baseBranch", project.base.name},
          {"commitTaskId", status.landing_task},
          {"nextTaskId", project.next_task},
          {"stateCounts", status.counts},
          {"projectId", status.project_id},
          {"agents", status.agents},
          {"working", status.has_runner}};
  if (!status.missing_workspaces.empty()) json["missingWorkspaces"] = status.missing_workspaces;
  if (status.membership)
    json.update({{"role", status.membership->role},
                 {"exclusion", status.membership->exclusion},
                 {"task", nullptr},
                 {"reviewPacket", nullptr}});
  if (!status.task) return;
  const auto& [task, packet, requested_changes, landings, repair] = *status.task;
  if (repair)
    json["sentBack"] = {{"conflicts", repair->conflicts},
                        {"failure", or_null(repair->failure)},
                        {"keepsApproval", repair->approval != 0}};
  json.update({{"task", task},
               {"reviewPacket", packet},
               {"card", packet.notes.card},
               {"checks", task.checks},
               {"requestedChanges", requested_changes},
               {"landings", landings},
               {"nextStep", advise(task)}});
}

void show_notes(Page& page, const ReviewPacket& packet) {
  const auto& notes = packet.notes;
  if (!notes.final_model.empty()) {
    std::vector<Row> rows;
    for (const auto& [key, text] : model_fields) {
      const bool changed = notes.final_model.*text != notes.baseline_model.*text;
      rows.push_back(
          {{"  " + in_words(key) + (changed ? " (changed)" : ""), Colour::Dim}, {notes.final_model.*text}});
    }
    page.line("\nMental model", Colour::Bold);
    page.table(rows);
  }

  std::vector<Row> rows;
  for (const auto& decision : packet.reviewed.decisions) {
    const auto traits = sys::format("{}, {} confidence, {} impact", name_of(decision.status),
                                    name_of(decision.confidence), name_of(decision.impact));
    rows.push_back({{"  " + decision.id}, {traits, Colour::Dim}, {decision.text}});
  }
  if (!rows.empty()) page.line("\nDecisions", Colour::Bold);
  page.table(rows);
}

void show_task(Page& page, const TaskStatus& status) {
  const auto& [task, packet, requested_changes, landings, repair] = status;
  const auto revision = std::to_string(task.shown_revision());
  page.line(task.id.text() + " " + task.name, Colour::Bold);
  std::vector<Row> rows{{{"State", Colour::Dim}, state_cell(task.state)}};
  if (task.queued_position > 0) add_labeled(rows, "Position", std::to_string(task.queued_position));
  add_labeled(rows, "Waiting on", describe_wait(task));
  add_labeled(rows, "Depends on", sys::abbreviate_list(to_texts(task.dependencies)));
  add_labeled(rows, "Stands on", sys::abbreviate_list(to_texts(task.stands_on)));
  if (repair)
    add_labeled(rows, "Sent back",
                "for " + repair->describe() +
                    (repair->approval == 0 ? "" : "; it lands if its own change stays the same"));
  add_labeled(rows, "Workspace", task.workspace);
  if (task.has_workspace) add_labeled(rows, "Branch", worker_branch(task.id).name);
  add_labeled(rows, "Agent", task.agent);
  add_labeled(rows, "Thread", task.thread_id);
  if (task.shown_revision() != 0) add_labeled(rows, "Revision", revision);
  if (packet.review) add_labeled(rows, "Summary", packet.review->summary);
  add_labeled(rows, "Subject", packet.proposed_subject.value_or(""));
  add_labeled(rows, "Landed as", task.landed_commit.hex);
  for (const auto& text : requested_changes) add_labeled(rows, "Requested", text);
  for (const auto& landing : landings) add_labeled(rows, "Landing", describe_landing(landing));
  for (auto& row : card_rows(packet.notes.card)) rows.push_back(std::move(row));
  for (const auto& check : task.checks.value_or(CheckRun{}).results) {
    add_labeled(rows, "Check",
                check.name + (check.passed ? " passed" : " failed") + " on revision " + revision,
                check.passed ? Colour::Green : Colour::Red);
  }
  page.table(rows);
  if (packet.review) show_review(page, *packet.review);
  show_notes(page, packet);
  page.line("\n" + advise(task), Colour::Dim);
}

std::string describe_for_chat(const TaskView& task) {
  const auto wait = task.waiting_on() + task.blocked_reason;
  auto text = sys::format("{} {}: {}{}{}.", task.id.text(), task.name, name_of(task.state),
                          task.is_isolated() && task.has_workspace ? ", in " + task.workspace : "",
                          wait.empty() ? "" : "; " + wait);
  if (task.state == TaskState::Review) text += " Say Approve to land it.";
  if (task.state == TaskState::Planning) text += " Say Enqueue when the plan is ready.";
  return sys::printable(text);
}

void show(Page& page, const Status& status) {
  if (status.task)
    return page.is_chat() ? page.line(describe_for_chat(status.task->task)) : show_task(page, *status.task);
  std::vector<Row> rows;
  add_labeled(rows, "Project", status.project.root.string());
  add_labeled(rows, "Base", status.project.base.name);
  add_labeled(rows, "Tasks", describe_counts(status.counts));
  if (status.membership) add_labeled(rows, "This thread", in_words(name_of(status.membership->role)));
  add_labeled(rows, "Missing worktree", sys::abbreviate_list(to_texts(status.missing_workspaces)),
              Colour::Red);
  page.table(rows);
  if (page.is_chat()) page.join_lines();
}

Status load_project_status(Project& project) {
  Status status{project.record(), project.id(), count_states(project), list_agents(project.load_settings()),
                has_runner(project)};
  status.project.root = project.root();  // the stored one lags while a move is being relinked
  for (const auto& task : project.load_engaged_tasks()) {
    if (task.git_work == GitWork::Land && task.stands_on.empty() && !status.landing_task)
      status.landing_task = task.id;
    if (is_active(task.state) && project.has_lost_worktree(task))
      status.missing_workspaces.push_back(task.id);
  }
  return status;
}

Reply run(const Invocation& call) {
  const auto location = locate(call);
  auto project = Project::find(location, Access::Read);
  if (!project) return reply_with(NoProject{find_former_root(location)});

  const auto moment = project->begin_reading();
  auto status = load_project_status(*project);
  const auto thread = call.has(thread_id) ? call.line(thread_id) : call.caller.thread;
  std::optional<Task> task;
  if (const auto named = find_named_task(call)) {
    task = project->require_task(*named);
  } else if (!thread.empty()) {
    status.membership = load_membership(*project, thread);
    if (!status.membership->exclusion) task = status.membership->task;
  } else if (location.worktree_task) {
    task = project->find_task(*location.worktree_task);
  }
  if (task) {
    status.task = {view_task(*project, *task), load_review_packet(*project, *task),
                   load_open_change_requests(*project, task->id), load_landings(*project, task->id),
                   find_repair(*project, task->id)};
  }
  return reply_with(std::move(status));
}

}  // namespace

Command define() {
  return {.name = "status",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show the project, or one task",
          .examples = {"status", "status T3", "status --json"},
          .options = {task_argument, task_option, thread_id},
          .run = run};
}

}  // namespace control_room::status_command
