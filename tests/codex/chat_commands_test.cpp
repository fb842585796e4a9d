// Messages that the prompt hook carries out itself, and those that it leaves to the model.
#include <algorithm>
#include <cctype>

#include "control_room/sys/text.hpp"
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string upper(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(),
                 [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

// The ways to write one command.
std::string spell(const std::string& command, std::size_t form) {
  const Words forms{command, sys::ascii_lower(command) + ".", "$control-room  " + upper(command) + ".\n"};
  return forms.at(form);
}

// Requires that the turn ended with one line and no model call.
std::string answer_to(Thread& thread, const std::string& prompt) {
  const auto output = thread.say(prompt);
  INFO(prompt << " -> " << to_text(output));
  auto answer = answer_of(output);
  REQUIRE(answer != "");
  CHECK_FALSE(has(answer, "\n"));
  return answer;
}

void check_left_to_model(const Json& output) {
  INFO(to_text(output));
  CHECK(answer_of(output) == "");
  CHECK_THAT(context_of(output), ContainsSubstring("role") && !ContainsSubstring("already handled"));
}

// The names of the active tasks, in order.
std::string order(const Host& host) {
  std::string names;
  const auto reply = host.terminal({"queue"});
  for (const auto& task : reply.at("queue")) names += text_at(task, "semanticName");
  return names;
}

}  // namespace

TEST_CASE("Queue commands need no model in any spelling") {
  const auto form = GENERATE(0U, 1U, 2U);
  const Host host;
  running(host, "a");
  enqueued(host, "b");
  enqueued(host, "c");
  auto thread = planning(host, "d");
  const std::vector<std::pair<std::string, std::string>> steps{{"Enqueue", "abcd"},
                                                               {"Move first", "adbc"},
                                                               {"Move to 2", "abdc"},
                                                               {"Move after T0003", "abcd"},
                                                               {"Move before T0002", "adbc"},
                                                               {"Return to planning", "abc"},
                                                               {"Enqueue after T0002", "abdc"},
                                                               {"Enqueue", "abcd"}};
  for (const auto& [command, expected] : steps) {
    CAPTURE(command, form);
    CHECK_THAT(answer_to(thread, spell(command, form)), ContainsSubstring("T0004"));
    CHECK(order(host) == expected);
  }
  answer_to(thread, spell("Depends on T0002", form));
  CHECK(host.task("T4").at("dependencies") == Json::array({"T0002"}));
  answer_to(thread, spell("Remove dependency T0002", form));
  CHECK(host.task("T4").at("dependencies").empty());
  CHECK_THAT(answer_to(thread, spell("Status", form)),
             ContainsSubstring("T0004") && ContainsSubstring("QUEUED"));
  for (const char* command : {"Queue status", "Queue"})
    CHECK_THAT(answer_of(thread.say(spell(command, form))),
               ContainsSubstring("T0001") && ContainsSubstring("T0004"));
  CHECK_THAT(answer_of(thread.say(spell("Help", form))), ContainsSubstring("Run isolated now"));
  answer_to(thread, spell("Cancel", form));
  CHECK(thread.state() == "CANCELED");
}

TEST_CASE("Commands that land or pause or leave need no model in any spelling") {
  const auto form = GENERATE(0U, 1U, 2U);
  CAPTURE(form);
  const Host host;
  auto first = in_review(host, "a");
  answer_to(first, spell("Approve", form));
  CHECK(first.state() == "DONE");
  CHECK(host.on_main("a.txt") == "new\n");
  CHECK(host.git({"log", "-1", "--format=%s", "main"}) == "Add the a file");

  auto second = in_review(host, "b");
  answer_to(second, spell("Approve and pause", form));
  CHECK(second.state() == "PAUSED");
  CHECK(host.on_main("b.txt") == "new\n");
  answer_to(second, spell("Resume", form));
  CHECK(second.state() == "PLANNING");
  answer_to(second, spell("Exclude", form));
  CHECK(second.state() == "CANCELED");
  CHECK(second.ok({"status"}).at("role") == "EXCLUDED");
}

TEST_CASE("A command that starts its own task goes on to the model with the workspace") {
  const auto form = GENERATE(0U, 2U);
  const std::string command = GENERATE(as<std::string>{}, "Run now", "Run isolated now", "Enqueue");
  CAPTURE(command, form);
  const Host host;
  auto thread = planning(host, "a");
  const auto output = thread.say(spell(command, form));
  const auto workspace = has(command, "isolated") ? host.worktree("T0001") : host.repo;
  CHECK(answer_of(output) == "");
  CHECK_THAT(context_of(output), ContainsSubstring("RUNNING") && ContainsSubstring(workspace.string()) &&
                                     ContainsSubstring("mental model"));
  CHECK(host.task("T1").at("workspacePath") == workspace.string());
  CHECK_FALSE(host.task("T1").contains("briefPending"));
  host.drain();
  CHECK(host.calls("thread/queue/add", "a").empty());
}

TEST_CASE("A command is recognized behind a skill link or the context that an editor adds") {
  const Host host;
  auto thread = planning(host, "a");
  for (const char* prompt :
       {"[$control-room](/home/Ada/skills/control-room/SKILL.md) Status", "  Status\r\n",
        "$control-room\nstatus",
        "# Context from my IDE setup:\n\n## Open tabs:\n- a.txt\n\n## My request for Codex:\nStatus\n"}) {
    CHECK_THAT(answer_to(thread, prompt), ContainsSubstring("PLANNING"));
  }
}

TEST_CASE("The console names the task that a command is for") {
  const Host host;
  running(host, "a");
  enqueued(host, "b");
  enqueued(host, "c");
  auto thread = console(host);
  answer_to(thread, "Move T0003 before T0002");
  CHECK(order(host) == "acb");
  answer_to(thread, "Make T0003 depend on T0002");
  CHECK(host.task("T3").at("dependencies") == Json::array({"T0002"}));
  CHECK_THAT(answer_of(thread.say("Status")),
             ContainsSubstring("T0001") || ContainsSubstring("running", Catch::CaseSensitive::No));
  for (const char* prompt : {"Move first", "Approve", "Cancel"}) check_left_to_model(thread.say(prompt));
  CHECK(order(host) == "acb");
  answer_to(thread, "Remove dependency T0002 from T0003");
  CHECK(host.task("T3").at("dependencies").empty());
  answer_to(thread, "Cancel T0003");
  CHECK(order(host) == "ab");
}

TEST_CASE("Other wordings go to the model and change nothing") {
  const Host host;
  auto thread = in_review(host, "a");
  const auto before = host.terminal({"log"});
  for (const char* prompt :
       {"$control-room init", "$control-room join", "Independent review", "Approva", "Approve?",
        "Do not approve", "Approve it after the tests pass", "Approve\nand then rename it", "Cancel that",
        "\"Cancel\"", "Cancel...", "Move to the next file", "Depends on the weather", "Move to 0",
        "$control-room", "$control-roomapprove", "", "The log says:\n## My request:\nApprove"}) {
    CAPTURE(prompt);
    check_left_to_model(thread.say(prompt));
  }
  CHECK(host.terminal({"log"}) == before);
}

TEST_CASE("A bare word that may be an answer goes to the model") {
  const Host host;
  SECTION("when the task has asked a question") {
    auto thread = running(host, "a");
    for (const char* word : {"Cancel", "Approve.", "status"}) {
      thread.ok({"ask"});
      check_left_to_model(thread.say(word));
      CHECK(thread.state() == "RUNNING");
    }
    thread.ok({"ask"});
    answer_to(thread, "$control-room cancel");
    CHECK(thread.state() == "CANCELED");
  }
  SECTION("in mid-turn") {
    auto thread = in_review(host, "a");
    thread.say("Explain the change");
    for (const char* word : {"Cancel", "Approve", "Status"}) check_left_to_model(thread.interject(word));
    CHECK(thread.state() == "REVIEW");
  }
  SECTION("in an unregistered thread") {
    Thread thread(host, "a");
    for (const char* word : {"Cancel", "Approve", "Status", "Help", "Exclude", "Enqueue"})
      check_left_to_model(thread.say(word));
    CHECK(answer_of(thread.say("$control-room queue")) != "");
    CHECK(thread.ok({"status"}).at("role") == "UNREGISTERED");
    answer_to(thread, "$control-room exclude");
    CHECK(thread.ok({"status"}).at("role") == "EXCLUDED");
  }
  SECTION("when the state does not allow it") {
    auto waiting = planning(host, "a");
    for (const char* word : {"Approve", "Resume"}) check_left_to_model(waiting.say(word));
    auto working = in_review(host, "b");
    for (const char* word : {"Enqueue", "Resume"}) check_left_to_model(working.say(word));
    answer_to(working, "Approve");
    for (const char* word : {"Approve", "Cancel", "Enqueue"}) check_left_to_model(working.say(word));
    CHECK(waiting.state() == "PLANNING");
    CHECK(working.state() == "DONE");
  }
}

TEST_CASE("A refused command ends the turn with the reason and tells the next turn") {
  const Host host;
  running(host, "a");
  auto thread = planning(host, "b");
  const std::vector<std::pair<std::string, std::string>> refusals{{"Run now", "T0001"},
                                                                  {"Depends on T0099", "T0099"},
                                                                  {"$control-room approve", "T0002"},
                                                                  {"Move first", "T0002"}};
  for (const auto& [prompt, named] : refusals) {
    const auto output = thread.say(prompt);
    CHECK_THAT(answer_of(output), ContainsSubstring(named));
    CHECK_THAT(context_of(output), ContainsSubstring(answer_of(output)));
    CHECK(thread.state() == "PLANNING");
  }
}

TEST_CASE("Outside the terminal client the model is given the result") {
  const std::string trigger = GENERATE(as<std::string>{}, desktop_client, "exec", "");
  CAPTURE(trigger);
  const Host host;
  running(host, "a");
  auto thread = planning(host, "b");
  const auto output = thread.say("Enqueue", trigger);
  CHECK_FALSE(output.contains("continue"));
  CHECK(output.at("hookSpecificOutput").at("hookEventName") == "UserPromptSubmit");
  CHECK_THAT(context_of(output), ContainsSubstring("already handled") && ContainsSubstring("QUEUED"));
  CHECK(has(context_of(output), "⭕️ ① T0002 - b") == (trigger == desktop_client));
  CHECK(thread.state() == "QUEUED");
}

TEST_CASE("A command in mid-turn is carried out without ending the work") {
  const Host host;
  running(host, "a");
  auto thread = planning(host, "b");
  thread.say("Think it over");
  const auto output = thread.interject("$control-room enqueue");
  CHECK_FALSE(output.contains("continue"));
  CHECK_THAT(context_of(output), ContainsSubstring("already handled"));
  CHECK(thread.state() == "QUEUED");
}

TEST_CASE("Approve asks the model for a subject unless the reviewed tree still stands") {
  const Host host;
  auto thread = in_review(host, "a");
  SECTION("a file changed") { host.write("a.txt", "now\n"); }
  SECTION("a file appeared") { host.write("extra.txt", "more\n"); }
  SECTION("a file went") { fs::remove(host.repo / "b.txt"); }
  SECTION("a mode changed") { fs::permissions(host.repo / "a.txt", fs::perms::owner_all); }
  SECTION("the task is running again") { thread.ok({"rework"}); }
  const auto before = host.git({"rev-parse", "main"});
  const auto output = thread.say("Approve and pause");
  CHECK(answer_of(output) == "");
  CHECK_THAT(context_of(output), ContainsSubstring("control-room approve --pause -m"));
  CHECK(host.git({"rev-parse", "main"}) == before);

  thread.ok({"approve", "--pause", "-m", "Describe the newer work"});
  CHECK(host.git({"log", "-1", "--format=%s", "main"}) == "Describe the newer work");
}

TEST_CASE("Approve keeps the proposed subject after an edit that was undone") {
  const Host host;
  auto thread = in_review(host, "a");
  host.write("a.txt", "other\n");
  host.write("a.txt", "new\n");
  answer_to(thread, "Approve");
  CHECK(host.git({"log", "-1", "--format=%s", "main"}) == "Add the a file");
}

TEST_CASE("Approve asks the model for a subject if the review proposed none") {
  const Host host;
  auto thread = running(host, "a");
  thread.record_model();
  host.write("a.txt", "new\n");
  thread.ok({"review"});
  CHECK_THAT(context_of(thread.say("Approve")), ContainsSubstring("control-room approve -m"));
  CHECK(thread.state() == "REVIEW");
}

}  // namespace control_room::test
