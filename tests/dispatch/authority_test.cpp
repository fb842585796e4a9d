// What a Codex thread, and a subagent under one, may not do.
#include "support/replies.hpp"

namespace control_room::test {

TEST_CASE_METHOD(Sandbox, "A subagent can read and cannot change anything") {
  ok({"run"}, join(*this, "ann"));
  write("a.txt", "new\n");
  const From subagent{"child", {}, {{"CODEX_SESSION_ID", "ann"}}};
  const auto log = ok({"log"});
  for (const auto& words : std::vector<Words>{{"join", "Side work"},
                                              {"add", "Side work"},
                                              {"leave"},
                                              {"approve", "T1", "-m", "Renew a"},
                                              {"cancel", "T1"},
                                              {"ask", "T1"},
                                              {"request-review", "T1", "--event-key", "key"},
                                              {"register", "--thread-id", "other", "--name", "Side work"},
                                              {"exclude", "--thread-id", "other", "--reason", "None"},
                                              {"settle"},
                                              {"process"},
                                              {"init"},
                                              {"install"}}) {
    CAPTURE(words);
    CHECK(code_of(refused(words, subagent)) == "NOT_PERMITTED");
  }
  CHECK(ok({"log"}) == log);
  CHECK(ok({"queue"}, subagent) == ok({"queue"}));
  CHECK(ok({"diff", "T1"}, subagent).at("files") == Json{"a.txt"});
}

TEST_CASE_METHOD(Sandbox, "Only a terminal can choose where state is kept") {
  const auto elsewhere = root / "elsewhere";
  const Words option{"--state-root", elsewhere.string()};
  for (const char* command : {"init", "status", "settle"})
    CHECK(code_of(refused(Words{command} + option, {"ann"})) == "NOT_PERMITTED");
  CHECK_FALSE(fs::exists(elsewhere));

  CHECK(ok(Words{"init"} + option).at("databasePath") ==
        (elsewhere / database().parent_path().filename() / "state.sqlite").string());
  ok(Words{"add", "Elsewhere"} + option);
  CHECK(ok(Words{"status"} + option).at("nextTaskId") == "T0002");
  CHECK(ok({"status"}).at("nextTaskId") == "T0001");
}

TEST_CASE_METHOD(Sandbox, "A task is approved from its own thread or the console and from no other") {
  ok({"init", "--control-room-thread", "console"});
  ok({"run"}, join(*this, "ann"));
  const auto bob = join(*this, "bob");
  write("a.txt", "new\n");
  const Words options{"T1", "-m", "Renew a", "--event-key", "key", "--user-request-id", "1"};
  for (const char* command : {"approve", "request-approve", "request-approve-and-pause"}) {
    for (const auto& caller : {bob, From{"stranger"}})
      CHECK(code_of(refused(Words{command} + options, caller)) == "NOT_PERMITTED");
  }
  ok({"settle"});
  CHECK(state("T1") == "RUNNING");
  ok(Words{"approve"} + options, {GENERATE("ann", "console")});
  CHECK(on_main("a.txt") == "new\n");
}

TEST_CASE_METHOD(Sandbox, "The console orders tasks by ID and never has one") {
  const From console{"console"};
  ok({"init", "--control-room-thread", console.thread});
  CHECK(code_of(refused({"join", "A plan"}, console)) == "CONSOLE_THREAD");
  CHECK(code_of(refused({"leave"}, console)) == "CONSOLE_THREAD");
  join(*this, "ann");
  CHECK(at(ok({"run", "T1"}, console), "/activation/executionBrief/threadId") == "ann");
  CHECK(code_of(refused({"init", "--control-room-thread", "ann"})) == "THREAD_REGISTERED");
}

}  // namespace control_room::test
