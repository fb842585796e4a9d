// What a person sees. A change to one of these transcripts is a change to the interface.

#include <fcntl.h>

#include <cstdlib>
#include <tuple>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/text.hpp"
#include "support/replies.hpp"

namespace control_room::test {
namespace {

// Starts with a line break, so that a transcript can begin at the margin.
std::string shown(const Sandbox& sandbox, const Words& words, const From& from = {}) {
  const auto finished = sandbox.run(words, from);
  CAPTURE(words, finished.err);
  REQUIRE(finished.status == 0);
  CHECK(finished.err.empty());
  return "\n" + finished.out;
}

std::string queue_on_terminal(const Sandbox& sandbox, const sys::Environment& environment) {
  const sys::Descriptor screen(posix_openpt(O_RDWR | O_NOCTTY));
  REQUIRE((screen.is_open() && grantpt(screen.number()) == 0 && unlockpt(screen.number()) == 0));
  const std::string device = ptsname(screen.number());
  const auto held_open = sys::Descriptor::open(device, O_RDWR | O_NOCTTY);
  const Words script{"sh", "-ec", R"({ "$0" queue; echo END; } > "$1")", CONTROL_ROOM_BINARY, device};
  REQUIRE(sys::run(sandbox.command(script, {.environment = environment})).status == 0);
  std::string text;
  while (!has(text, "END") && screen.read_some(text)) {
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Sandbox, "The queue is an aligned table of what each task waits on") {
  CHECK(has(shown(*this, {"queue"}), "The queue is empty."));
  ok({"ask", start_shared("Audit log")});
  ok({"review", start_isolated("認証の修正")});
  for (const char* name : {"Export", "Café menu", "Billing"}) ok({"enqueue", add(name)});
  ok({"block", "T4", "--reason", "Needs an API key"});
  ok({"depend", "T5", "--on", "T2"});
  add("Someday");

  const std::string table = R"(
#  TASK   STATE    NAME        WORKSPACE                      WAITING ON
-  T0001  RUNNING  Audit log   shared                         your answer 👉
-  T0002  REVIEW   認証の修正  .control-room/worktrees/T0002  your approval
1  T0003  QUEUED   Export      -                              T0001 is using the shared checkout
-  T0004  BLOCKED  Café menu   -                              Needs an API key
2  T0005  QUEUED   Billing     -                              depends on T0002 (review)
)";
  CHECK(shown(*this, {"queue"}) == table);
  CHECK(shown(*this, {"queue", "--all"}).ends_with("-  T0006  PLANNING  Someday     -\n"));
}

TEST_CASE_METHOD(Sandbox, "Colour appears only on a terminal that wants it") {
  start_shared();
  CHECK(has(queue_on_terminal(*this, {{"TERM", "xterm"}}), "\x1b["));
  CHECK_FALSE(has(queue_on_terminal(*this, {{"TERM", "xterm"}, {"NO_COLOR", "1"}}), "\x1b"));
  CHECK_FALSE(has(queue_on_terminal(*this, {{"TERM", "dumb"}}), "\x1b"));

  write("a.txt", "new\n");
  git({"config", "color.ui", "always"});
  for (const char* command : {"queue", "status", "diff", "log", "help", "review"})
    CHECK_FALSE(has(shown(*this, {command}, {.environment = {{"TERM", "xterm"}}}), "\x1b"));
}

TEST_CASE_METHOD(Sandbox, "Status shows the project or one task with its next step") {
  const auto id = start_shared("Audit log");
  add();
  write("a.txt", "new\n");
  ok(Words{"decide", id} + decision_options());
  ok({"review", id, "-m", "Renew a"});
  CHECK(shown(*this, {"status"}) == "\nProject  " + repo.string() + R"(
Base     main
Tasks    1 planning, 1 review
)");
  const auto page = shown(*this, {"status", id});
  for (const char* part : {"T0001 Audit log\n", "REVIEW", "control-room/T0001", "Renew a", "a.txt",
                           "One table", "control-room approve T0001"}) {
    CAPTURE(page, part);
    CHECK(has(page, part));
  }
}

TEST_CASE_METHOD(Sandbox, "Diff shows all of the change that a task makes and no other") {
  write("notes.txt", "mine\n");
  const auto id = start_shared();
  commit("a.txt", "1\n2\n3\n4\n5\n6\n");
  write("new.txt", "new\n");
  const auto other = start_isolated();
  write(worktree(other) / "c.txt", "other\n");
  ok({"approve", other, "-m", "Renew c"});

  const std::string summary = R"(
 a.txt   | 1 +
 new.txt | 1 +
 2 files changed, 2 insertions(+)
)";
  CHECK(shown(*this, {"diff", "--stat"}) == summary);
  const auto patch = shown(*this, {"diff"});
  ok({"approve", id, "-m", "Count to six"});
  CHECK(patch == "\n" + git({"diff", "main^", "main"}) + "\n");
  CHECK(shown(*this, {"diff", id}) == patch);
}

TEST_CASE_METHOD(Sandbox, "Path prints the workspace and nothing else") {
  CHECK(run({"path", start_shared()}).out == repo.string() + "\n");
  CHECK(run({"path", start_isolated()}).out == worktree("T0002").string() + "\n");
  const auto finished = run({"path", add()});
  CHECK(finished.status == 1);
  CHECK(finished.out.empty());
}

TEST_CASE_METHOD(Sandbox, "The log tells what happened in order") {
  const auto id = start_shared("Audit log");
  add("Export");
  write("a.txt", "new\n");
  ok({"approve", id, "-m", "Renew a"}, {.environment = {{"USER", "ada"}}});

  const auto log = run({"log", id}).out;
  std::string without_times = "\n";
  for (const auto line : sys::split(log, '\n'))
    without_times.append(line.substr(line.find("Z  ") + 3)) += '\n';
  CHECK(without_times == R"(
T0001  registered          Audit log
T0001  run now enqueued
T0001  started
T0001  approved            Renew a
T0001  landed              )" +
                             git({"rev-parse", "main"}).substr(0, 10) + ", tree " +
                             git({"rev-parse", "main^{tree}"}).substr(0, 10) +
                             R"(, approved by ada in a terminal
T0001  workspace released
)");
  CHECK(has(shown(*this, {"log"}), "Export"));
  CHECK(sys::split(run({"log", "--limit", "2"}).out, '\n').size() == 2);
}

