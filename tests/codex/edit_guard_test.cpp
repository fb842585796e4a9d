// Which patches the hook denies.
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void check_allowed(const Thread& thread, const fs::path& file) {
  CAPTURE(file);
  CHECK(thread.patch(adding(file)) == Json());
}

void check_denied(const Thread& thread, const fs::path& file, const std::string& way_forward) {
  CAPTURE(file);
  CHECK_THAT(denial_of(thread.patch(adding(file))), ContainsSubstring(way_forward));
}

}  // namespace

TEST_CASE("Only a task that is running or in review may patch the project") {
  const Host host;
  auto holder = in_review(host, "a");
  auto thread = planning(host, "b");
  check_denied(thread, "new.txt", "PLANNING");
  check_denied(thread, "new.txt", "enqueue");
  thread.say("Enqueue");
  check_denied(thread, "new.txt", "QUEUED");
  thread.say("Cancel");
  check_denied(thread, "new.txt", "reopen");

  holder.say("Approve and pause");
  check_denied(holder, "new.txt", "resume");
  holder.say("Resume");
  holder.say("Run now");
  check_allowed(holder, "new.txt");
  holder.ok({"block", "--reason", "Needs a key"});
  check_denied(holder, "new.txt", "BLOCKED");
  holder.ok({"resume"});
  holder.say("Ship it");
  holder.ok({"request-approve", "-m", "Land it", "--user-request-id", "x", "--event-key", "k"});
  holder.ok({"process"});
  check_denied(holder, "new.txt", "APPROVED");
  holder.ok({"settle"});
  check_denied(holder, "new.txt", "DONE");
}

TEST_CASE("A thread with no task may patch the project only if it is excluded") {
  const Host host;
  check_denied(console(host), "new.txt", "console");
  Thread thread(host, "a");
  check_denied(thread, "new.txt", "control-room join");
  thread.say("$control-room exclude");
  check_allowed(thread, "new.txt");
  check_allowed(thread, ".control-room/new.txt");
}

TEST_CASE("A side chat is not told to join when its patch is denied") {
  const Host host;
  Thread side(host, "side", {{"thread_source", "tui_side_chat"}});
  side.say("Fix the typo");
  check_denied(side, "new.txt", "side chat");
}

TEST_CASE("Paths outside the project and shell commands are not guarded") {
  const Host host;
  host.git({"init", "--quiet", (host.root / "repo-other").string()});
  host.git({"worktree", "add", "--quiet", "--detach", (host.root / "own").string()});
  const auto thread = planning(host, "a");
  for (const char* file : {"../notes.txt", "../repo-other/a.txt", "../own/a.txt", "../no/such/folder.txt"})
    check_allowed(thread, file);
  check_allowed(thread, host.home / "notes.txt");
  thread.run_shell();
}

TEST_CASE("Every kind of patch header is guarded") {
  const Host host;
  const auto thread = planning(host, "a");
  for (const char* body :
       {"*** Add File: deep/new/é x.txt\n+x", "*** Update File: a.txt\n@@\n-1\n+2", "*** Delete File: a.txt",
        "*** Update File: ../notes.txt\n*** Move to: a.txt\n@@\n-1\n+2",
        "*** Update File: a.txt\n*** Move to: ../notes.txt\n@@\n-1\n+2",
        "*** Add File: ../notes.txt\n+x\n*** Delete File: a.txt", "*** Delete File: a.txt\r",
        "  *** Delete File: a.txt  ", "*** Delete File: ../repo/./a.txt"}) {
    CAPTURE(body);
    const auto output = thread.patch(body);
    CHECK(denial_of(output) != "");
    CHECK(output.value("/hookSpecificOutput/hookEventName"_json_pointer, "") == "PreToolUse");
  }
  CHECK(thread.patch("*** Add File: ../notes.txt\r\n+*** Delete File: a.txt\r").is_null());
}

