#include "task_columns.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::store {
namespace {

// The statements in task_rows.cpp rely on the first three being in this order.
void visit_columns(auto& task, const auto& column) {
  column("number", task.id.number);
  column("name", task.name);
  column("thread", task.thread_id);
  column("agent", task.agent);
  column("state", task.state);
  column("prior_state", task.prior_state);
  column("blocked_reason", task.blocked_reason);
  column("awaiting_user", task.awaiting_user);
  column("queue_position", task.queue_position);
  column("queued_position", task.queued_position);
  column("stands_on", task.stands_on);
  column("wants_worktree", task.wants_worktree);
  column("obstacle", task.obstacle);
  column("isolated", task.mode);
  column("has_workspace", task.has_workspace);
  column("base_commit", task.base_commit.hex);
  column("approved_commit", task.approved_commit.hex);
  column("landed_commit", task.landed_commit.hex);
  column("proposed_subject", task.proposed_subject);
  column("includes_preexisting", task.includes_preexisting);
  column("conflicted", task.conflicted);
  column("latest_revision", task.latest_revision);
  column("reviewed_revision", task.reviewed_revision);
  column("review_event", task.review_event);
  column("duty", task.git_work);
  column("duty_event", task.git_work_event);
  column("later_duties", task.later_git_work);
  column("interrupted", task.interrupted);
  column("pending_brief", task.pending_brief);
  column("sent_brief", task.sent_brief);
}

// Numbers, flags and enums are stored as integers, except that a state is stored by its name.
template <typename Value>
std::int64_t to_cell(Value value) {
  return static_cast<std::int64_t>(value);
}

template <typename Value>
void read_cell(const Query& row, int at, Value& value) {
  value = static_cast<Value>(row.integer(at));
}

std::string_view to_cell(const std::string& text) { return text; }
void read_cell(const Query& row, int at, std::string& text) { text = row.text(at); }

std::string_view to_cell(TaskState state) { return name_of(state); }
void read_cell(const Query& row, int at, TaskState& state) { state = parse_state(row.text(at)).value(); }

std::string_view to_cell(std::optional<TaskState> state) { return state ? name_of(*state) : ""; }
void read_cell(const Query& row, int at, std::optional<TaskState>& state) {
  state = parse_state(row.text(at));
}

std::string to_cell(const std::vector<TaskId>& tasks) { return sys::join(to_texts(tasks), ","); }

void read_cell(const Query& row, int at, std::vector<TaskId>& tasks) {
  const auto text = row.text(at);
  for (const auto id : sys::split(text, ',')) tasks.push_back(TaskId::require(id));
}

// As "3:17,4:18": the number of each kind of work, and of the request behind it.
std::string to_cell(const std::vector<RequestedGitWork>& pending) {
  std::vector<std::string> items;
  items.reserve(pending.size());
  for (const auto& [git_work, event] : pending)
    items.push_back(sys::format("{}:{}", to_cell(git_work), event));
  return sys::join(items, ",");
}

void read_cell(const Query& row, int at, std::vector<RequestedGitWork>& pending) {
  const auto text = row.text(at);
  for (const auto item : sys::split(text, ',')) {
    const auto numbers = sys::split(item, ':');
    pending.push_back({static_cast<GitWork>(parse_positive(numbers.at(0)).value()),
                       parse_positive(numbers.at(1)).value_or(0)});
  }
}

struct ColumnLists {
  ColumnLists() {
    const Task task;
    visit_columns(task, [&](const char* name, const auto&) {
      names.append(count == 0 ? "" : ", ").append(name);
      parameters.append(count == 0 ? "?" : ", ?").append(std::to_string(count + 1));
      ++count;
    });
  }

  std::string names;
  std::string parameters;
  int count = 0;
};

const ColumnLists& column_lists() {
  static const ColumnLists lists;
  return lists;
}

}  // namespace

const std::string& task_columns() { return column_lists().names; }
const std::string& task_parameters() { return column_lists().parameters; }
int task_column_count() { return column_lists().count; }

Task read_task_columns(const Query& row) {
  Task task;
  int at = 0;
  visit_columns(task, [&](const char*, auto& value) { read_cell(row, at++, value); });
  return task;
}

void bind_task_columns(Query& query, const Task& task) {
  int index = 0;
  visit_columns(task, [&](const char*, const auto& value) { query.bind(++index, to_cell(value)); });
}

}  // namespace control_room::store
