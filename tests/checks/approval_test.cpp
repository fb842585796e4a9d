// Setting checks, and what they let land.
#include "support/checks_bench.hpp"

namespace control_room::test {

using namespace checks;

TEST_CASE("Two tasks that pass alone but break together cannot both land") {
  const Bench box;
  box.commit("greet.sh", "greet() { echo hello; }\n");
  box.commit("use-first.sh", ". ./greet.sh; greet\n");
  box.set_check(R"(for each in use-*.sh; do sh "$each" || exit 1; done)");
  const auto renamer = box.work(true, "greet.sh", "welcome() { echo hello; }\n");
  box.write(box.worktree(renamer) / "use-first.sh", ". ./greet.sh; welcome\n");
  const auto caller = box.work(GENERATE(true, false), "use-second.sh", ". ./greet.sh; greet\n");
  box.ok({"review", caller});
  REQUIRE(box.ok({"check", caller}).at("passed") == true);

  box.ok(approval(renamer));
  const auto tip = box.tip();
  CHECK(box.refused({"check", caller}).at("passed") == false);
  const auto error = box.refused(approval(caller)).at("error");
  CHECK(error.at("code") == "CHECK_FAILED");
  CHECK(has(error.at("message"), "not found"));
  CHECK(box.tip() == tip);
  CHECK(box.state(caller) == "REVIEW");
  CHECK(box.git({"rev-parse", "HEAD"}, box.workspace(caller)) == box.git({"rev-parse", "main^"}));
  CHECK(box.read(box.workspace(caller) / "use-second.sh") == ". ./greet.sh; greet\n");

  box.write(box.workspace(caller) / "use-second.sh", ". ./greet.sh; welcome\n");
  box.ok(approval(caller));
  CHECK(box.touched_since(tip) == "use-second.sh");
}

TEST_CASE("A setting can be set and read and listed and unset") {
  const Bench box;
  CHECK(box.ok({"config", "list"}).at("settings") == Json::object());
  box.set_check("true");
  box.set_check("make -j2 'all tests'");
  box.ok({"config", "set", "check.test.timeout", "5"});
  CHECK(box.run({"config", "get", "check.test"}).out == "make -j2 'all tests'\n");
  box.ok({"config", "unset", "check.test"});
  CHECK(box.ok({"config", "get", "check.test"}).at("value").is_null());
  CHECK(box.ok({"config", "list"}).at("settings") == Json{{"check.test.timeout", "5"}});
  CHECK(box.refused({"check", box.start_shared()}).at("error").at("code") == "NO_CHECKS");
  CHECK(box.changes().empty());
}

TEST_CASE("A bad setting is refused by name and not stored") {
  const Bench box;
  const std::vector<std::pair<std::string, std::string>> settings{
      {"colour", "red"},        {"check.", "true"},     {"check.a/b", "true"},
      {"check.a b", "true"},    {"check.a.b", "true"},  {"check..timeout", "5"},
      {"check.test", ""},       {"check.test", "  "},   {"timeout", "0"},
      {"timeout", "1.5"},       {"timeout", "86401"},   {"timeout", "99999999999999999999"},
      {"check.a.timeout", "x"}, {"check.timeout", "60"}};
  for (const auto& [name, value] : settings) {
    const auto answer = box.run({"config", "set", name, value});
    CAPTURE(name, value, answer.err);
    CHECK(answer.status != 0);
    CHECK(has(answer.err, name));
  }
  for (const char* action : {"get", "unset"})
    CHECK(has(box.refused({"config", action, "colour"}).at("error").at("message"), "colour"));
  CHECK(box.ok({"config", "list"}).at("settings") == Json::object());
}

TEST_CASE("Checks run in order of name and stop at the first failure") {
  const Bench box;
  for (const std::string name : {"c", "a", "b"})
    box.set_check("n=" + name + R"(; echo $n >> "$HOME/order"; [ $n != b ])", name);
  const auto id = box.work(false, "a.txt", "new\n");
  CHECK(has(box.refused(approval(id)).at("error").at("message"), "'b'"));
  CHECK(box.read(box.home / "order") == "a\nb\n");
  CHECK(box.state(id) == "RUNNING");

  // Only the pass is remembered.
  box.refused(approval(id));
  CHECK(box.read(box.home / "order") == "a\nb\nb\n");
}

TEST_CASE("A pass is remembered by tree and command") {
  const Bench box;
  box.set_check(count_run);
  const auto id = box.work(GENERATE(true, false), "a.txt", "new\n");
  const auto cached = [&] { return box.ok({"check", id}).at("checks").at(0).at("cached") == true; };
  CHECK_FALSE(cached());
  CHECK(cached());
  box.write(box.workspace(id) / "a.txt", "newer\n");
  CHECK_FALSE(cached());
  box.write(box.workspace(id) / "a.txt", "new\n");
  CHECK(cached());
  box.set_check(std::string(count_run) + "true");
  CHECK_FALSE(cached());
  box.ok(approval(id));
  CHECK(box.runs() == "3");
}

TEST_CASE("A check on demand sees the latest base without bringing it into the workspace") {
  const Bench box;
  box.set_check(std::string(count_run) + "grep -q task a.txt && grep -q base b.txt");
  const auto id = box.work(true, "a.txt", "task\n");
  box.commit("b.txt", "base\n");
  const auto tree = box.ok({"check", id}).at("tree");
  CHECK(box.read(box.worktree(id) / "b.txt") == "1\n2\n3\n4\n5\n");
  CHECK(box.changes(box.worktree(id)) == " M a.txt");

  box.ok(approval(id));
  CHECK(tree == box.git({"rev-parse", "main^{tree}"}));
  CHECK(box.runs() == "1");
}

TEST_CASE("A check on demand is refused where there is no tree to check") {
  const Bench box;
  box.set_check(count_run);
  CHECK(box.refused({"check", box.add()}).at("error").at("code") == "WRONG_STATE");
  const auto id = box.work(true, "a.txt", "task\n");
  box.commit("a.txt", "base\n");
  CHECK(has(box.refused({"check", id}).at("error").at("message"), "a.txt"));
  CHECK(box.state(id) == "RUNNING");
  CHECK(box.runs() == "0");
}

TEST_CASE("The dirty files of the user take no part in a check") {
  const Bench box;
  const auto start = box.tip();
  box.write("mine.txt", "mine\n");
  box.write("b.txt", "mine\n");
  const auto id = box.work(false, "a.txt", "task\n");
  box.set_check("test -e mine.txt || grep mine b.txt");
  CHECK(box.refused(approval(id)).at("error").at("code") == "CHECK_FAILED");
  box.set_check("grep task a.txt && touch output.txt");
  box.ok(approval(id));
  CHECK(box.touched_since(start) == "a.txt");
  CHECK(box.changes() == " M b.txt\n?? mine.txt");
}

TEST_CASE("Only a terminal can skip the checks and that is recorded") {
  const Bench box;
  box.set_check(std::string(count_run) + "false");
  const auto id = box.work(false, "a.txt", "new\n");
  const Words skip{"approve", id, "-m", "Land unchecked", "--skip-checks"};
  CHECK(box.refused(skip, {.thread = "someone"}).at("error").at("code") == "NOT_PERMITTED");
  CHECK(box.state(id) == "RUNNING");
  box.ok(skip);
  CHECK(box.on_main("a.txt") == "new\n");
  CHECK(box.runs() == "0");
  CHECK(box.landing(id).at("checksSkipped") == true);
  CHECK(box.landing(id).at("checks") == Json::array());
  CHECK(has(box.run({"log", id}).out, "skip"));
}

TEST_CASE("A landing records who approved which tree and what became of it") {
  const Bench box;
  box.set_check("true");
  const auto id = box.work(true, "a.txt", "new\n");
  const auto reviewed = box.ok({"review", id}).at("result").at("reviewPacket").at("tree");
  box.commit("b.txt", "base\n");
  const auto before = box.tip();
  box.ok(approval(id));

  const auto record = box.landing(id);
  CHECK(record.at("approvedBy").at("channel") == "terminal");
  CHECK(record.at("approvedBy").at("user") == sys::user_name());
  CHECK(record.at("approvedTree") == reviewed);
  CHECK(record.at("baseBefore") == before);
  CHECK(record.at("commit") == box.tip());
  CHECK(record.at("checksSkipped") == false);
  CHECK(record.at("checks").at(0).at("command") == "true");
  CHECK(record.at("checks").at(0).at("cached") == false);
  CHECK(has(to_text(box.ok({"log", id})), to_text(record)));
  for (const char* view : {"status", "log"}) CHECK(has(box.run({view, id}).out, "terminal; passed test"));
}

TEST_CASE("A landing approved in a thread names that thread") {
  const Bench box;
  const From worker{.thread = "worker"};
  const std::string id = box.ok({"join", "Work"}, worker).at("task").at("taskId");
  box.ok({"run", id});
  box.write("a.txt", "new\n");
  box.ok({"approve", id, "-m", "Land it", "--user-request-id", "message-1"}, worker);
  const auto approver = box.landing(id).at("approvedBy");
  CHECK(approver.at("channel") == "codex");
  CHECK(approver.at("threadId") == "worker");
  CHECK(approver.at("userRequestId") == "message-1");
}

TEST_CASE("A review says which files changed since the last one") {
  const Bench box;
  const auto id = box.work(true, "a.txt", "first\n");
  const auto folder = box.worktree(id);
  const auto since = [&] {
    return box.ok({"review", id}).at("result").at("reviewPacket").at("changedSinceLastReview");
  };
  box.write(folder / "b.txt", "first\n");
  CHECK(since().is_null());
  CHECK(since() == Json::array());
  box.shell("echo second > a.txt; echo new > d.txt; git add b.txt; git commit -qm Part", folder);
  CHECK(since() == Json::array({"a.txt", "d.txt"}));
  box.shell("git checkout -q a.txt; chmod +x d.txt", folder);
  CHECK(since() == Json::array({"a.txt", "d.txt"}));
  box.commit("c.txt", "base\n");
  box.ok({"sync", id});
  CHECK(since() == Json::array());
}

}  // namespace control_room::test
