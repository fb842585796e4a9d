// Which patches a task's card makes the hook deny.
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

}  // namespace

TEST_CASE("The guard holds a patch to the scope on the card") {
  const Host host;
  const bool isolated = GENERATE(false, true);
  const auto thread = running(host, "a", isolated ? "Run isolated now" : "Run now");
  const auto top = isolated ? host.worktree(thread.task) : host.repo;
  thread.record_model();
  host.terminal({"card", thread.task, "--allow", "src/**", "--forbid", "*.lock"});
  const auto denial = [&](const std::string& body) { return denial_of(thread.patch(body)); };

  CHECK(thread.patch(adding(top / "src/deep/new.cpp")) == Json());
  CHECK(thread.patch(adding(host.root / "scratch.lock")) == Json());
  CHECK_THAT(denial(adding(top / "new.txt")),
             ContainsSubstring("new.txt") && ContainsSubstring("outside the scope"));
  CHECK_THAT(denial(adding(top / "src/../new.txt")), ContainsSubstring("outside the scope"));
  CHECK_THAT(denial(adding(top / "src/x.lock")),
             ContainsSubstring("src/x.lock") && ContainsSubstring("forbidden"));
  CHECK_THAT(denial(adding(top / "src/ok") + "\n" + adding(top / "late.txt")), ContainsSubstring("late.txt"));
  CHECK_THAT(denial("*** Delete File: " + (top / "a.txt").string()), ContainsSubstring("a.txt"));

  const auto moving = [&](const char* from, const char* to) {
    return "*** Update File: " + (top / from).string() + "\n*** Move to: " + (top / to).string() +
           "\n@@\n-1\n+2";
  };
  CHECK_THAT(denial(moving("src/a.cpp", "out.cpp")), ContainsSubstring("out.cpp"));
  CHECK_THAT(denial(moving("a.txt", "src/a.txt")), ContainsSubstring("outside the scope"));

  host.shell("mkdir src && ln -s .. src/up", top);
  CHECK_THAT(denial(adding(top / "src/up/new.txt")), ContainsSubstring("outside the scope"));
  CHECK(thread.patch(adding("new.cpp"), {{"cwd", (top / "src").string()}}) == Json());
}

TEST_CASE("The guard follows the card as the user changes it") {
  const Host host;
  const auto thread = running(host, "a");
  thread.record_model();
  thread.ok({"card", "--forbid", "new.txt"});
  CHECK(thread.patch(adding("other.txt")) == Json());
  CHECK(thread.refusal({"card", "--forbid", ""}) == "NOT_PERMITTED");
  CHECK_THAT(denial_of(thread.patch(adding("new.txt"))), ContainsSubstring("forbidden"));
  host.terminal({"card", thread.task, "--forbid", ""});
  CHECK(thread.patch(adding("new.txt")) == Json());
}

TEST_CASE("A replacement thread inherits the card and the old thread may no longer edit") {
  const Host host;
  const auto old = running(host, "a");
  old.record_model();
  host.terminal({"card", old.task, "--forbid", "*.lock"});
  Thread fresh(host, "fresh");
  fresh.say("Take over");
  fresh.ok({"join", "--task", old.task});
  CHECK(fresh.patch(adding("new.txt")) == Json());
  CHECK_THAT(denial_of(fresh.patch(adding("x.lock"))), ContainsSubstring("forbidden"));
  CHECK_FALSE(denial_of(old.patch(adding("new.txt"))).empty());
  host.drain();
  CHECK_THAT(host.last_title(fresh.id), ContainsSubstring(old.task));
  CHECK_THAT(host.last_title(old.id), !ContainsSubstring(old.task));
}

}  // namespace control_room::test
