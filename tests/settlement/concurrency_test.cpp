// Many callers at once, and callers behind one that is slow.
#include <algorithm>
#include <csignal>
#include <future>
#include <set>
#include <utility>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

constexpr std::size_t caller_count = 16;
constexpr std::chrono::seconds race_patience(50);

struct Answer {
  int status;
  Json body;
};

std::string id_of(std::size_t caller) { return (caller < 9 ? "T000" : "T00") + std::to_string(caller + 1); }

std::vector<Answer> all_at_once(const Sandbox& box, const std::function<Words(std::size_t)>& words_of) {
  std::vector<std::future<sys::Finished>> running;
  running.reserve(caller_count);
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    auto words = words_of(caller);
    words.emplace_back("--json");
    running.push_back(std::async(std::launch::async, [&box, words] { return box.run(words); }));
  }
  std::vector<Answer> answers;
  answers.reserve(caller_count);
  for (auto& each : running) {
    const auto finished = each.get();
    answers.push_back({finished.status, parse_json(finished.out)});
  }
  return answers;
}

std::vector<Answer> all_succeed(const Sandbox& box, const std::function<Words(std::size_t)>& words_of) {
  auto answers = all_at_once(box, words_of);
  for (const auto& answer : answers) {
    CAPTURE(answer.body);
    REQUIRE(answer.status == 0);
  }
  return answers;
}

auto count_created(const std::vector<Answer>& answers) {
  return std::count_if(answers.begin(), answers.end(),
                       [](const Answer& answer) { return answer.body.at("created") == true; });
}

void add_tasks(const Sandbox& box) {
  all_succeed(box, [](std::size_t) { return Words{"add", "A task"}; });
}

void start_all_isolated(const Sandbox& box) {
  add_tasks(box);
  all_succeed(box, [](std::size_t caller) { return Words{"run", id_of(caller), "--isolated"}; });
}

Words approval_by(std::size_t caller) { return {"approve", id_of(caller), "-m", "Land " + id_of(caller)}; }

// An approval that stays in its pre-commit hook, holding the Git lock, until it is let go.
class HeldApproval {
 public:
  HeldApproval(const Sandbox& box, const std::string& id) : box_(box) {
    box.write(fs::path(text_at(box.task(id), "workspacePath")) / "a.txt", "held\n");
    box.write_hook("pre-commit", R"(touch "$HOME/entered"; until [ -e "$HOME/go" ]; do sleep 0.02; done)");
    const auto command = box.command({"sh", "-c", R"(echo $$ > "$HOME/pid"; exec "$@")", "sh",
                                      CONTROL_ROOM_BINARY, "approve", id, "-m", "Land slowly"});
    running_ = std::async(std::launch::async, sys::run, command);
    if (sys::wait_until([&] { return fs::exists(box.home / "entered"); }, race_patience))
      process_ = std::stoi(box.read(box.home / "pid"));
  }
  HeldApproval(const HeldApproval&) = delete;
  HeldApproval& operator=(const HeldApproval&) = delete;
  ~HeldApproval() { let_go(); }

  [[nodiscard]] int process() const { return process_; }
  void suspend() { suspended_ = process_ > 0 && kill(process_, SIGSTOP) == 0; }

  int finish() {
    let_go();
    return running_.get().status;
  }

 private:
  void let_go() {
    if (std::exchange(suspended_, false)) kill(process_, SIGCONT);
    std::error_code ignored;
    fs::create_directory(box_.home / "go", ignored);
  }

  const Sandbox& box_;
  std::future<sys::Finished> running_;
  int process_ = 0;
  bool suspended_ = false;
};

}  // namespace

TEST_CASE("Simultaneous inits make one project and one routing block") {
  const Sandbox box(Start::Repository);
  CHECK(count_created(all_succeed(box, [](std::size_t) { return Words{"init"}; })) == 1);
  CHECK(box.shell("grep -c control-room:start AGENTS.md") == "1");
  CHECK(box.changes() == "?? .gitignore\n?? AGENTS.md");
}

