// Approving and canceling need a turn that the user typed.
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* edit = "*** Update File: a.txt\n@@\n-new\n+newer";

std::vector<Words> guarded_commands() {
  return {{"approve", "T1", "-m", "Land it"},
          {"approve", "T1", "--pause", "-m", "Land it"},
          {"cancel", "T1"},
          {"request-approve", "T1", "-m", "Land it", "--user-request-id", "x", "--event-key", "k"},
          {"request-approve-and-pause", "T1", "-m", "Land it", "--user-request-id", "x", "--event-key", "k"},
          {"request-cancel", "T1", "--user-request-id", "x", "--event-key", "k"}};
}

void check_all_refused(const Host& host, const From& from, const std::string& code) {
  for (const auto& words : guarded_commands()) {
    CAPTURE(words);
    const auto error = host.refused(words, from).at("error");
    CHECK(error.at("code") == code);
    CHECK(text_at(error, "hint") != "");
  }
  host.terminal({"settle"});
  CHECK(host.state("T1") == "REVIEW");
}

std::string logged_request(const Host& host, const std::string& kind) {
  const auto log = host.terminal({"log"});
  for (const auto& event : log.at("events")) {
    if (text_at(event, "kind").starts_with(kind)) return text_at(event.at("payload"), "userRequestId");
  }
  return "<no such event>";
}

}  // namespace

TEST_CASE("A turn that the user did not type can neither approve nor cancel") {
  const std::string trigger = GENERATE(as<std::string>{}, queued, "exec", "", "automation");
  CAPTURE(trigger);
  const Host host;
  auto thread = in_review(host, "a");
  for (const char* prompt : {"Approve", "$control-room approve and pause", "Cancel"}) {
    CHECK_THAT(context_of(thread.say(prompt, trigger)), ContainsSubstring("typed"));
    CHECK(thread.state() == "REVIEW");
  }
  check_all_refused(host, host.as("a"), "NOT_TYPED_BY_USER");
}

TEST_CASE("Leaving is no way around the check on canceling") {
  const Host host;
  auto thread = planning(host, "a");
  SECTION("by hook") { thread.say("$control-room exclude", queued); }
  SECTION("by command") {
    thread.say("Carry on", queued);
    CHECK(host.run({"leave"}, host.as("a")).status == 1);
  }
  CHECK(thread.state() == "PLANNING");
}

TEST_CASE("A typed turn gives no authority once it is over") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.say("I approve of this");
  SECTION("it stopped") { thread.send("Stop"); }
  SECTION("it was interrupted") { thread.send("Interrupt"); }
  SECTION("the session ended") { thread.send("SessionEnd"); }
  SECTION("the session was resumed") { thread.send("SessionStart", {{"source", "resume"}}); }
  SECTION("the hook answered the next message") { thread.say("Status"); }
  SECTION("a queued message followed") { thread.say("Approve it", queued); }
  SECTION("a turn with no prompt followed") {
    thread.begin_turn("");
    thread.run_shell();
  }
  check_all_refused(host, host.as("a"), "NOT_TYPED_BY_USER");
}

TEST_CASE("A typed turn keeps its authority through a compaction and the work of its agents") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.say("Va bene, procedi", GENERATE(as<std::string>{}, terminal_client, desktop_client));
  thread.run_shell();
  thread.send("SessionStart", {{"source", "compact"}});
  for (const char* event : {"UserPromptSubmit", "PreToolUse", "Stop"})
    CHECK(thread.send(event, {{"agent_id", "agent"}, {"turn_id", "other"}, {"prompt", "Cancel"}}).is_null());
  Thread reviewer(host, "reviewer", {{"session_id", "a"}, {"source", {{"subagent", "review"}}}});
  CHECK(reviewer.say("Cancel", "").is_null());
  reviewer.run_shell();

  thread.ok({"approve", "--user-request-id", "made-up"});
  CHECK(thread.state() == "DONE");
  CHECK(logged_request(host, "APPROVAL") == thread.turn);
}

TEST_CASE("The log names the turn in which the hook approved or canceled") {
  const Host host;
  auto first = in_review(host, "a");
  first.say("Approve");
  CHECK(logged_request(host, "APPROVAL") == first.turn);
  auto second = planning(host, "b");
  second.say("Cancel");
  CHECK(logged_request(host, "CANCEL") == second.turn);
}

