// Only the user approves, configures and starts agents.
#include "control_room/sys/text.hpp"
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// T1 is in review, T2 is planned, and S1 is a schedule.
void prepare(const Workshop& shop) {
  shop.enqueue("reviewed", "echo new >new.txt");
  shop.plan("planned", "true");
  shop.set("check.kept", "true");
  shop.ok({"schedule", "add", "Nightly", "--every", "hourly", "--agent", "planned", "--goal", "Tidy"});
  shop.work();
}

Words only_for_the_user() {
  return {"approve T1",
          "approve T1 --pause",
          "approve T1 --skip-checks",
          "request-approve --task T1 --event-key k --user-request-id u --commit-message Mine",
          "config set agent.other true",
          "config unset check.kept",
          "add More --agent planned --goal More",
          "enqueue T2",
          "run T2",
          "rework T1 --summary More",
          "review T1 --independent",
          "permit T1 --request 0",
          "schedule run S1",
          "schedule add More --every hourly --agent planned --goal More",
          "work --until-idle",
          "run-agent T2"};
}

// A script that runs each command, and notes those that were not refused as not permitted.
std::string attempts(const Workshop& shop, const Words& commands) {
  shop.write(shop.root / "notes/attempts", sys::join(commands, "\n") + "\n");
  return R"sh([ ! -e "$NOTES/allowed" ] || exit 0
: >"$NOTES/allowed"
while read -r words; do
  cr $words --json 2>&1 </dev/null | grep -q NOT_PERMITTED || note allowed "$words"
done <"$NOTES/attempts")sh";
}

void check_that_nothing_came_of_it(const Workshop& shop) {
  CHECK(shop.note("allowed") == "");
  shop.ok({"settle"});
  CHECK(shop.state("T1") == "REVIEW");
  CHECK(shop.state("T2") == "PLANNING");
  CHECK(shop.on_main("new.txt") == "<missing>");
}

}  // namespace

TEST_CASE("An agent cannot approve or configure or start agents") {
  const Workshop shop;
  prepare(shop);
  shop.enqueue("eager", attempts(shop, only_for_the_user()));
  shop.work();
  check_that_nothing_came_of_it(shop);
}

TEST_CASE("A check or a set-up command cannot approve or configure or start agents") {
  const std::string setting = GENERATE("check.eager", "setup");
  const Workshop shop;
  prepare(shop);
  shop.set_script(setting, attempts(shop, only_for_the_user()));
  shop.enqueue("innocent", "true");
  shop.work();
  check_that_nothing_came_of_it(shop);
}

TEST_CASE("A Codex thread cannot approve an agent task or name or start an agent") {
  const Workshop shop;
  prepare(shop);
  auto commands = only_for_the_user();
  std::erase(commands, "config unset check.kept");  // Codex itself asks the user before it runs `config`
  sys::run(shop.command({"sh", "-c", shop.script(attempts(shop, commands))}, {.thread = "chat"}));
  check_that_nothing_came_of_it(shop);
}

TEST_CASE("A Git hook of one landing cannot approve another task") {
  const Workshop shop;
  prepare(shop);
  const auto id = shop.enqueue("other", "touch other");
  shop.work();
  shop.write_hook("pre-commit", shop.script(attempts(shop, {"approve T1"})));
  shop.ok({"approve", id});
  check_that_nothing_came_of_it(shop);
}

TEST_CASE("An agent cannot move its own goalposts or touch another task") {
  const Workshop shop;
  prepare(shop);
  shop.ok({"remember", "--kind", "requirement", "No new dependencies"});
  const auto id =
      shop.enqueue("eager",
                   attempts(shop, {"approve -m Mine", "review", "card --allow b.txt", "card --goal Less",
                                   "forget M001", "cancel T1", "block T1 --reason Mine"}),
                   {"--allow", "a.txt"});
  shop.work();
  check_that_nothing_came_of_it(shop);
  CHECK(shop.ok({"card", id}).at("card").at("goal") == "Reach eager");
}

TEST_CASE("An agent can record a decision and block its own task") {
  const Workshop shop;
  const auto id =
      shop.enqueue("careful",
                   "cr decide --decision 'Use tabs' --rationale Habit --confidence high --impact low "
                   "--evidence None && cr block --reason 'Needs a key'");
  shop.work();
  CHECK(shop.blocked_reason(id) == "Needs a key");
  CHECK(shop.ok({"status", id}).at("reviewPacket").at("decisionCount") == 1);
}

TEST_CASE("No agent or check or hook or notify command inherits a token") {
  const Workshop shop;
  const From with_tokens{.environment = {{"CONTROL_ROOM_TOKEN", "secret-for-the-board"},
                                         {"CONTROL_ROOM_TELEGRAM_TOKEN", "1:secret-for-the-bot"},
                                         {"OTHER_KEY", "passed-on"}}};
  const auto record = [](const std::string& name) { return "note " + name + " \"$(env)\""; };
  for (const char* setting : {"setup", "check.test", "notify"}) shop.set_script(setting, record(setting));
  shop.write_hook("pre-commit", shop.script(record("hook")));
  const auto id = shop.enqueue("agent", "touch new; " + record("agent"));
  {
    const Background host(shop, GENERATE(Words{"work"}, Words{"serve", "--work", "--port", "0"}),
                          with_tokens);
    shop.await_state(id, "REVIEW");
    shop.await_note("notify");
  }
  shop.ok({"approve", id}, with_tokens);
  for (const char* name : {"setup", "check.test", "notify", "hook", "agent"}) {
    INFO(name);
    CHECK(has(shop.note(name), "OTHER_KEY=passed-on"));
    CHECK_FALSE(has(shop.note(name), "secret-for"));
  }
  shop.ok({"notify"});
}

TEST_CASE("An approval that names a tree lands that tree or nothing") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "echo $TURN >turn");
  shop.work();
  const auto shown = text_at(shop.ok({"diff", id}), "tree");
  shop.ok({"rework", id, "--summary", "Again"});
  shop.work();
  for (const auto& tree : {shown, std::string("nonsense"), std::string()}) {
    CHECK(shop.run({"approve", id, "--tree", tree}).status != 0);
    CHECK(shop.state(id) == "REVIEW");
  }
  CHECK(shop.on_main("turn") == "<missing>");

  // What others land meanwhile is no change to what was shown.
  const auto current = text_at(shop.ok({"diff", id}), "tree");
  shop.commit("b.txt", "later\n");
  shop.ok({"approve", id, "--tree", current});
  CHECK(shop.on_main("turn") == "2\n");
}

TEST_CASE("An approval whose tree goes stale after it is recorded returns") {
  const Workshop shop;
  const auto id = shop.start_isolated();
  shop.write(shop.worktree(id) / "new.txt", "shown\n");
  shop.ok({"request-approve", id, "--tree", text_at(shop.ok({"diff", id}), "tree"), "-m", "Add a file",
           "--event-key", "key", "--user-request-id", "request"});
  shop.write(shop.worktree(id) / "new.txt", "never shown\n");
  CHECK(error_code(shop.ok({"settle"}).at("completions").at(0)) == "STALE_APPROVAL");
  CHECK(shop.state(id) == "RUNNING");
  CHECK(shop.on_main("new.txt") == "<missing>");
}

}  // namespace control_room::test