TEST_CASE("A patch is judged from the folder in which it is applied") {
  const Host host;
  const auto thread = running(host, "a", "Run isolated now");
  const auto worktree = host.worktree("T0001");
  fs::create_directory_symlink(host.repo, host.root / "alias");
  const auto denied = [&](const fs::path& folder, const char* file) {
    return !denial_of(thread.patch(adding(file), {{"cwd", folder.string()}})).empty();
  };
  CHECK_FALSE(denied(worktree, "a.txt"));
  CHECK(denied(worktree, "../../../a.txt"));
  CHECK(denied(host.root, "repo/a.txt"));
  CHECK(denied(host.root / "alias", "a.txt"));
  CHECK_FALSE(denied(host.root / "alias", ".control-room/worktrees/T0001/a.txt"));
}

TEST_CASE("A task may patch only its own workspace") {
  const Host host;
  const auto shared = running(host, "a");
  const auto isolated = running(host, "b", "Run isolated now");
  const auto own = host.worktree("T0002");

  for (const char* file : {"a.txt", "new/deep/file.txt", ".control-room-notes", "sub/.control-room/x"})
    check_allowed(shared, file);
  for (const auto& file : {own / "a.txt", fs::path(".control-room/x"), fs::path("sub/../.control-room/x")})
    check_denied(shared, file, ".control-room folder");

  check_allowed(isolated, own / "new/file.txt");
  check_allowed(isolated, ".control-room/worktrees/T0002/a.txt");
  for (const auto& file :
       {host.repo / "a.txt", own / "../T0003/a.txt", own / "../T00021/a.txt", own / "../../../a.txt"})
    check_denied(isolated, file, "Edit only in " + own.string());
}

TEST_CASE("A symbolic link does not lead a patch out of its workspace") {
  const Host host;
  const auto thread = running(host, "a", "Run isolated now");
  const auto link = (GENERATE(true, false) ? host.worktree("T0001") : host.home) / "link";
  SECTION("to a folder") {
    fs::create_directory_symlink(host.repo, link);
    check_denied(thread, link / "new/file.txt", "outside the workspace");
  }
  SECTION("to a file") {
    fs::create_symlink(host.repo / "a.txt", link);
    check_denied(thread, link, "outside the workspace");
  }
  SECTION("to a file that is not there yet") {
    fs::create_symlink(host.repo / "new.txt", link);
    check_denied(thread, link, "outside the workspace");
  }
  SECTION("to a file of the same workspace") {
    fs::create_symlink(host.worktree("T0001") / "a.txt", link);
    check_allowed(thread, link);
  }
}

TEST_CASE("Submodules and nested repositories are part of the project") {
  const Host host;
  host.git({"clone", "--quiet", ".", (host.root / "library").string()});
  host.git({"submodule", "--quiet", "add", (host.root / "library").string(), "module"});
  host.git({"commit", "--quiet", "-m", "Add a submodule"});
  const auto holder = running(host, "a");
  host.git({"init", "--quiet", "nested"});
  const auto waiting = planning(host, "b");
  for (const char* folder : {"module", "nested"}) {
    check_allowed(holder, fs::path(folder) / "a.txt");
    check_denied(waiting, fs::path(folder) / "a.txt", "PLANNING");
    CHECK(denial_of(waiting.patch(adding("a.txt"), {{"cwd", (host.repo / folder).string()}})) != "");
  }
}

TEST_CASE("A subagent patches with the rights of its thread") {
  const Host host;
  const Json agent{{"agent_id", "agent"}, {"turn_id", "other"}};
  CHECK(running(host, "a").patch(adding("new.txt"), agent).is_null());
  CHECK_THAT(denial_of(planning(host, "b").patch(adding("new.txt"), agent)), ContainsSubstring("PLANNING"));
}

TEST_CASE("An edit in review returns the task to running") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.say("Fix the typo");
  check_allowed(thread, "../notes.txt");
  check_denied(thread, ".control-room/x", "outside the workspace");
  CHECK(thread.state() == "REVIEW");

  host.drain();
  check_allowed(thread, "a.txt");
  CHECK(thread.state() == "RUNNING");
  CHECK(eventually([&] { return host.last_title("a") == "🔴 T0001 - a"; }));
}

}  // namespace control_room::test
