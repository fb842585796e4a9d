// What the conversion of the Node program's database keeps, and what it refuses.
#include "support/node_state.hpp"

namespace control_room::test {
namespace {

Words values_of(const Json& list, const char* key) {
  Words values;
  for (const auto& item : list) values.push_back(text_at(item, key));
  return values;
}

fs::path backup_of(const Sandbox& box) { return box.database().string() + ".node-backup"; }

std::string stored_bytes(const Sandbox& box) {
  return box.read(box.database()) + sys::find_file_text(box.database().string() + "-wal").value_or("");
}

Json decision(const std::string& text, const std::string& status, const Json& supersedes = {}) {
  return {{"decision", text},        {"rationale", "Because"},
          {"confidence", "low"},     {"impact", "high"},
          {"evidence", "Seen"},      {"status", status},
          {"alternatives", nullptr}, {"supersedesDecisionId", supersedes}};
}

}  // namespace

TEST_CASE("Converting the Node state keeps the project and its tasks in order") {
  const Sandbox box(Start::Repository);
  {
    NodeState node(box, GENERATE(14, 17));
    node.add_started({.state = "RUNNING", .awaiting_user = true});
    node.add({.state = "QUEUED", .queue_position = 7});
    node.add({.state = "QUEUED", .queue_position = 3});
    node.add({.state = "BLOCKED", .blocked_from = "QUEUED"});
    for (const char* state : {"PLANNING", "DONE", "CANCELED"}) node.add({.state = state});
    node.record("T0004", "BLOCKED_REPORTED", {{"reason", "No key yet"}}, {{"action", "BLOCKED"}});
    node.record("T0004", "BLOCKED_REPORTED", {{"reason", "Refused"}}, {{"action", "REJECTED"}});
    node.database.run_script(
        "INSERT INTO dependencies VALUES('T0002', 'T0003'), ('T0002', 'T0006');"
        "INSERT INTO task_exclusions VALUES('outsider', 'Only a question', '2026-01-02T03:04:05.000Z');"
        "UPDATE tasks SET integrated_commit = (SELECT max(base_commit) FROM tasks) WHERE state = 'DONE';"
        "UPDATE projects SET next_task_number = 12");
  }
  const auto settled = box.ok({"settle"});
  CHECK(values_of(settled.at("queue"), "taskId") == Words{"T0001", "T0003", "T0002", "T0004"});
  CHECK(values_of(settled.at("queue"), "state") == Words{"RUNNING", "QUEUED", "QUEUED", "BLOCKED"});
  CHECK(settled.at("warnings") == Json::array());
  CHECK(box.task("T0001").at("awaitingUser") == true);
  CHECK(box.task("T0002").at("dependencies") == Json::array({"T0003", "T0006"}));
  CHECK(box.task("T0002").at("queuedPosition") == 2);
  CHECK(box.task("T0004").at("blockedReason") == "No key yet");
  CHECK(box.task("T0006").at("committedCommit") == box.git({"rev-parse", "main"}));
  CHECK(box.state("T0007") == "CANCELED");
  CHECK(box.ok({"status", "--thread-id", "thread-5"}).at("task").at("semanticName") == "Task 5");
  CHECK(box.ok({"status", "--thread-id", "console"}).at("role") == "CONTROL_ROOM");
  CHECK(box.ok({"status", "--thread-id", "outsider"}).at("exclusion") ==
        Json{{"reason", "Only a question"}, {"createdAt", "2026-01-02T03:04:05.000Z"}});
  CHECK(box.add() == "T0012");
  CHECK(box.ok({"resume", "T0004"}).at("task").at("state") == "QUEUED");
}

TEST_CASE("Converting the Node state keeps models and decisions but not rejected ones") {
  const Sandbox box(Start::Repository);
  {
    NodeState node(box, GENERATE(14, 17));
    const auto id = node.add_started({.state = "RUNNING"});
    const auto recorded = [](const char* number) {
      return Json{{"action", "DECISION_RECORDED"}, {"decisionId", number}};
    };
    node.record_model(id, "First", "MENTAL_MODEL_RECORDED");
    node.record_model(id, "Second", "MENTAL_MODEL_RECORDED");
    node.record_model(id, "Refused", "REJECTED");
    node.record(id, "DECISION_RECORDED", decision("Poll", "active"), recorded("D001"));
    node.record(id, "DECISION_RECORDED", decision("Refused", "active", "D009"), {{"action", "REJECTED"}});
    node.record(id, "DECISION_RECORDED", decision("Push", "active", "D001"), recorded("D002"));
    node.record(id, "DECISION_RECORDED", decision("Retry", "unresolved"));
  }
  box.ok({"settle"});
  const auto packet = box.ok({"review-packet", "--task", "T0001"});
  CHECK(packet.at("baseline").at("approach") == "First");
  CHECK(packet.at("final").at("approach") == "Second");
  CHECK(packet.at("changedFields") == Json::array({"approach"}));
  CHECK(values_of(packet.at("decisions"), "decisionId") == Words{"D002", "D003", "D001"});
  CHECK(values_of(packet.at("decisions"), "decision") == Words{"Push", "Retry", "Poll"});
  CHECK(values_of(packet.at("decisions"), "status") == Words{"active", "unresolved", "superseded"});
}

TEST_CASE("Events that the Node program left pending are applied in order") {
  const Sandbox box(Start::Repository);
  {
    NodeState node(box, GENERATE(14, 17));
    node.add_started({.state = "RUNNING"});
    for (int count = 0; count < 6; ++count) node.add({.state = count == 0 ? "PLANNING" : "QUEUED"});
    node.record_model("T0001", "First", "MENTAL_MODEL_RECORDED");
    node.record("T0002", "ENQUEUE_REQUESTED", {{"afterTaskId", nullptr}});
    node.record("T0002", "MOVE_REQUESTED", {{"position", 1}, {"beforeTaskId", nullptr}});
    node.record("T0003", "DEPENDENCY_ADD_REQUESTED", {{"dependencyTaskId", "T0002"}});
    node.record("T0003", "DEPENDENCY_REMOVE_REQUESTED", {{"dependencyTaskId", "T0002"}});
    node.record("T0004", "PLANNING_REQUESTED", Json::object());
    node.record("T0005", "CANCEL_REQUESTED", {{"userRequestId", "m1"}, {"cancelSource", "cancel"}});
    node.record("T0006", "CANCEL_REQUESTED",
                {{"userRequestId", "m2"}, {"cancelSource", "exclude"}, {"exclusionReason", "Not a task"}});
    node.record("T0003", "BLOCKED_REPORTED", {{"reason", "Later"}});
    node.record("T0007", "RUN_NOW_REQUESTED", Json::object());
    node.record("T0007", "RUN_ISOLATED_NOW_REQUESTED", Json::object());
    node.record("T0001", "USER_INPUT_REQUESTED", Json::object());
    node.record("T0001", "USER_INPUT_RECEIVED", Json::object());
    node.record("T0001", "REVIEW_REQUESTED", {{"summary", "Ready"}});
    node.record("T0001", "REWORK_REQUESTED", {{"summary", nullptr}});
  }
  const auto settled = box.ok({"settle"});
  CHECK(values_of(settled.at("processed").at("results"), "action") ==
        Words{"ENQUEUED", "MOVED", "DEPENDENCY_ADDED", "DEPENDENCY_REMOVED", "RETURNED_TO_PLANNING",
              "CANCELED", "CANCELED", "BLOCKED", "REJECTED", "RUN_ISOLATED_REQUESTED", "USER_INPUT_REQUESTED",
              "USER_INPUT_RECEIVED", "REVIEW_READY", "REWORK_STARTED"});
  CHECK(box.task("T0002").at("queuedPosition") == 1);
  CHECK(box.ok({"status", "--thread-id", "thread-6"}).at("exclusion").at("reason") == "Not a task");
  CHECK(box.read(box.worktree("T0007") / "a.txt") == box.on_main("a.txt"));
  CHECK(box.ok({"settle"}).at("processed").at("processedCount") == 0);
}

TEST_CASE("Repeating a request that the Node program answered returns its stored result") {
  const Sandbox box(Start::Repository);
  {
    NodeState node(box);
    node.record(node.add({.state = "CANCELED"}), "CANCEL_REQUESTED",
                {{"userRequestId", "m1"}, {"cancelSource", "cancel"}}, {{"action", "CANCELED"}});
  }
  const auto repeated =
      box.ok({"request-cancel", "--task", "T0001", "--event-key", "node-1", "--user-request-id", "m1"});
  CHECK(repeated.at("created") == false);
  CHECK(repeated.at("result").at("action") == "CANCELED");
}

TEST_CASE("The backup is the whole Node database and later commands leave it alone") {
  const Sandbox box(Start::Repository);
  // Still open, so its rows are only in the write-ahead log.
  NodeState node(box, 14);
  node.add({.state = "PLANNING"});
  const auto first_write =
      GENERATE(Words{"settle"}, Words{"init"}, Words{"add", "Another"}, Words{"enqueue", "T1"});
  box.ok(first_write);
  CHECK(box.task("T0001").at("semanticName") == "Task 1");

  const auto kept = box.read(backup_of(box));
  box.add();
  CHECK(box.read(backup_of(box)) == kept);
  CHECK(fs::status(backup_of(box)).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  store::Database backup(backup_of(box), Access::Read);
  CHECK(backup.integer("PRAGMA user_version") == 14);
  CHECK(backup.integer("PRAGMA application_id") == 0);
  CHECK(backup.integer("SELECT count(*) FROM tasks WHERE state = 'PLANNING'") == 1);
}

TEST_CASE("Reads of the Node state change nothing and name the command that converts it") {
  const Sandbox box(Start::Repository);
  NodeState(box).add({.state = "QUEUED"});
  const auto before = stored_bytes(box);
  for (const auto& read : {Words{"status"}, Words{"queue"}, Words{"log"}, Words{"titles"}, Words{"doctor"},
                           Words{"review-packet", "--task", "T0001"}}) {
    CAPTURE(read);
    const auto finished = box.run(read);
    CHECK(finished.status == 1);
    CHECK(has(finished.out + finished.err, "control-room settle"));
  }
  CHECK((stored_bytes(box) == before));
  CHECK_FALSE(fs::exists(backup_of(box)));
}

TEST_CASE("A Node database of an unknown version is refused untouched") {
  const int version = GENERATE(0, 13, 18);
  const Sandbox box(Start::Repository);
  NodeState(box, version).add({.state = "QUEUED"});
  const auto before = stored_bytes(box);
  for (const auto& words : {Words{"settle"}, Words{"init"}, Words{"add", "Another"}, Words{"status"}}) {
    CAPTURE(words);
    CHECK(has(box.refused(words).at("error").at("message"), "version " + std::to_string(version)));
  }
  CHECK((stored_bytes(box) == before));
  CHECK_FALSE(fs::exists(backup_of(box)));
  CHECK(box.changes().empty());
}

TEST_CASE("A conversion that cannot finish leaves the Node state whole and names the database") {
  const Sandbox box(Start::Repository);
  NodeState node(box);
  node.record(node.add({.state = "QUEUED"}), "PLANNING_REQUESTED", Json::object());
  node.database.run_script(GENERATE("UPDATE tasks SET state = 'DREAMING'",
                                    "UPDATE events SET payload_json = '{'",
                                    "PRAGMA foreign_keys = OFF; UPDATE events SET task_id = 'T0009'"));
  const auto error = box.refused({"settle"}).at("error");
  CAPTURE(error);
  CHECK(text_at(error, "code").starts_with("STATE_"));
  CHECK(node.database.integer("PRAGMA user_version") == 17);
  CHECK(node.database.integer("SELECT count(*) FROM tasks JOIN events") == 1);
}

}  // namespace control_room::test
