// A database of format 1, as the first release wrote it, opens whole.
#include "control_room/store/database.hpp"
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

constexpr const char* format_1 = R"sql(
PRAGMA journal_mode = WAL;
PRAGMA application_id = 0x43526D31;
PRAGMA user_version = 1;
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
)sql";

constexpr const char* rows = R"sql(
INSERT INTO task(number, name, thread, state, prior_state, blocked_reason, queue_position, queued_position, waits) VALUES
  (1, 'Landed', NULL, 'DONE', NULL, NULL, 0, 0, 0),
  (2, 'Blocked', 'thread-2', 'BLOCKED', 'QUEUED', 'Needs a key', 1, 0, 0),
  (3, 'Waiting', NULL, 'QUEUED', NULL, NULL, 2, 1, 1),
  (4, 'Ready', NULL, 'QUEUED', NULL, NULL, 3, 2, 0),
  (5, 'Dropped', NULL, 'CANCELED', NULL, NULL, 0, 0, 0),
  (6, 'Planned', NULL, 'PLANNING', NULL, NULL, 0, 0, 0);
UPDATE task SET awaiting_user = 0, isolated = 0, has_workspace = 0, includes_preexisting = 0, conflicted = 0, duty = 0,
  duty_event = 0, interrupted = 0, pending_brief = 0, sent_brief = 0, title_stale = 0, title_unsent = 0;
INSERT INTO dependency VALUES(3, 2), (4, 1);
INSERT INTO document VALUES(4, 'card', 0, '{"goal":"Keep this goal"}'),
  (0, 'fact', 1, '{"kind":"requirement","text":"Keep this fact","createdAt":"2026-01-01T09:00:00.000Z"}');
INSERT INTO exclusion VALUES('thread-x', 'Keep this reason', '2026-01-01T09:00:00.000Z');
INSERT INTO setting VALUES('check.test', 'true');
INSERT INTO event VALUES
  (1, NULL, 1, 'REGISTERED', '{"name":"Landed"}', NULL, '2026-01-01T10:00:00.000Z', 0, '{"action":"REGISTERED"}'),
  (2, NULL, 1, 'LANDED', '{}', NULL, '2026-01-01T11:00:00.000Z', 0, '{"action":"LANDED"}'),
  (3, 'pending', 6, 'CANCEL_REQUESTED', '{}', NULL, '2026-01-01T12:00:00.000Z', 0, NULL);
)sql";

void write_old_state(const Sandbox& box) {
  box.write(box.database(), "");
  box.commit(".gitignore", ".control-room/\n");
  store::Database database(box.database(), Access::Write);
  database.run_script(std::string(format_1) + rows);
  database.execute("INSERT INTO project VALUES(?, NULL, 'main', 7, NULL)", box.repo.string());
}

}  // namespace

TEST_CASE("A format 1 database keeps its tasks and events and documents") {
  const Workshop shop(Start::Repository);
  write_old_state(shop);
  shop.ok({"settle"});
  store::Database database(shop.database(), Access::Read);
  CHECK(database.integer("PRAGMA user_version") == 4);
  CHECK(database.integer("SELECT integrity_check = 'ok' FROM pragma_integrity_check") == 1);

  CHECK(shop.ok({"queue", "--all", "--finished", "9"}).at("others").size() == 3);
  const auto queue = shop.ok({"queue", "--all"});
  CHECK(column(queue.at("others"), "state") == Words{"DONE", "CANCELED", "CANCELED"});
  CHECK(queue.at("queue").size() == 3);
  CHECK(shop.need("T0002").at("text") == "Needs a key");
  CHECK(shop.task("T2").at("threadId") == "thread-2");
  CHECK(has(shop.task("T3").at("waitingOn"), "T0002"));
  CHECK(shop.state("T4") == "RUNNING");
  CHECK(column(shop.ok({"log", "T1"}).at("events"), "createdAt") ==
        Words{"2026-01-01T10:00:00.000Z", "2026-01-01T11:00:00.000Z"});
  const auto context = shop.run({"context", "T4"}).out;
  CHECK(has(context, "Keep this goal"));
  CHECK(has(context, "Keep this fact"));
  CHECK(has(shop.run({"status", "--json", "--thread-id", "thread-x"}).out, "Keep this reason"));
  CHECK(shop.ok({"config", "get", "check.test"}).at("value") == "true");
}

TEST_CASE("A converted project runs agents and does not take its past for news") {
  const Workshop shop(Start::Repository);
  write_old_state(shop);
  shop.set_script("notify", R"(cat >>"$NOTES/heard")");
  const auto id = shop.enqueue("writer", "touch new");
  CHECK(id == "T0007");
  CHECK(column(shop.work(), "event") == Words{"started", "review"});
  shop.await_note("heard");
  CHECK(column(parse_lines(shop.note("heard")), "event") == Words{"review"});
  shop.ok({"config", "unset", "notify"});
  shop.ok({"approve", id});
  CHECK(shop.ok({"telemetry", "--days", "366"}).at("landed") == 1);
}

TEST_CASE("Reading a format 1 project changes nothing and says how to convert it") {
  const Workshop shop(Start::Repository);
  write_old_state(shop);
  CHECK(has(shop.run({"queue"}).err, "control-room settle"));
  const auto listed = shop.run({"projects"});
  CHECK(has(listed.out + listed.err, shop.repo.string()));
  CHECK(store::Database(shop.database(), Access::Read).integer("PRAGMA user_version") == 1);
}

}  // namespace control_room::test
