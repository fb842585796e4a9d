#include "support/node_state.hpp"

#include "control_room/sys/format.hpp"

namespace control_room::test {
namespace {

constexpr const char* moment = "2026-05-04T03:02:01.000Z";

constexpr const char* schema = R"sql(
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys = ON;
BEGIN;
CREATE TABLE projects(project_root TEXT PRIMARY KEY, coordinator_thread_id TEXT NOT NULL,
  base_branch TEXT NOT NULL, next_task_number INTEGER NOT NULL CHECK(next_task_number > 0),
  integration_task_id TEXT REFERENCES tasks(task_id));
CREATE TABLE tasks(task_id TEXT PRIMARY KEY, task_number INTEGER NOT NULL UNIQUE, semantic_name TEXT NOT NULL,
  thread_id TEXT NOT NULL UNIQUE, state TEXT NOT NULL CHECK(state = upper(state)), blocked_from_state TEXT,
  awaiting_user INTEGER NOT NULL DEFAULT 0 CHECK(awaiting_user IN (0, 1)), queue_position INTEGER,
  base_commit TEXT, branch_name TEXT,
  workspace_mode TEXT NOT NULL DEFAULT 'shared' CHECK(workspace_mode IN ('shared', 'isolated')),
  worktree_path TEXT, approved_commit TEXT, integrated_commit TEXT, created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL);
CREATE TABLE task_exclusions(thread_id TEXT PRIMARY KEY, reason TEXT NOT NULL, created_at TEXT NOT NULL);
CREATE TABLE dependencies(task_id TEXT NOT NULL REFERENCES tasks(task_id) ON DELETE CASCADE,
  depends_on_id TEXT NOT NULL REFERENCES tasks(task_id) ON DELETE RESTRICT,
  PRIMARY KEY(task_id, depends_on_id), CHECK(task_id <> depends_on_id));
CREATE TABLE events(sequence INTEGER PRIMARY KEY AUTOINCREMENT, event_key TEXT NOT NULL UNIQUE,
  task_id TEXT NOT NULL REFERENCES tasks(task_id), kind TEXT NOT NULL, payload_json TEXT NOT NULL,
  created_at TEXT NOT NULL, processed_at TEXT, result_json TEXT);
CREATE INDEX tasks_by_queue ON tasks(queue_position) WHERE queue_position IS NOT NULL;
CREATE INDEX events_pending ON events(processed_at, sequence);
)sql";

// Stand-ins for what the later versions added.
constexpr const char* later_additions = R"sql(
ALTER TABLE tasks ADD COLUMN approval_target TEXT;
CREATE TABLE deliveries(id INTEGER PRIMARY KEY AUTOINCREMENT, task_id TEXT REFERENCES tasks(task_id));
)sql";

fs::path create_file(const Sandbox& box) {
  box.write(box.database(), "");
  return box.database();
}

bool is_in_queue(const std::string& state) { return has("QUEUED RUNNING REVIEW APPROVED BLOCKED", state); }

}  // namespace

NodeState::NodeState(const Sandbox& box, int version) : database(create_file(box), Access::Write), box_(box) {
  database.run_script(sys::format("{}{}PRAGMA user_version = {}; COMMIT", schema,
                                  version > 14 ? later_additions : "", version));
  database.execute("INSERT INTO projects VALUES(?, 'console', 'main', 1, NULL)", box.repo.string());
  box.commit(".gitignore", ".control-room/\n");
}

std::string NodeState::add(const NodeTask& task) {
  auto id = sys::format("T{:04}", ++tasks_);
  const auto last = database.integer("SELECT max(queue_position) FROM tasks");
  const auto position = task.queue_position > 0 ? task.queue_position : last + 1;
  database.execute(
      "INSERT INTO tasks(task_id, task_number, semantic_name, thread_id, state, blocked_from_state, "
      "awaiting_user, queue_position, workspace_mode, created_at, updated_at) "
      "VALUES(?1, ?2, 'Task ' || ?2, 'thread-' || ?2, ?3, ?4, ?5, nullif(?6, 0), ?7, ?8, ?8)",
      id, tasks_, task.state, task.blocked_from, task.awaiting_user ? 1 : 0,
      is_in_queue(task.state) ? position : 0, task.isolated ? "isolated" : "shared", moment);
  database.execute("UPDATE projects SET next_task_number = ?", tasks_ + 1);
  return id;
}

std::string NodeState::add_started(const NodeTask& task) {
  auto id = add(task);
  const auto branch = "control-room/" + id;
  const auto worktree = task.isolated ? box_.worktree(id).string() : "";
  box_.git(task.isolated ? Words{"worktree", "add", "--quiet", "-b", branch, worktree, "main"}
                         : Words{"switch", "--quiet", "-c", branch, "main"});
  database.execute("UPDATE tasks SET base_commit = ?, branch_name = ?, worktree_path = ? WHERE task_id = ?",
                   box_.git({"rev-parse", "main"}), branch, worktree, id);
  return id;
}

void NodeState::record(const std::string& id, const std::string& kind, const Json& payload,
                       const Json& result) {
  const bool pending = result.is_null();
  database.execute("INSERT INTO events VALUES(NULL, ?, ?, ?, ?, ?, ?, ?)", sys::format("node-{}", ++events_),
                   id, kind, to_text(payload), moment, pending ? "" : moment, pending ? "" : to_text(result));
}

void NodeState::record_model(const std::string& id, const std::string& approach, const std::string& action) {
  Json model{{"approach", approach}};
  for (const char* key :
       {"currentState", "desiredOutcome", "affectedAreas", "invariants", "nonGoals", "verification"})
    model[key] = key;
  record(id, "MENTAL_MODEL_RECORDED", model, {{"action", action}});
}

void NodeState::record_approval(const std::string& id, const std::string& subject) {
  record(id, "APPROVAL_REQUESTED", {{"commitMessage", subject}, {"userRequestId", "message-" + id}},
         {{"action", "APPROVED"}});
}

}  // namespace control_room::test