TEST_CASE_METHOD(Sandbox, "Help keeps the protocol for those who ask and explains every command") {
  const auto usual = shown(*this, {"help"});
  CHECK(has(usual, "Run isolated now"));
  CHECK_FALSE(has(usual, "request-enqueue"));
  CHECK(shown(*this, {"--help"}) == usual);
  CHECK(shown(*this, {"approve", "--help"}) == shown(*this, {"help", "approve"}));

  const auto all = shown(*this, {"help", "--all"});
  CHECK(has(all, "request-enqueue"));
  for (const auto line : sys::split(all, '\n')) {
    if (!line.starts_with("  ") || line[2] < 'a' || line.starts_with("  control-room ")) continue;
    const std::string name(line.substr(2, line.find(' ', 2) - 2));
    const auto page = shown(*this, {"help", name});
    CAPTURE(page);
    CHECK(has(page, "Usage: control-room " + name));
    if (has(usual, "\n  " + name + " ")) CHECK(has(page, "Examples\n  control-room " + name));
  }
}

TEST_CASE_METHOD(Sandbox, "A refusal goes to stderr and names the way forward") {
  start_shared();
  add();
  const std::vector<std::tuple<Words, int, std::string>> refusals{
      {{"run", "T2"}, 1, "control-room run T0002 --isolated"},
      {{"approve", "T2"}, 1, "control-room enqueue T0002"},
      {{"status", "T9"}, 1, "control-room queue"},
      {{"frobnicate"}, 2, "control-room help"},
      {{"queue", "--frobnicate"}, 2, "control-room help queue"},
      {{"block", "T1"}, 2, "--reason"},
      {{"depend", "T2"}, 2, "--on"},
      {{"add"}, 2, "NAME"},
  };
  for (const auto& [words, status, advice] : refusals) {
    const auto finished = run(words);
    CAPTURE(words, finished.err);
    CHECK(finished.status == status);
    CHECK(finished.out.empty());
    CHECK(has(finished.err, advice));
  }
}

TEST_CASE_METHOD(Sandbox, "Verbose adds diagnostics to stderr and leaves stdout alone") {
  start_shared();
  const auto verbose = run({"status", "--json", "--verbose"});
  CHECK("\n" + verbose.out == shown(*this, {"status", "--json"}));
  CHECK(has(verbose.err, database().string()));
}

}  // namespace control_room::test
