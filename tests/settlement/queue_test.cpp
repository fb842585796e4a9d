// Order, dependencies and activation.
#include <algorithm>

#include "support/replies.hpp"

namespace control_room::test {
namespace {

// T0001 runs in the shared checkout, and the next three wait.
struct BusyProject : Sandbox {
  BusyProject() {
    for (int count = 0; count < 4; ++count) ok({"enqueue", add()});
  }
};

}  // namespace

TEST_CASE_METHOD(BusyProject, "Moves change the order and nothing else") {
  ok({"move", "T4", "--first"});
  CHECK(queue_order(*this) == Words{"T0001", "T0004", "T0002", "T0003"});
  ok({"move", "T4", "--position", "2"});
  CHECK(queue_order(*this) == Words{"T0001", "T0002", "T0004", "T0003"});
  ok({"move", "T3", "--before", "T2"});
  ok({"move", "T2", "--after", "T4"});
  ok({"enqueue", add(), "--after", "T3"});
  CHECK(queue_order(*this) == Words{"T0001", "T0003", "T0005", "T0004", "T0002"});
  check_members(task("T5"), {{"queuePosition", 3}, {"queuedPosition", 2}, {"dependencies", Json::array()}});
  check_members(task("T1"), {{"queuePosition", 1}, {"queuedPosition", nullptr}, {"state", "RUNNING"}});
}

TEST_CASE_METHOD(BusyProject, "Only a task that has started has a branch") {
  CHECK(git({"branch", "--format=%(HEAD)%(refname:short)"}) == "*control-room/T0001\n main");
  CHECK_FALSE(fs::exists(repo / ".control-room/worktrees"));
  CHECK(has(task("T2").at("waitingOn"), "T0001"));
}

TEST_CASE_METHOD(BusyProject, "The next task starts from the base that an approval leaves") {
  write("a.txt", "new\n");
  const auto activation = ok({"approve", "T1", "-m", "Renew a"}).at("activation");
  check_members(activation.at("task"), {{"taskId", "T0002"}, {"baseCommit", git({"rev-parse", "main"})}});
  CHECK(git({"branch", "--show-current"}) == "control-room/T0002");
  CHECK(read("a.txt") == "new\n");
  CHECK(changes().empty());
}

TEST_CASE_METHOD(BusyProject, "A task that waits on another keeps its place and is passed over") {
  CHECK(at(ok({"depend", "T2", "--on", "T3"}), "/result/dependencies") == Json{"T0003"});
  CHECK(has(task("T2").at("waitingOn"), "T0003"));
  CHECK(at(ok({"approve", "T1"}), "/activation/task/taskId") == "T0003");
  CHECK(queue_order(*this) == Words{"T0002", "T0003", "T0004"});
  const auto brief = at(ok({"approve", "T3"}), "/activation/executionBrief");
  check_members(brief, {{"taskId", "T0002"}, {"dependencies", Json{"T0003"}}});
}

TEST_CASE_METHOD(Sandbox, "A paused dependency is not done") {
  const auto first = start_shared();
  const auto second = add();
  ok({"depend", second, "--on", first});
  ok({"enqueue", second});
  CHECK(at(ok({"approve", first, "--pause"}), "/activation/reason") == "DEPENDENCIES_PENDING");
  CHECK(code_of(refused({"run", second})) == "DEPENDENCIES_PENDING");
  CHECK(at(ok({"depend", second, "--remove", first}), "/activation/task/taskId") == second);
}

TEST_CASE_METHOD(BusyProject, "A task blocked while waiting keeps its dependencies on every way back") {
  ok({"depend", "T2", "--on", "T1"});
  ok({"block", "T2", "--reason", "No key"});
  check_members(task("T2"),
                {{"blockedFromState", "QUEUED"}, {"blockedReason", "No key"}, {"queuePosition", 2}});
  CHECK(task("T3").at("queuedPosition") == 1);

  const auto way = GENERATE(std::pair("resume", 1), std::pair("enqueue", 3), std::pair("plan", 0));
  ok({way.first, "T2"});
  check_members(task("T2"), {{"queuedPosition", way.second > 0 ? Json(way.second) : Json()},
                             {"dependencies", Json{"T0001"}},
                             {"blockedFromState", nullptr},
                             {"blockedReason", nullptr}});
}

TEST_CASE_METHOD(Sandbox, "A task blocked at work can only be resumed") {
  const auto id = start_shared();
  write("a.txt", "half done\n");
  ok({"block", id, "--reason", "No key"});
  for (const char* command : {"plan", "enqueue", "run"})
    CHECK(has(at(refused({command, id}), "/error/hint"), "control-room resume " + id));
  ok({"resume", id});
  check_members(task(id), {{"state", "RUNNING"}, {"workspaceMode", "shared"}});
  CHECK(read("a.txt") == "half done\n");
}

TEST_CASE_METHOD(Sandbox, "An activation carries the brief for its workspace") {
  const bool isolated = GENERATE(false, true);
  const auto ann = join(*this, "ann");
  const auto reply = ok(isolated ? Words{"run", "--isolated"} : Words{"enqueue"}, ann);
  const auto activation = at(reply, isolated ? "/isolatedActivations/0" : "/activation");
  const auto workspace = (isolated ? worktree("T0001") : repo).string();
  check_members(activation, {{"activated", true}, {"recoveredActivation", false}, {"sender", "caller"}});
  check_members(activation.at("task"), {{"branchName", "control-room/T0001"},
                                        {"workspaceMode", isolated ? "isolated" : "shared"},
                                        {"worktreePath", isolated ? Json(workspace) : Json()}});
  const auto& brief = activation.at("executionBrief");
  check_members(brief, {{"taskId", "T0001"},
                        {"threadId", "ann"},
                        {"semanticName", "ann"},
                        {"projectRoot", repo.string()},
                        {"workspacePath", workspace},
                        {"baseCommit", git({"rev-parse", "main"})},
                        {"baseBranch", "main"},
                        {"workerBranch", "control-room/T0001"},
                        {"dependencies", Json::array()},
                        {"reviewPacket", ok({"review-packet"}, ann)},
                        {"mentalModelRequired", true}});
  CHECK(has(brief.at("instruction"), workspace));
  CHECK(ok({"brief"}, ann) == brief);
  CHECK(git({"branch", "--show-current"}, workspace) == "control-room/T0001");
  CHECK(git({"branch", "--show-current"}) == (isolated ? "main" : "control-room/T0001"));
  CHECK(changes(workspace).empty());

  ok(Words{"model"} + model_options(), ann);
  CHECK(ok({"brief"}, ann).at("mentalModelRequired") == false);
}

TEST_CASE_METHOD(Sandbox, "A brief stays pending until its task records an event") {
  const auto first = add();
  CHECK(ok({"run", first}).at("pendingBriefs").empty());  // it has no thread to send one to
  const auto ann = join(*this, "ann");
  ok({"enqueue"}, ann);
  CHECK(code_of(refused({"brief"}, ann)) == "WRONG_STATE");
  CHECK(at(ok({"approve", first}), "/activation/sender").is_null());
  ok({"brief", "T2"});

  const auto settled = ok({"settle"});
  CHECK(settled.at("pendingBriefs") == Json{"T0002"});
  CHECK(at(settled, "/activation/activated") == false);
  const auto event = GENERATE(Words{"model"} + model_options(), Words{"cancel"});
  CHECK(ok(event, ann).at("pendingBriefs").empty());
}

TEST_CASE_METHOD(Sandbox, "Status counts all nine states and the queue lists the active five") {
  add();
  ok({"cancel", add()});
  ok({"approve", start_shared()});
  ok({"approve", start_shared(), "--pause"});
  start_shared();
  ok({"review", start_isolated()});
  ok({"block", start_isolated(), "--reason", "No key"});
  ok({"enqueue", add()});
  ok({"request-approve", start_isolated(), "--event-key", "key", "--user-request-id", "1", "-m", "Fix bug"});
  ok({"process"});

  const auto status = ok({"status"});
  check_members(status, {{"initialized", true},
                         {"projectRoot", repo.string()},
                         {"controlRoomThreadId", nullptr},
                         {"baseBranch", "main"},
                         {"nextTaskId", "T0010"}});
  check_keys(status, "commitTaskId");
  check_members(status.at("stateCounts"),
                parse_json(R"({"PLANNING": 1, "QUEUED": 1, "RUNNING": 1, "REVIEW": 1,
      "APPROVED": 1, "PAUSED": 1, "DONE": 1, "BLOCKED": 1, "CANCELED": 1})"));
  auto listed = column(ok({"queue"}).at("queue"), "state");
  std::sort(listed.begin(), listed.end());
  CHECK(listed == Words{"APPROVED", "BLOCKED", "QUEUED", "REVIEW", "RUNNING"});
}

}  // namespace control_room::test
