// The commands that only record a request, and those that settle.
#include <algorithm>

#include "control_room/sys/text.hpp"
#include "support/replies.hpp"

namespace control_room::test {
namespace {

// One request in both of its forms, with its action and the state in which settlement leaves the task.
struct Step {
  Words protocol;
  Words everyday;
  std::string action;
  std::string state;
};

// T0001 stays in planning, so that there is something to depend on.
// clang-format off
std::vector<Step> tour() {
  const Words user{"--user-request-id", "message-1"};
  const Words approval = user + Words{"--commit-message", "Record changes"};
  const Step start{{"request-run-now"}, {"run"}, "RUN_NOW_ENQUEUED", "RUNNING"};
  const Step reopen{{}, {"reopen"}, "REOPENED", "PLANNING"};
  const Step depend{{"request-dependency-add", "--depends-on", "T1"}, {"depend", "--on", "T1"}, "DEPENDENCY_ADDED", "PLANNING"};
  const Step free{{"request-dependency-remove", "--depends-on", "T1"}, {"depend", "--remove", "T1"}, "DEPENDENCY_REMOVED", "PLANNING"};
  const auto again = [](Step step, const char* action) { step.action = action; return step; };
  const Step ask{{"request-user-input"}, {"ask"}, "USER_INPUT_REQUESTED", "RUNNING"};
  const Step answer{{"request-user-response"}, {"answered"}, "USER_INPUT_RECEIVED", "RUNNING"};
  const Step review{{"request-review", "--summary", "Done"}, {"review"}, "REVIEW_READY", "REVIEW"};
  const Step rework{{"request-rework", "--summary", "More"}, {"rework"}, "REWORK_STARTED", "RUNNING"};
  const Step block{{"request-block", "--reason", "No key"}, {"block", "--reason", "No key"}, "BLOCKED", "BLOCKED"};
  const Step pause{Words{"request-approve-and-pause"} + approval, {"approve", "--pause"}, "APPROVED", "PAUSED"};
  const Step approve{Words{"request-approve"} + approval, {"approve"}, "APPROVED", "DONE"};
  const Step isolate{{"request-run-isolated-now"}, {"run", "--isolated"}, "RUN_ISOLATED_REQUESTED", "RUNNING"};
  const Step cancel{Words{"request-cancel"} + user, {"cancel"}, "CANCELED", "CANCELED"};
  const Step enqueue{{"request-enqueue"}, {"enqueue"}, "ENQUEUED", "QUEUED"};
  return {
      depend, again(depend, "DEPENDENCY_ALREADY_PRESENT"),
      enqueue, again(enqueue, "REENQUEUED"),
      {{"request-move", "--position", "1"}, {"move", "--first"}, "MOVED", "QUEUED"},
      {{"request-planning"}, {"plan"}, "RETURNED_TO_PLANNING", "PLANNING"},
      free, again(free, "DEPENDENCY_ALREADY_ABSENT"),
      {Words{"record-mental-model"} + model_options(), Words{"model"} + model_options(), "MENTAL_MODEL_RECORDED", "PLANNING"},
      {Words{"record-decision", "--status", "active"} + decision_options(), Words{"decide"} + decision_options(), "DECISION_RECORDED", "PLANNING"},
      start, again(start, "RUN_NOW_ALREADY_ACTIVE"),
      ask, again(ask, "USER_INPUT_ALREADY_REQUESTED"),
      answer, again(answer, "USER_INPUT_ALREADY_RECEIVED"),
      review, again(review, "REVIEW_ALREADY_RECORDED"),
      block, again(block, "BLOCK_ALREADY_RECORDED"),
      {{}, {"resume"}, "RESUMED", "REVIEW"},
      rework, again(rework, "REWORK_ALREADY_STARTED"),
      {{}, {"sync"}, "SYNCED", "RUNNING"},
      pause, again(pause, "APPROVAL_ALREADY_RECORDED"),
      {{}, {"resume"}, "RESUMED", "PLANNING"},
      isolate, again(isolate, "RUN_ISOLATED_ALREADY_ACTIVE"),
      approve, again(approve, "APPROVAL_ALREADY_RECORDED"), reopen,
      cancel, again(cancel, "CANCELLATION_ALREADY_RECORDED"), reopen,
      {Words{"request-exclude", "--reason", "Opted out"} + user, {"leave"}, "CANCELED", "CANCELED"},
  };
}
// clang-format on

constexpr const char* settlement_keys =
    "settled completions activation isolatedActivations isolatedCancellations pendingBriefs warnings "
    "titleUpdates";

Json request(const Sandbox& sandbox, const Words& words, const std::string& task, const std::string& key) {
  return sandbox.ok(words + Words{"--task", task, "--event-key", key});
}

Json results_of_settling(const Sandbox& sandbox) { return at(sandbox.ok({"settle"}), "/processed/results"); }

}  // namespace

TEST_CASE_METHOD(Sandbox, "Every protocol command records a request that settle then applies") {
  add();
  const auto id = add();
  int count = 0;
  for (const auto& step : tour()) {
    CAPTURE(step.action);
    if (step.protocol.empty()) {
      ok(step.everyday + Words{id});
      continue;
    }
    const auto key = "key-" + std::to_string(++count);
    const auto before = task(id);
    check_members(request(*this, step.protocol, id, key),
                  {{"created", true}, {"processed", false}, {"eventKey", key}});
    CHECK(task(id) == before);

    const auto settled = ok({"settle"});
    check_keys(settled, settlement_keys + std::string(" queue"));
    CHECK(at(settled, "/processed/processedCount") == 1);
    check_members(at(settled, "/processed/results/0"), {{"eventKey", key}, {"action", step.action}});
    CHECK(state(id) == step.state);
  }
}

TEST_CASE_METHOD(Sandbox, "Every everyday command records and settles in one call") {
  add();
  const auto ann = join(*this, "ann");
  for (const auto& step : tour()) {
    CAPTURE(step.action);
    const auto reply = ok(step.everyday, ann);
    CHECK(action_of(reply) == step.action);
    check_keys(reply, settlement_keys);
    check_keys(reply.at("result"), "eventKey task");
    CHECK_FALSE((reply.contains("queue") || reply.contains("processed")));
    CHECK(state("T2") == step.state);
  }
}

TEST_CASE_METHOD(Sandbox, "Every everyday command answers a terminal in words that name the task") {
  add();
  const auto id = add();
  for (const auto& step : tour()) {
    const auto finished = run(step.everyday + Words{id});
    CAPTURE(step.action, finished.out, finished.err);
    CHECK(finished.status == 0);
    CHECK(has(finished.out, id));
    CHECK_FALSE(has(finished.out, "{"));
  }
}

TEST_CASE_METHOD(Sandbox, "A repeated key returns the stored result and does nothing") {
  start_shared();
  const auto id = add();
  request(*this, {"request-enqueue"}, id, "once");
  check_members(request(*this, {"request-enqueue"}, id, "once"), {{"created", false}, {"processed", false}});
  const auto results = results_of_settling(*this);
  REQUIRE(results.size() == 1);
  ok({"enqueue", add()});

  check_members(request(*this, {"request-enqueue"}, "t2", "once"),
                {{"created", false}, {"processed", true}, {"result", results.at(0)}});
  CHECK(request(*this, {"enqueue"}, id, "once").at("result") == results.at(0));
  CHECK(queue_order(*this) == Words{"T0001", "T0002", "T0003"});
  request(*this, {"enqueue"}, id, "twice");
  CHECK(queue_order(*this) == Words{"T0001", "T0003", "T0002"});
}

TEST_CASE_METHOD(Sandbox, "A key cannot be reused for other content") {
  const auto id = start_shared();
  request(*this, {"request-block", "--reason", "No key"}, id, "key");
  for (const auto& other : {Words{"request-block", id, "--reason", "No time"},
                            Words{"request-block", add(), "--reason", "No key"}, Words{"ask", id}}) {
    CHECK(code_of(refused(other + Words{"--event-key", "key"})) == "EVENT_KEY_REUSED");
  }
}

TEST_CASE_METHOD(Sandbox, "Replaying an old approval lands no new work") {
  const auto id = start_shared();
  write("a.txt", "first\n");
  const Words approve{"approve", id, "--pause", "-m", "Begin the log", "--event-key", "approval"};
  ok(approve);
  ok({"resume", id});
  ok({"run", id});
  write("a.txt", "second\n");
  // The first approval did land, so its retry is no failure.
  CHECK(action_of(ok(approve)) == "APPROVED");
  CHECK(state(id) == "RUNNING");
  CHECK(on_main("a.txt") == "first\n");
}

TEST_CASE_METHOD(Sandbox, "A wrong state or a bad argument is refused with nothing stored") {
  const auto id = add();
  const auto log = ok({"log"});
  CHECK(code_of(refused({"request-review", id, "--event-key", "key"})) == "WRONG_STATE");
  CHECK(code_of(refused({"request-enqueue", id, "--after", "T9", "--event-key", "key"})) == "UNKNOWN_TASK");
  CHECK(code_of(refused({"request-enqueue", id, "--event-key", std::string(201, 'k')})) ==
        "INVALID_ARGUMENT");
  CHECK(ok({"log"}) == log);
  CHECK(request(*this, {"request-enqueue"}, id, "key").at("created") == true);
}

TEST_CASE_METHOD(Sandbox, "What only settlement can find is rejected there and changes nothing") {
  const auto running = at(ok({"run"}, join(*this, "ann")), "/result/task/taskId").get<std::string>();
  const auto queued = add();
  const auto dependent = add();
  const auto canceled = add();
  ok({"enqueue", queued});
  ok({"depend", dependent, "--on", queued});
  ok({"cancel", canceled});
  const auto before = ok({"queue", "--all"});

  const std::vector<std::pair<Words, std::string>> requests{
      {{"request-run-now"}, queued},
      {{"request-run-isolated-now"}, dependent},
      {{"request-dependency-add", "--depends-on", dependent}, queued},
      {{"request-dependency-add", "--depends-on", canceled}, queued},
      {{"request-move", "--position", "2"}, queued},
      {Words{"record-decision", "--status", "active", "--supersedes", "D001"} + decision_options(), running},
      {{"request-review"}, running},
  };
  for (const auto& [words, id] : requests) {
    const auto key = sys::join(words, " ");
    request(*this, words, id, key);
    const auto result = results_of_settling(*this).at(0);
    check_members(result, {{"eventKey", key}, {"action", "REJECTED"}, {"taskId", id}});
    CHECK(result.at("error").is_string());
    CHECK(ok({"queue", "--all"}) == before);
  }
  CHECK(action_of(refused({"run", queued})) == "REJECTED");
}

TEST_CASE_METHOD(Sandbox, "Requests are applied in order and each sees the one before") {
  const auto id = add();
  request(*this, {"request-cancel", "--user-request-id", "1"}, id, "z");
  const auto other = add();
  request(*this, {"request-dependency-add", "--depends-on", id}, other, "y");
  request(*this, {"request-enqueue"}, other, "x");
  CHECK(column(results_of_settling(*this), "action") == Words{"CANCELED", "REJECTED", "ENQUEUED"});
  CHECK(results_of_settling(*this).empty());
  CHECK(state("T2") == "RUNNING");
}

TEST_CASE_METHOD(Sandbox, "Each stage command does its own stage and no other") {
  CHECK(ok({"activate-next"}).at("reason") == "QUEUE_EMPTY");
  join(*this, "ann");
  request(*this, {"request-enqueue"}, "T1", "first");
  request(*this, {"request-enqueue"}, add(), "second");
  request(*this, {"request-run-now"}, "T1", "now");
  const auto processed = ok({"process"});
  CHECK(column(processed.at("results"), "action") == Words{"ENQUEUED", "ENQUEUED", "RUN_NOW_PRIORITIZED"});
  CHECK(processed.at("processedCount") == 3);
  CHECK(column(processed.at("titleUpdates"), "title") == Words{"\u2B55\uFE0F ① T0001 - ann"});

  const auto activation = ok({"activate-next"});
  check_members(activation, {{"activated", true}, {"recoveredActivation", false}});
  CHECK(column(activation.at("titleUpdates"), "title") == Words{"🔴 T0001 - ann"});
  check_members(ok({"activate-next"}), {{"activated", false}, {"reason", "ACTIVE_TASK_PRESENT"}});

  write("a.txt", "new\n");
  for (const char* stage : {"commit-approved", "recover-commit"})
    CHECK(code_of(refused({stage, "--task", "T1"})) == "WRONG_STATE");
  request(*this, {"request-approve", "--user-request-id", "1", "--commit-message", "Renew a"}, "T1",
          "approve");
  CHECK(column(ok({"process"}).at("titleUpdates"), "title") == Words{"🟢 T0001 - ann"});
  CHECK(state("T1") == "APPROVED");
  CHECK(on_main("a.txt") != "new\n");

  const auto completion = ok({"commit-approved", "--task", "T1"});
  check_members(completion, {{"committed", true}, {"merged", true}, {"branchDeleted", true}});
  CHECK(completion.at("titleUpdates").empty());  // approved and done share an icon
  CHECK(state("T2") == "QUEUED");
  for (const char* stage : {"commit-approved", "recover-commit"})
    CHECK(ok({stage, "--task", "T1"}).at("alreadyCommitted") == true);
  CHECK(git({"log", "--format=%s", "main"}) == "Renew a\nBegin");
}

TEST_CASE_METHOD(Sandbox, "A protocol command prints one line of JSON whatever its exit status") {
  add();
  const std::vector<std::pair<Words, int>> calls{
      {{"settle"}, 0},
      {{"review-packet", "--task", "T1"}, 0},
      {{"review-packet", "--task", "T2"}, 1},
      {{"request-enqueue", "--task", "T1"}, 2},
      {{"request-approve", "--task", "T1", "--event-key", "key", "--commit-message", "Fix bug"}, 2},
      {{"request-cancel", "--task", "T1", "--event-key", "key"}, 2},
      {{"request-move", "--task", "T1", "--event-key", "key"}, 2},
      {{"register", "--name", "No thread"}, 2},
      {{"settle", "--no-such-option"}, 2},
  };
  for (const auto& [words, status] : calls) {
    const auto finished = run(words);
    CAPTURE(words, finished.out, finished.err);
    CHECK(finished.status == status);
    CHECK(std::count(finished.out.begin(), finished.out.end(), '\n') == 1);
    CHECK(finished.err.empty() == (status == 0));
    const auto reply = parse_json(finished.out);
    if (status != 0) check_keys(reply.at("error"), "code message hint");
  }
}

}  // namespace control_room::test
