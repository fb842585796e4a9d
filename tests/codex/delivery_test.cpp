// Titles and briefs, from the outbox to Codex and back through the prompt hook.
#include <sys/socket.h>
#include <sys/un.h>

#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

bool is_brief_pending(const Host& host, const std::string& task) {
  return host.task(task).value("briefPending", false);
}

// What a killed server leaves behind: a link to a socket on which nothing listens.
void leave_dead_socket(const Host& host) {
  const auto file = (host.root / "s").string();
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  REQUIRE(file.copy(address.sun_path, sizeof address.sun_path - 1) == file.size());
  const sys::Descriptor server(socket(AF_UNIX, SOCK_STREAM, 0));
  REQUIRE(bind(server.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  fs::create_directory(host.codex_home / "app-server-control");
  fs::create_symlink(file, host.codex_home / "app-server-control/app-server-control.sock");
}

}  // namespace

TEST_CASE("An approval renames every thread that it affects and briefs the next") {
  const Host host;
  if (GENERATE(false, true)) leave_dead_socket(host);
  auto first = in_review(host, "a");
  enqueued(host, "b");
  enqueued(host, "c");
  CHECK(answer_of(first.say("Approve")) != "");

  CHECK_THAT(host.await_brief("b"),
             Catch::Matchers::StartsWith("ControlRoom activation brief ") && ContainsSubstring("T0002"));
  for (const auto& [thread, task] : {std::pair{"a", "T1"}, {"b", "T2"}, {"c", "T3"}})
    CHECK(host.last_title(thread) == text_at(host.task(task), "title"));
  host.drain();
  const auto before = host.read(host.home / "calls");
  host.terminal({"settle"});
  host.drain();
  CHECK(host.read(host.home / "calls") == before);
  CHECK(host.calls("thread/queue/add", "b").size() == 1);
}

TEST_CASE("A brief takes effect once") {
  const Host host;
  auto thread = planning(host, "a");
  const auto reply = host.terminal({"run", "T1"});
  CHECK(reply.at("activation").at("sender") == "control-room");
  CHECK(reply.at("leftForCaller") == Json{{"titles", Json::array()}, {"briefs", Json::array()}});
  CHECK(reply.at("titleUpdates").at(0).at("title") == "🔴 T0001 - a");
  const auto brief = host.await_brief("a");
  CHECK_THAT(brief, ContainsSubstring("brief " + to_text(reply.at("activation").at("activationId")) + ","));
  CHECK_THAT(host.run({"queue"}).out, ContainsSubstring("brief"));

  const auto first = thread.say(brief, queued);
  CHECK(answer_of(first) == "");
  CHECK_THAT(context_of(first), ContainsSubstring("RUNNING"));
  CHECK(host.terminal({"settle"}).at("pendingBriefs").empty());
  CHECK_THAT(host.run({"queue"}).out, !ContainsSubstring("brief"));

  SECTION("a repeat in mid-turn does not end the work") {
    const auto repeat = thread.interject(brief);
    CHECK(answer_of(repeat) == "");
    CHECK_THAT(context_of(repeat), ContainsSubstring("Ignore"));
  }
  SECTION("a later repeat is dropped") {
    thread.send("Stop");
    CHECK_THAT(answer_of(thread.say(brief, queued)), ContainsSubstring("dropped"));
  }
}

TEST_CASE("A brief that is out of date or misdirected is dropped") {
  const Host host;
  auto thread = planning(host, "a");
  host.terminal({"run", "T1"});
  const auto brief = host.await_brief("a");
  SECTION("the task was canceled") { host.terminal({"cancel", "T1"}); }
  SECTION("the task was blocked") { host.terminal({"block", "T1", "--reason", "Not yet"}); }
  SECTION("the task was started again") {
    for (const char* command : {"cancel", "reopen", "run"}) host.terminal({command, "T1"});
  }
  SECTION("it reached another task") { thread = planning(host, "b"); }
  SECTION("it reached a thread with no task") { thread = Thread(host, "b"); }
  const bool was_pending = is_brief_pending(host, "T1");
  CHECK_THAT(answer_of(thread.say(brief, queued)), ContainsSubstring("dropped"));
  CHECK(is_brief_pending(host, "T1") == was_pending);
}

TEST_CASE("A task that was blocked before its brief arrived is briefed when it resumes") {
  const Host host;
  auto thread = planning(host, "a");
  host.terminal({"run", "T1"});
  const auto brief = host.await_brief("a");
  host.terminal({"block", "T1", "--reason", "Not yet"});
  thread.say(brief, queued);
  host.terminal({"resume", "T1"});
  host.drain();
  CHECK(host.calls("thread/queue/add", "a").size() == 2);
}

TEST_CASE("Asking for the status does not use up a brief that is on its way") {
  const Host host;
  auto thread = planning(host, "a");
  host.terminal({"run", "T1"});
  const auto brief = host.await_brief("a");
  thread.say("Status", GENERATE(as<std::string>{}, terminal_client, desktop_client));
  thread.send("Stop");
  CHECK(answer_of(thread.say(brief, queued)) == "");
}

TEST_CASE("A command from elsewhere does not use up a brief that is on its way") {
  const Host host;
  auto thread = planning(host, "a");
  host.terminal({"run", "T1"});
  const auto brief = host.await_brief("a");
  host.terminal({GENERATE(as<std::string>{}, "run", "sync"), "T1"});
  CHECK(is_brief_pending(host, "T1"));
  CHECK(answer_of(thread.say(brief, queued)) == "");
}

TEST_CASE("A task that its own model started is not told later that it has just started") {
  const Host host;
  auto thread = planning(host, "a");
  thread.say("Go ahead at once");
  CHECK(thread.ok({"run"}).at("activation").at("sender") == "caller");
  thread.record_model();
  thread.send("Stop");
  CHECK_FALSE(is_brief_pending(host, "T1"));
  CHECK_THAT(context_of(thread.say("How is it going?")), !ContainsSubstring("just started"));
  host.drain();
  CHECK(host.calls("thread/queue/add", "a").empty());
}

TEST_CASE("A brief takes effect once wherever its delivery is killed") {
  bool sent_twice = false;
  for (int point = 1;; ++point) {
    CAPTURE(point);
    const Host host;
    // With no `codex` to be found, no delivery is started, so ours is the only one.
    fs::rename(host.root / "bin/codex", host.root / "codex-aside");
    auto thread = planning(host, "a");
    host.terminal({"run", "T1"});
    fs::rename(host.root / "codex-aside", host.root / "bin/codex");
    auto from = host.as("");
    from.environment["CONTROL_ROOM_KILL_AT"] = std::to_string(point);
    const auto delivery = sys::run(host.command({CONTROL_ROOM_FAULTY_BINARY, "deliver"}, from));
    INFO(delivery.err);

    host.drain();
    const auto briefs = host.calls("thread/queue/add", "a");
    int started = 0;
    for (const auto& call : briefs) {
      if (answer_of(thread.say(call.at("input").at(0).at("text"), queued)).empty()) ++started;
      thread.send("Stop");
    }
    CHECK(started == 1);
    CHECK(host.last_title("a") == "🔴 T0001 - a");
    sent_twice = sent_twice || briefs.size() == 2;
    if (delivery.status == 0) break;
    REQUIRE(has(delivery.err, "killed after"));
  }
  CHECK(sent_twice);
}

TEST_CASE("A brief that Codex refuses stays in the outbox for the next command") {
  const Host host;
  planning(host, "a");
  host.refuse_method("thread/queue/add");
  host.terminal({"run", "T1"});
  const auto brief = host.await_brief("a");
  host.drain();
  const auto refused = host.calls("thread/queue/add", "a").size();
  CHECK(is_brief_pending(host, "T1"));

  host.refuse_method("none");
  host.terminal({"settle"});
  CHECK(eventually([&] { return host.calls("thread/queue/add", "a").size() > refused; }));
  CHECK(host.await_brief("a") == brief);
}

TEST_CASE("A title that Codex refuses does not hold up a brief") {
  const Host host;
  planning(host, "a");
  host.refuse_method("thread/name/set");
  host.terminal({"run", "T1"});
  CHECK_THAT(host.await_brief("a"), ContainsSubstring("T0001"));
}

TEST_CASE("With no way to reach Codex the model is given the titles and the brief") {
  const Host host;
  auto thread = in_review(host, "a");
  enqueued(host, "b");
  host.drain();
  host.remove_codex();
  SECTION("there is no socket") {}
  SECTION("the socket is dead") { leave_dead_socket(host); }
  const auto output = thread.say("Approve");
  CHECK(thread.state() == "DONE");
  CHECK(answer_of(output) == "");
  CHECK_THAT(context_of(output),
             ContainsSubstring("🔴 T0002 - b") && ContainsSubstring("ControlRoom activation brief"));
}

TEST_CASE("Nothing is sent to Codex for a project whose hooks have never run") {
  const Host host;
  const Thread thread(host, "a");
  thread.ok({"join", "a"});
  const auto left = thread.ok({"run"}).at("leftForCaller");
  CHECK(left.at("titles") == Json::array({"T0001"}));
  CHECK(left.at("briefs") == Json::array({"T0001"}));
  host.drain();
  CHECK_FALSE(fs::exists(host.home / "calls"));
}

}  // namespace control_room::test
