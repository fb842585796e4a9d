// What a running check leaves behind, and what goes on around it.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/checks_bench.hpp"

namespace control_room::test {
namespace {

using namespace checks;

std::string litter() { return "echo junk > junk.txt; echo junk >> b.txt; rm -f c.txt; "; }

// A FIFO reads as ended once every process that holds it has gone, even one that nobody has reaped.
class Lifeline {
 public:
  static constexpr const char* start_holder =
      R"(exec 9> "$HOME/lifeline"; echo >&9; (trap '' TERM HUP; while [ -d "$HOME" ]; do sleep 0.1; done) & )";

  explicit Lifeline(const Sandbox& box) {
    const auto path = box.home / "lifeline";
    REQUIRE(mkfifo(path.c_str(), S_IRWXU) == 0);
    reader_ = sys::Descriptor::open(path, O_RDONLY | O_NONBLOCK);
  }
  [[nodiscard]] bool was_held_and_dropped() const {
    char byte = 0;
    const auto take = [&] { return read(reader_.number(), &byte, 1); };
    return take() == 1 && sys::wait_until([&] { return take() == 0; }, std::chrono::seconds(10));
  }

 private:
  sys::Descriptor reader_;
};

}  // namespace

TEST_CASE("Nothing that a check started outlives it") {
  const Bench box;
  const Lifeline lifeline(box);
  const auto id = box.work(false, "a.txt", "new\n");
  int signal = 0;
  SECTION("when it times out") {
    box.set_check(std::string(Lifeline::start_holder) + "echo last words; wait");
    box.ok({"config", "set", GENERATE("timeout", "check.test.timeout"), "1"});
    CHECK(has(box.refused(approval(id)).at("error").at("message"), "timed out after 1 s:\nlast words"));
    CHECK(box.state(id) == "RUNNING");
  }
  SECTION("when it passes") {
    box.set_check(std::string(Lifeline::start_holder) + "true");
    box.ok(approval(id));
  }
  SECTION("when its caller is ended") {
    signal = GENERATE(SIGTERM, SIGKILL);
    box.set_check(std::string(Lifeline::start_holder) + pause_here);
    Paused(box, approval(id)).interrupt(signal);
  }
  CAPTURE(signal);
  CHECK(lifeline.was_held_and_dropped());
}

TEST_CASE("The log of a check keeps only the end of its output") {
  const Bench box;
  box.set_check(R"(echo opening; yes filler | head -c 3000000; printf '\033[2J\377 closing' >&2; exit 3)",
                "loud");
  const auto reply = box.refused({"check", box.work(false, "a.txt", "new\n")});
  const auto log = box.read(text_at(reply.at("checks").at(0), "logPath"));
  CHECK(log.size() == 256U << 10U);
  CHECK(log.ends_with("closing"));
  const auto message = text_at(reply.at("error"), "message");
  CHECK(has(message, "status 3"));
  CHECK(message.ends_with("closing"));
  CHECK(message.size() < 8000);
  CHECK_FALSE(has(message, "\033"));
}

TEST_CASE("What a check writes never reaches a commit") {
  const auto script =
      GENERATE(litter(), litter() + "git add --all; ", litter() + "git add --all; git commit -qm Junk; ",
               std::string("echo junk.txt >> .gitignore; echo junk > junk.txt; "));
  const bool isolated = GENERATE(true, false);
  CAPTURE(script, isolated);
  const Bench box;
  const auto start = box.tip();
  const auto id = box.work(isolated, "a.txt", "new\n");
  box.set_check(script + "false");
  box.refused(approval(id));
  CHECK(box.changes(box.workspace(id)) == " M a.txt");
  box.set_check("true");
  box.ok(approval(id));
  CHECK(box.touched_since(start) == "a.txt");
}

TEST_CASE("A check that passes leaves nothing in the workspace") {
  const Bench box;
  const auto start = box.tip();
  const auto id = box.work(GENERATE(true, false), "a.txt", "new\n");
  box.set_check(litter());
  if (GENERATE(true, false)) {
    box.ok({"check", id});
    CHECK(box.changes(box.workspace(id)) == " M a.txt");
  }
  box.ok(approval(id));
  CHECK(box.touched_since(start) == "a.txt");
  CHECK(box.changes().empty());
  CHECK_FALSE(fs::exists(box.worktree(id)));
}

TEST_CASE("A check does not pass on what an earlier check rewrote") {
  const Bench box;
  box.set_check("echo tidy > a.txt", "format");
  box.set_check("grep tidy a.txt", "lint");
  box.refused(approval(box.work(true, "a.txt", "messy\n")));
  CHECK(box.on_main("a.txt") == "1\n2\n3\n4\n5\n");
}

TEST_CASE("An approval killed in a check is finished by a plain settle") {
  const Bench box;
  const auto start = box.tip();
  const bool with_user_file = GENERATE(true, false);
  if (with_user_file) box.write("mine.txt", "mine\n");
  const auto id = box.work(false, "a.txt", "new\n");
  box.set_check("test ! -e junk.txt || exit 1; " + litter() + count_run + pause_here);
  Paused(box, approval(id)).interrupt(SIGKILL);
  CHECK(box.tip() == start);
  box.ok({"settle"});
  CHECK(box.state(id) == "DONE");
  CHECK(box.runs() == "2");
  CHECK(box.touched_since(start) == "a.txt");
  CHECK(box.changes() == (with_user_file ? "?? mine.txt" : ""));
}

TEST_CASE("Work done after an interrupted check on demand still lands") {
  const Bench box;
  const auto start = box.tip();
  const auto id = box.work(true, "a.txt", "new\n");
  box.set_check(litter() + pause_here);
  Paused(box, {"check", id}).interrupt(GENERATE(SIGTERM, SIGKILL));
  box.ok({"settle"});
  box.write(box.worktree(id) / "a.txt", "later\n");
  box.ok(approval(id));
  CHECK(box.on_main("a.txt") == "later\n");
  CHECK(box.touched_since(start) == "a.txt");
}

TEST_CASE("Other callers go on while a check runs") {
  const Bench box;
  const auto id = box.work(false, "a.txt", "new\n");
  box.set_check(std::string(count_run) + pause_here);
  Paused first(box, approval(id));
  const auto early = box.add();
  const auto late = box.add();
  for (const auto& each : {early, late}) box.ok({"enqueue", each});
  CHECK(box.ok({"move", late, "--first"}).at("settled") == true);
  const auto other = box.work(true, "b.txt", "other\n");
  box.ok({"review", other});
  box.ok({"sync", other});
  CHECK(box.state(id) == "APPROVED");

  CHECK(first.finish().status == 0);
  CHECK(box.runs() == "1");
  CHECK(box.state(late) == "RUNNING");
  CHECK(box.state(early) == "QUEUED");
}

TEST_CASE("A second approval is checked on top of the first and lands after it") {
  const Bench box;
  const auto one = box.work(true, "one.txt", "1\n");
  const auto two = box.work(true, "two.txt", "2\n");
  const bool compatible = GENERATE(true, false);
  box.set_check(std::string(count_run) + pause_here + (compatible ? "true" : "! ls one.txt two.txt"));
  std::future<sys::Finished> second;
  Paused first(box, approval(one));
  second = std::async(std::launch::async, [&] { return box.run(approval(two)); });
  REQUIRE(sys::wait_until([&] { return box.runs() == "2"; }, patience));
  CHECK(box.state(two) == "APPROVED");

  CHECK(first.finish().status == 0);
  const auto answer = second.get();
  CAPTURE(answer.out, answer.err);
  CHECK(answer.status == (compatible ? 0 : 1));
  CHECK(box.state(two) == (compatible ? "DONE" : "RUNNING"));
  CHECK(box.on_main("one.txt") == "1\n");
  CHECK(box.on_main("two.txt") == (compatible ? "2\n" : "<missing>"));
  // A failure beside another run is tried again alone.
  CHECK(box.runs() == (compatible ? "2" : "3"));
}

TEST_CASE("A base that moves during a check is merged and checked again") {
  const Bench box;
  const auto id = box.work(true, "a.txt", "new\n");
  box.set_check(std::string(count_run) + pause_here + "! grep broken b.txt");
  const bool broken = GENERATE(true, false);
  Paused first(box, approval(id));
  box.commit("b.txt", broken ? "broken\n" : "fine\n");
  const auto moved = box.tip();
  CHECK(first.finish().status == (broken ? 1 : 0));
  CHECK(box.runs() == "2");
  CHECK(box.git({"rev-parse", broken ? "main" : "main~"}) == moved);
}

TEST_CASE("A task set aside during a check on demand keeps its work and passes no litter on") {
  const Bench box;
  const auto id = box.work(false, "a.txt", "new\n");
  box.set_check(litter() + pause_here + "echo junk > late.txt");
  const auto next = box.add();
  box.ok({"enqueue", next});
  const bool cancel = GENERATE(true, false);
  CAPTURE(cancel);
  Paused check(box, {"check", id});
  box.ok(cancel ? Words{"cancel", id} : Words{"block", id, "--reason", "Later"});
  const auto finished = check.finish();
  CAPTURE(finished.out);
  CHECK(box.state(id) == (cancel ? "CANCELED" : "BLOCKED"));
  CHECK(box.state(next) == "RUNNING");
  CHECK(box.changes().empty());
  CHECK(box.changes(box.worktree(id)) == " M a.txt");
}

}  // namespace control_room::test