TEST_CASE("Simultaneous registrations get distinct IDs and their own results") {
  const Sandbox box;
  const auto answers = all_succeed(box, [](std::size_t caller) {
    return Words{"register", "--thread-id", std::to_string(caller), "--name", "A task"};
  });
  std::set<std::string> ids;
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    CHECK(answers[caller].body.at("threadId") == std::to_string(caller));
    ids.insert(text_at(answers[caller].body, "taskId"));
  }
  CHECK(ids.size() == caller_count);
  CHECK(box.ok({"status"}).at("nextTaskId") == id_of(caller_count));
}

TEST_CASE("Simultaneous retries of one request take effect once") {
  const Sandbox box;
  const auto all_send = [&](const Words& words) {
    return all_succeed(box, [&](std::size_t) { return words; });
  };
  CHECK(count_created(all_send({"register", "--thread-id", "one", "--name", "A task"})) == 1);
  CHECK(count_created(all_send({"request-enqueue", "T1", "--event-key", "once"})) == 1);

  int activations = 0;
  for (const auto& answer : all_send({"settle"}))
    activations += answer.body.at("activation").at("activated") == true ? 1 : 0;
  CHECK(activations == 1);

  box.write("a.txt", "work\n");
  for (const auto& answer : all_send({"approve", "T1", "-m", "Rewrite a"}))
    CHECK(answer.body.at("task").at("state") == "DONE");
  CHECK(box.git({"log", "--format=%s", "main"}) == "Rewrite a\nBegin");
}

TEST_CASE("Simultaneous queue edits each get their own result and leave no gaps") {
  const Sandbox box;
  add_tasks(box);
  box.start_shared();
  all_succeed(box, [](std::size_t caller) { return Words{"enqueue", id_of(caller)}; });
  const auto answers = all_succeed(box, [](std::size_t caller) {
    return Words{"move", id_of(caller), "--position", std::to_string(caller_count - caller)};
  });

  const auto queue = box.ok({"queue"}).at("queue");
  REQUIRE(queue.size() == caller_count + 1);
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    const auto& moved = answers[caller].body.at("result").at("task");
    CHECK(moved.at("taskId") == id_of(caller));
    CHECK(moved.at("queuedPosition") == caller_count - caller);
    CHECK(queue.at(caller + 1).at("queuedPosition") == caller + 1);
  }
}

TEST_CASE("Simultaneous Run now requests start exactly one task") {
  const Sandbox box;
  add_tasks(box);
  const auto answers = all_at_once(box, [](std::size_t caller) { return Words{"run", id_of(caller)}; });
  const auto queue = box.ok({"queue"}).at("queue");
  REQUIRE(queue.size() == 1);
  const auto winner = text_at(queue[0], "taskId");
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    const auto& [status, body] = answers[caller];
    CAPTURE(body);
    CHECK(status == (id_of(caller) == winner ? 0 : 1));
    if (status != 0) CHECK(has(complaint(body), winner));
  }
  check_lands(box, winner);
}

TEST_CASE("Simultaneous approvals each land once in a straight line") {
  const Sandbox box;
  start_all_isolated(box);
  for (std::size_t caller = 0; caller < caller_count; ++caller)
    box.write(box.worktree(id_of(caller)) / id_of(caller), "work\n");

  const auto answers = all_succeed(box, approval_by);
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    const auto id = id_of(caller);
    const auto commit = text_at(answers[caller].body.at("task"), "committedCommit");
    CHECK(box.git({"show", "--format=%s", "--name-only", commit}) == sys::join({"Land " + id, "", id}, "\n"));
    const auto& completions = answers[caller].body.at("completions");
    CHECK(std::count_if(completions.begin(), completions.end(),
                        [&](const Json& each) { return each.at("task").at("taskId") == id; }) == 1);
  }
  CHECK(box.git({"rev-list", "--count", "--first-parent", "main"}) == std::to_string(caller_count + 1));
  CHECK(box.changes().empty());
  CHECK(branches(box) == "main");
}

TEST_CASE("Of simultaneous approvals of the same line one lands and the rest hear of the conflict") {
  const Sandbox box;
  start_all_isolated(box);
  for (std::size_t caller = 0; caller < caller_count; ++caller)
    box.write(box.worktree(id_of(caller)) / "a.txt", id_of(caller));

  const auto answers = all_at_once(box, approval_by);
  for (std::size_t caller = 0; caller < caller_count; ++caller) {
    const auto& [status, body] = answers[caller];
    CAPTURE(body);
    CHECK((status == 0) == (box.on_main("a.txt") == id_of(caller)));
    if (status != 0) CHECK(has(complaint(body), id_of(caller) + " did not land: it conflicts"));
  }
  CHECK(box.git({"rev-list", "--count", "main"}) == "2");
}

