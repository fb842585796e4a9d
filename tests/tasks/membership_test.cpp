// Which threads have tasks, and how a command finds its task and its project.
#include "support/replies.hpp"

namespace control_room::test {

TEST_CASE_METHOD(Sandbox, "Registering gives each thread the next ID once") {
  const auto first = ok({"register", "--thread-id", "ann", "--name", " Audit log "});
  check_members(first,
                parse_json(R"({"created": true, "adoptedExclusion": false, "taskId": "T0001", "number": 1,
      "semanticName": "Audit log", "threadId": "ann", "state": "PLANNING", "blockedFromState": null,
      "blockedReason": null, "awaitingUser": false, "title": "\u26AA\uFE0F T0001 - Audit log",
      "queuePosition": null, "queuedPosition": null, "dependencies": [], "waitingOn": null, "baseCommit": null,
      "branchName": null, "workspaceMode": "shared", "worktreePath": null, "approvedCommit": null,
      "committedCommit": null})"));
  check_members(ok({"register", "--thread-id", "ann", "--name", "Audit log"}),
                {{"created", false}, {"taskId", "T0001"}});
  CHECK(ok({"join", "Audit log"}, {"ann"}).at("created") == false);

  const auto added = ok({"add", "Audit log"});
  check_members(added, {{"created", true}, {"titleUpdates", Json::array()}});
  check_members(added.at("task"), {{"taskId", "T0002"}, {"threadId", nullptr}});
  CHECK(ok({"status"}).at("nextTaskId") == "T0003");
}

TEST_CASE_METHOD(Sandbox, "A refused registration uses up no ID") {
  CHECK(code_of(refused({"add", std::string(81, 'x')})) == "INVALID_ARGUMENT");
  CHECK(code_of(refused({"register", "--thread-id", std::string(201, 'x'), "--name", "A"})) ==
        "INVALID_ARGUMENT");
  CHECK(has(at(refused({"join", "No thread"}), "/error/hint"), "control-room add"));
  CHECK(add() == "T0001");
}

TEST_CASE_METHOD(Sandbox, "Status gives each thread its role") {
  ok({"init", "--control-room-thread", "console"});
  join(*this, "worker");
  ok({"exclude", "--thread-id", "excluded", "--reason", "brand-forge"});
  for (const auto& [thread, role] : std::map<std::string, std::string>{{"console", "CONTROL_ROOM"},
                                                                       {"worker", "WORKER"},
                                                                       {"excluded", "EXCLUDED"},
                                                                       {"new", "UNREGISTERED"}}) {
    const auto status = ok({"status", "--thread-id", thread});
    CHECK(status.at("role") == role);
    CHECK(status.at("task").is_null() == (thread != "worker"));
    CHECK(status.at("exclusion").is_null() == (thread != "excluded"));
    CHECK(ok({"status"}, {thread}) == status);
  }
}

TEST_CASE_METHOD(Sandbox, "An excluded thread stays out until it is adopted") {
  const Words exclude{"exclude", "--thread-id", "ann", "--reason", "brand-forge"};
  const Words enrol{"register", "--thread-id", "ann", "--name", "Logo"};
  const auto excluded = ok(exclude);
  check_members(excluded, {{"created", true}, {"role", "EXCLUDED"}, {"task", nullptr}});
  CHECK(at(excluded, "/exclusion/reason") == "brand-forge");
  check_keys(excluded.at("exclusion"), "createdAt");
  check_members(ok(exclude), {{"created", false}, {"exclusion", excluded.at("exclusion")}});
  CHECK(code_of(refused(enrol)) == "THREAD_EXCLUDED");

  check_members(ok(enrol + Words{"--adopt-excluded", "true"}),
                {{"created", true}, {"adoptedExclusion", true}, {"taskId", "T0001"}});
  CHECK(code_of(refused(exclude)) == "THREAD_REGISTERED");
}

TEST_CASE_METHOD(Sandbox, "An unregistered thread can leave with no ID and no new title") {
  CHECK(ok({"leave", "--reason", "Only a question"}, {"ann"}).at("titleUpdates").empty());
  check_members(ok({"status"}, {"ann"}), {{"role", "EXCLUDED"}, {"nextTaskId", "T0001"}});
  CHECK(ok({"leave"}, {"ann"}).at("created") == false);
}

TEST_CASE_METHOD(Sandbox, "A queued task that leaves is canceled and joins again under its old ID") {
  start_shared();
  const auto ann = join(*this, "ann");
  const auto bob = join(*this, "bob");
  ok({"enqueue"}, ann);
  ok({"enqueue"}, bob);

  const auto left = ok({"leave", "--reason", "Opted out"}, ann);
  check_members(left.at("result"), {{"action", "CANCELED"}, {"excluded", true}});
  CHECK(column(left.at("titleUpdates"), "title") == Words{"ann", "\u2B55\uFE0F ① T0003 - bob"});
  check_members(ok({"status"}, ann), {{"role", "EXCLUDED"}, {"task", nullptr}});
  CHECK(code_of(refused({"enqueue"}, ann)) == "TASK_REQUIRED");

  const auto back = ok({"join", "ann"}, ann);
  check_members(back.at("task"), {{"taskId", "T0002"}, {"state", "PLANNING"}});
  CHECK(column(back.at("titleUpdates"), "title") == Words{"\u26AA\uFE0F T0002 - ann"});
  check_members(ok({"status"}, ann), {{"role", "WORKER"}, {"nextTaskId", "T0004"}});
}

TEST_CASE_METHOD(Sandbox, "A task that is running cannot leave until it is canceled") {
  const auto ann = join(*this, "ann");
  ok({"run"}, ann);
  CHECK(code_of(refused({"leave"}, ann)) == "WRONG_STATE");
  CHECK(ok({"status"}, ann).at("role") == "WORKER");
  ok({"cancel"}, ann);
  ok({"leave"}, ann);
  CHECK(ok({"status"}, ann).at("role") == "EXCLUDED");
}

TEST_CASE_METHOD(Sandbox, "A task is named in any spelling as an argument or an option") {
  add();
  add();
  for (const char* spelling : {"T0002", "t2", "2"}) {
    CHECK(at(ok({"status", spelling}), "/task/taskId") == "T0002");
    CHECK(at(ok({"status", "--task", spelling}), "/task/taskId") == "T0002");
  }
  CHECK(code_of(refused({"status", "T3"})) == "UNKNOWN_TASK");
  CHECK(run({"cancel", "T1", "--task", "T2"}).status == 2);
}

TEST_CASE_METHOD(Sandbox, "In a terminal the task is the one whose workspace holds the folder") {
  CHECK(code_of(refused({"ask"})) == "TASK_REQUIRED");
  const auto shared = start_shared();
  const auto isolated = start_isolated();
  fs::create_directory(repo / "sub");
  fs::create_directory(worktree(isolated) / "sub");
  fs::create_directory_symlink(worktree(isolated), root / "link");
  const auto task_in = [&](const fs::path& folder) {
    return at(ok({"ask"}, {.folder = folder}), "/result/task/taskId");
  };
  CHECK(task_in("sub") == shared);
  CHECK(task_in(worktree(isolated) / "sub") == isolated);
  CHECK(task_in(root / "link") == isolated);
  CHECK(ok({"status", "--project-root", "repo/sub"}, {.folder = root}).at("projectRoot") == repo.string());
}

TEST_CASE_METHOD(Sandbox, "A thread never falls through to the task of the folder") {
  const auto id = start_shared();
  ok({"init", "--control-room-thread", "console"});
  for (const char* thread : {"stranger", "console"})
    CHECK(code_of(refused({"cancel"}, {thread})) == "TASK_REQUIRED");
  CHECK(at(ok({"cancel"}, join(*this, "ann")), "/result/task/taskId") == "T0002");
  CHECK(state(id) == "RUNNING");
}

TEST_CASE_METHOD(Sandbox, "Registering from a worktree that is not ours is refused") {
  git({"worktree", "add", "--quiet", "-b", "side", "../side"});
  CHECK(code_of(refused({"join", "Audit log"}, {"ann", root / "side"})) == "FOREIGN_WORKTREE");
  CHECK(ok({"status"}).at("nextTaskId") == "T0001");
}

}  // namespace control_room::test
