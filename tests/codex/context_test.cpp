// What the model is told in place of a status call.
#include "control_room/sys/text.hpp"
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void decide(const Thread& thread, const std::string& decision, const Words& more) {
  Words words{"decide", "--decision",   decision, "--rationale", "Simpler", "--evidence",
              "a.txt",  "--confidence", "high",   "--impact",    "low"};
  words.insert(words.end(), more.begin(), more.end());
  thread.ok(words);
}

}  // namespace

TEST_CASE("Each turn is told its task and state and what is allowed") {
  const Host host;
  auto thread = planning(host, "audit");
  const auto check_context = [&](const std::string& state, const std::string& allowed) {
    const auto context = context_of(thread.say("What next?"));
    thread.send("Stop");
    CHECK_THAT(context, ContainsSubstring("WORKER") && ContainsSubstring("T0001") &&
                            ContainsSubstring("audit") && ContainsSubstring(state) &&
                            ContainsSubstring(allowed, Catch::CaseSensitive::No));
    CHECK(sys::split(context, '\n').size() <= 4);
  };
  check_context("PLANNING", "edit nothing");
  running(host, "other");
  thread.say("Enqueue");
  check_context("QUEUED", "edit nothing");
  thread.say("Run isolated now");
  check_context("RUNNING", host.worktree("T0001").string());
  thread.record_model();
  thread.ok({"block", "--reason", "Needs a key"});
  check_context("BLOCKED", "Needs a key");
  thread.ok({"resume"});
  thread.ok({"review"});
  check_context("REVIEW", host.worktree("T0001").string());
  thread.say("Approve");
  check_context("DONE", "edit nothing");
}

TEST_CASE("A thread with no task is told its role") {
  const Host host;
  CHECK_THAT(context_of(console(host).say("Hello")), ContainsSubstring("CONTROL_ROOM"));
  Thread thread(host, "a");
  CHECK_THAT(context_of(thread.say("Hello")),
             ContainsSubstring("UNREGISTERED") && ContainsSubstring("control-room join"));
  thread.say("$control-room exclude");
  CHECK_THAT(context_of(thread.say("Hello")), ContainsSubstring("EXCLUDED"));
  Thread side(host, "side", {{"thread_source", "tui_side_chat"}, {"attached_thread", true}});
  CHECK_THAT(context_of(side.say("Hello")), ContainsSubstring("side chat"));
}

TEST_CASE("A compaction or a resume brings back the brief and the model and the open decisions") {
  const std::string source = GENERATE(as<std::string>{}, "compact", "resume");
  const Host host;
  auto thread = running(host, "a", "Run isolated now");
  thread.record_model("First thoughts");
  thread.ok({"model", "--approach", "Log at the service layer"});
  decide(thread, "Use two tables", {});
  decide(thread, "Use one table", {"--supersedes", "D001"});
  decide(thread, "Keep rows for a year", {"--status", "unresolved"});

  const auto output = thread.send("SessionStart", {{"source", source}});
  CHECK(output.at("hookSpecificOutput").at("hookEventName") == "SessionStart");
  CHECK_THAT(context_of(output),
             ContainsSubstring("RUNNING") && ContainsSubstring(host.worktree("T0001").string()) &&
                 ContainsSubstring("First thoughts") && ContainsSubstring("Log at the service layer") &&
                 ContainsSubstring("Keep rows for a year") && !ContainsSubstring("Use two tables"));
  CHECK(thread.send("SessionStart", {{"source", "startup"}}).is_null());
}

TEST_CASE("The longest notes still fit in what Codex keeps of a context") {
  const std::string letter = GENERATE(as<std::string>{}, "x", "語");
  const auto repeat = [&](int count) {
    std::string text;
    while (count-- > 0) text += letter;
    return text;
  };
  const Host host;
  Thread thread(host, "a");
  thread.ok({"join", repeat(80)});
  thread.say("Run isolated now");
  thread.record_model(repeat(2000));
  for (int count = 0; count < 14; ++count) decide(thread, repeat(2000), {});
  decide(thread, "The open question", {"--status", "unresolved"});
  thread.ok({"block", "--reason", repeat(1000)});

  const auto context = context_of(thread.send("SessionStart", {{"source", "compact"}}));
  CHECK(context.size() < 10'000);
  CHECK(sys::decode_utf8(context).has_value());
  CHECK_THAT(context, ContainsSubstring("The open question") && ContainsSubstring("Dropped to fit") &&
                          ContainsSubstring("Mental model"));
}

TEST_CASE("Only a direct message clears the mark of a question") {
  const Host host;
  auto thread = running(host, "a");
  thread.ok({"ask"});
  REQUIRE(eventually([&] { return host.last_title("a").starts_with("👉"); }));

  thread.say("Carry on", queued);
  thread.send("UserPromptSubmit", {{"prompt", "Look at a.txt"}, {"agent_id", "agent"}});
  Thread(host, "reviewer", {{"session_id", "a"}, {"source", {{"subagent", "review"}}}}).say("Review it", "");
  thread.send("SessionStart", {{"source", "resume"}});
  CHECK(host.task("T1").at("awaitingUser") == true);

  thread.say("The second one", GENERATE(as<std::string>{}, terminal_client, desktop_client));
  CHECK(host.task("T1").at("awaitingUser") == false);
  CHECK(eventually([&] { return host.last_title("a") == "🔴 T0001 - a"; }));
}

TEST_CASE("The desktop model is given the title that an answer changed") {
  const Host host;
  auto thread = running(host, "a");
  thread.say("Go on", desktop_client);
  thread.ok({"ask"});
  thread.send("Stop");
  CHECK_THAT(context_of(thread.say("The second one", desktop_client)), ContainsSubstring("🔴 T0001 - a"));
}

}  // namespace control_room::test