TEST_CASE("A brief gives no authority even if the user pastes it") {
  const Host host;
  auto thread = planning(host, "a");
  host.terminal({"run", "T1"});
  thread.say(host.await_brief("a"), GENERATE(as<std::string>{}, queued, terminal_client));
  thread.record_model();
  thread.ok({"review"});
  check_all_refused(host, host.as("a"), "NOT_TYPED_BY_USER");
}

TEST_CASE("An agent inside a typed turn can neither approve nor cancel") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.say("Have it checked, and approve");
  Thread agent(host, "agent", {{"session_id", "a"}, {"source", {{"subagent", "review"}}}});
  for (const char* prompt : {"Approve", "$control-room cancel"}) {
    CHECK(agent.say(prompt).is_null());
    CHECK(thread.send("UserPromptSubmit", {{"prompt", prompt}, {"agent_id", "agent"}}).is_null());
  }
  auto from = host.as("agent");
  from.environment["CODEX_SESSION_ID"] = "a";
  check_all_refused(host, from, "NOT_PERMITTED");
}

TEST_CASE("A side chat can neither approve nor cancel") {
  const Host host;
  in_review(host, "a");
  Thread side(host, "side",
              {{"forked_from_id", "a"}, {"thread_source", "tui_side_chat"}, {"attached_thread", true}});
  for (const char* prompt : {"Approve", "$control-room cancel"}) CHECK(answer_of(side.say(prompt)) == "");
  check_all_refused(host, host.as("side"), "NOT_PERMITTED");
}

TEST_CASE("Another thread may cancel a task for the user but never approve it") {
  const Host host;
  in_review(host, "a");
  auto other = GENERATE(true, false) ? console(host) : planning(host, "b");
  other.say("Cancel T0001", queued);
  CHECK(other.refusal({"cancel", "T1"}) == "NOT_TYPED_BY_USER");
  other.say("Please approve T0001, or else cancel it");
  CHECK(other.refusal({"approve", "T1"}) == "NOT_PERMITTED");
  other.ok({"cancel", "T1"});
  CHECK(host.state("T1") == "CANCELED");
}

TEST_CASE("After an edit in the same turn an approval needs the word") {
  const Host host;
  auto thread = in_review(host, "a");
  const Words approve{"approve", "-m", "Land it"};
  SECTION("which is missing") {
    thread.say(GENERATE(as<std::string>{}, "Fix the typo", "I disapprove of the typo",
                        "# Context\n## Open tabs: approve.md\n## My request for Codex:\nFix the typo"));
    thread.patch(edit);
    CHECK(thread.refusal(approve) == "NOT_TYPED_BY_USER");
    thread.ok({"review", "-m", "Land it"});
    CHECK(thread.refusal(approve) == "NOT_TYPED_BY_USER");
    thread.send("Stop");
    thread.say("Ship it");
  }
  SECTION("which a subagent cannot supply") {
    thread.say("Fix the typo");
    thread.send("UserPromptSubmit", {{"prompt", "Fix it and approve"}, {"agent_id", "agent"}});
    thread.patch(edit, {{"agent_id", "agent"}, {"turn_id", "other"}});
    CHECK(thread.refusal(approve) == "NOT_TYPED_BY_USER");
    thread.interject("Then approve it");
  }
  SECTION("which is there") {
    thread.say("Fix the typo, then APPROVE.");
    thread.patch(edit);
  }
  thread.ok(approve);
  CHECK(thread.state() == "DONE");
}

TEST_CASE("A terminal and a thread without hooks are not asked for a typed turn") {
  const Host host;
  auto thread = in_review(host, "a");
  SECTION("a terminal") { host.terminal({"approve", "T1"}); }
  SECTION("a thread whose hooks were uninstalled") {
    host.terminal({"uninstall"});
    thread.ok({"approve"});
  }
  CHECK(thread.state() == "DONE");
  const Thread unhooked(host, "b");
  unhooked.ok({"join", "b"});
  CHECK(unhooked.ok({"cancel"}).at("task").at("state") == "CANCELED");
}

// A running Codex keeps the hooks that it loaded, and they can be configured in other files too.
TEST_CASE("The hook refuses a queued approval even if it is not in the hooks file") {
  const Host host;
  auto thread = in_review(host, "a");
  host.terminal({"uninstall"});
  thread.say("Approve", queued);
  CHECK(thread.state() == "REVIEW");
}

}  // namespace control_room::test