TEST_CASE("Reads and queue edits do not wait for a slow or suspended approval") {
  const Sandbox box;
  const auto slow = box.start_shared();
  const auto first = enqueue_new(box);
  const auto second = box.add();
  HeldApproval held(box, slow);
  REQUIRE(held.process() > 0);
  if (GENERATE(false, true)) held.suspend();

  for (const auto& words : std::vector<Words>{{"status"},
                                              {"queue"},
                                              {"titles"},
                                              {"log"},
                                              {"diff", slow},
                                              {"clean"},
                                              {"doctor"},
                                              {"init"},
                                              {"config", "set", "caches", "target"},
                                              {"add", "Another"},
                                              {"enqueue", second},
                                              {"move", second, "--first"},
                                              {"depend", first, "--on", second},
                                              {"cancel", "T4"}}) {
    const auto finished = box.run(words);
    CAPTURE(words, finished.out);
    CHECK(finished.status == 0);
    CHECK(finished.err.empty());
  }
  CHECK(box.ok({"status"}).at("commitTaskId") == slow);
  request(box, "move", first, {"--position", "2"});
  CHECK(box.ok({"settle"}).at("processed").at("results").at(0).at("action") == "MOVED");

  CHECK(held.finish() == 0);
  CHECK(box.state(second) == "RUNNING");
}

TEST_CASE("A second approval says whom it waits for and then lands") {
  const Sandbox box;
  const auto slow = box.start_isolated();
  const auto waiting = box.start_isolated();
  box.write(box.worktree(waiting) / "b.txt", "second\n");
  // Declared first, so that a failure lets the holder go before it waits for this.
  std::future<sys::Finished> second;
  HeldApproval held(box, slow);
  REQUIRE(held.process() > 0);
  if (GENERATE(false, true)) held.suspend();

  second = std::async(std::launch::async, sys::run,
                      box.command({"sh", "-c", R"(exec "$@" 2> "$HOME/said")", "sh", CONTROL_ROOM_BINARY,
                                   "approve", waiting, "-m", "Land next"}));
  REQUIRE(sys::wait_until([&] { return has(box.read(box.home / "said"), "\n"); }, race_patience));
  CHECK(has(box.read(box.home / "said"), std::to_string(held.process())));
  CHECK(has(box.read(box.home / "said"), slow));

  CHECK(held.finish() == 0);
  CHECK(second.get().status == 0);
  CHECK(box.git({"log", "--format=%s", "main"}) == "Land next\nLand slowly\nBegin");
}

TEST_CASE("The holder of the lock does the work that others left meanwhile") {
  const Sandbox box;
  const auto slow = box.start_isolated();
  const auto dropped = box.start_isolated();
  HeldApproval held(box, slow);
  REQUIRE(held.process() > 0);
  const auto queued = enqueue_new(box);
  request(box, "cancel", dropped, {"--user-request-id", "u"});
  box.ok({"process"});

  CHECK(held.finish() == 0);
  CHECK(box.state(queued) == "RUNNING");
  CHECK_FALSE(fs::exists(box.worktree(dropped)));
}

TEST_CASE("A Git hook can call control-room during an approval") {
  const std::string hook = GENERATE(as<std::string>{}, "pre-commit", "post-commit");
  const bool isolated = GENERATE(false, true);
  CAPTURE(hook, isolated);
  const Sandbox box;
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  box.write_hook(hook, "set -e; program='" CONTROL_ROOM_BINARY R"('
"$program" status --json > "$HOME/status"
"$program" diff --json > "$HOME/diff"
"$program" settle > "$HOME/settle")");
  check_lands(box, id);
  CHECK(parse_json(box.read(box.home / "status")).at("commitTaskId") == id);
  CHECK(parse_json(box.read(box.home / "diff")).at("files") == Json::array({id + ".txt"}));
  CHECK(parse_json(box.read(box.home / "settle")).at("completions").empty());
}

}  // namespace control_room::test
