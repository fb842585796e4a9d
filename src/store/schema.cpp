#include "schema.hpp"

#include <array>

#include "control_room/sys/format.hpp"

namespace control_room::store {
namespace {

constexpr std::int64_t application_id = 0x43526D31;  // "CRm1"
constexpr std::int64_t oldest_node_version = 14;
constexpr std::int64_t newest_node_version = 17;

// Migration N takes format N - 1 to N. A released migration never changes.
//
// Some names here are older than the code's: `stint` is the state history, `document` holds the records, and
// `duty` is a task's pending Git work.
//
// SQLite parses the whole schema at every start, so it is kept short: what is never searched by is JSON.
// The partial indexes hold only the rows that need attention, which keeps an idle settlement's cost flat.
constexpr std::array migrations{
    R"sql(
CREATE TABLE project(root TEXT NOT NULL, console_thread TEXT, base_branch TEXT NOT NULL,
  next_task INTEGER NOT NULL, checkout_obstacle TEXT);
CREATE TABLE task(number INTEGER PRIMARY KEY, name TEXT NOT NULL, thread TEXT UNIQUE, state TEXT NOT NULL,
  prior_state, blocked_reason, awaiting_user, queue_position, queued_position, obstacle, isolated, has_workspace,
  base_commit, approved_commit, landed_commit, proposed_subject, includes_preexisting, conflicted, duty,
  duty_event, interrupted, pending_brief, sent_brief, waits, handed_title, title_stale, title_unsent);
CREATE INDEX task_state ON task(state);
CREATE INDEX task_order ON task(queue_position, queued_position) WHERE queue_position > 0;
CREATE INDEX task_ready ON task(queue_position) WHERE queued_position > 0 AND waits = 0;
CREATE INDEX task_engaged ON task(number) WHERE has_workspace + duty + interrupted > 0;
CREATE INDEX task_retitled ON task(number) WHERE title_stale = 1;
CREATE INDEX task_unsent ON task(number) WHERE title_unsent = 1;
CREATE TABLE thread(id TEXT PRIMARY KEY, turn TEXT) WITHOUT ROWID;
CREATE TABLE dependency(task INTEGER, needs INTEGER, PRIMARY KEY(task, needs)) WITHOUT ROWID;
CREATE INDEX dependents ON dependency(needs);
CREATE TABLE document(task INTEGER, kind TEXT, number INTEGER, body TEXT, PRIMARY KEY(task, kind, number));
CREATE TABLE exclusion(thread TEXT PRIMARY KEY, reason TEXT, created_at TEXT) WITHOUT ROWID;
CREATE TABLE setting(name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE event(sequence INTEGER PRIMARY KEY, key TEXT UNIQUE, task INTEGER NOT NULL, kind TEXT NOT NULL,
  payload TEXT, caller TEXT, created_at TEXT NOT NULL, cause INTEGER, result TEXT);
CREATE INDEX event_task ON event(task);
CREATE INDEX event_pending ON event(sequence) WHERE result IS NULL;
)sql",
    R"sql(
ALTER TABLE task ADD COLUMN agent;
DROP INDEX task_ready;
CREATE INDEX task_ready ON task(agent IS NULL, queue_position) WHERE queued_position > 0 AND waits = 0;
CREATE TABLE stint(sequence INTEGER PRIMARY KEY, task INTEGER, stage TEXT, began INTEGER, note TEXT);
INSERT INTO stint SELECT NULL, number, state,
  1000 * strftime('%s', ifnull((SELECT max(created_at) FROM event WHERE event.task = number), 'now')), NULL FROM task
  ORDER BY 4;
)sql",
    // Passes are forgotten, since they were found in workspaces. "jobs" is no longer a name for a check.
    R"sql(
ALTER TABLE task ADD COLUMN later_duties;
ALTER TABLE task ADD COLUMN latest_revision;
ALTER TABLE task ADD COLUMN reviewed_revision;
DELETE FROM document WHERE kind LIKE 'pass-%' OR kind = 'checks';
UPDATE OR REPLACE setting SET name = 'check.jobs-check' || substr(name, 11) WHERE name IN ('check.jobs', 'check.jobs.timeout');
)sql",
    R"sql(
ALTER TABLE task ADD COLUMN stands_on;
ALTER TABLE task ADD COLUMN wants_worktree;
ALTER TABLE task ADD COLUMN review_event;
)sql"};
constexpr auto current_version = static_cast<std::int64_t>(migrations.size());

}  // namespace

Format read_format(Database& database) {
  const auto owner = database.integer("PRAGMA application_id");
  const auto version = database.integer("PRAGMA user_version");
  if (owner == application_id && version <= current_version) {
    return version == current_version ? Format::Current : Format::Older;
  }
  if (owner == 0 && version >= oldest_node_version && version <= newest_node_version) return Format::Node;
  if (owner == 0 && version == 0 && database.integer("SELECT count(*) FROM sqlite_master") == 0)
    return Format::Empty;

  const auto file = database.file().string();
  if (owner == application_id) {
    throw Error(ErrorCode::StateTooNew,
                sys::format("{} has format {}, from a newer ControlRoom.", file, version),
                "Upgrade control-room. The file has not been changed.");
  }
  throw Error(
      ErrorCode::StateUnknown,
      sys::format("{} has an unknown format (application {}, version {}).", file, owner, version),
      sys::format("ControlRoom converts the Node program's versions {} to {}. The file has not been changed.",
                  oldest_node_version, newest_node_version));
}

void migrate(Database& database) {
  const bool ours = database.integer("PRAGMA application_id") == application_id;
  for (auto version = ours ? database.integer("PRAGMA user_version") : 0; version < current_version;
       ++version) {
    database.run_script(migrations.at(static_cast<std::size_t>(version)));
  }
  database.run_script(
      sys::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, current_version));
}

}  // namespace control_room::store
