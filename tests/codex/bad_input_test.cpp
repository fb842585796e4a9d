// Whatever goes wrong, the hook lets the prompt through and approves nothing.
#include <sys/stat.h>

#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void check_silent(const Host& host, const std::string& input) {
  INFO(input.substr(0, 300));
  const auto finished = sys::run(host.hook_command(input));
  CHECK(finished.status == 0);
  CHECK(finished.out == "");
}

std::string filler(std::size_t megabytes) {
  const auto line = R"({"type":"response_item","payload":{"text":")" + std::string(1 << 20, 'x') + "\"}}\n";
  std::string text;
  while (megabytes-- > 0) text += line;
  return text;
}

}  // namespace

TEST_CASE("Input that is not a hook event is ignored") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.begin_turn(terminal_client);
  const auto whole = to_text(thread.input("UserPromptSubmit", {{"prompt", "Approve"}}));
  for (const auto& input :
       Words{"", "Approve", "null", "[]", "{}", "7", "\xff\xfe", whole.substr(0, whole.size() - 1),
             whole + whole, std::string(100'000, '[')}) {
    check_silent(host, input);
  }
  check_silent(host, to_text(thread.input("SomeNewEvent", {{"prompt", "Approve"}})));
  check_silent(host, to_text(thread.input("PreToolUse", {{"tool_name", "apply_patch"}, {"tool_input", 7}})));
  CHECK(thread.state() == "REVIEW");
}

TEST_CASE("An event with a broken member approves nothing and blocks nothing") {
  const Host host;
  auto thread = in_review(host, "a");
  for (const char* key : {"session_id", "turn_id", "transcript_path", "cwd", "hook_event_name", "prompt"}) {
    for (const auto& value : {Json(), Json(7), Json(""), Json("/no/such"), Json::array({"x"})}) {
      thread.begin_turn(terminal_client);
      const auto input = to_text(thread.input("UserPromptSubmit", [&] {
        Json more{{"prompt", "Approve"}};
        more[key] = value;
        return more;
      }()));
      CAPTURE(input);
      const auto finished = sys::run(host.hook_command(input));
      CHECK(finished.status == 0);
      CHECK_THAT(finished.out, !ContainsSubstring("\"continue\"") && !ContainsSubstring("\"decision\""));
      REQUIRE(thread.state() == "REVIEW");
    }
  }
}

TEST_CASE("A transcript that does not show a typed turn approves nothing and blocks nothing") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.begin_turn(terminal_client);
  const auto text = host.read(thread.transcript);
  fs::remove(thread.transcript);
  SECTION("it is missing") {}
  SECTION("it is empty") { host.write(thread.transcript, ""); }
  SECTION("it is a folder") { fs::create_directory(thread.transcript); }
  SECTION("it is a pipe") { REQUIRE(mkfifo(thread.transcript.c_str(), 0600) == 0); }
  SECTION("it is not text") { host.write(thread.transcript, std::string(70'000, '\xff')); }
  SECTION("its first line is lost") { host.write(thread.transcript, text.substr(text.find('\n') + 1)); }
  SECTION("it stops in the middle of the turn's record") {
    host.write(thread.transcript, text.substr(0, text.rfind("parent_turn_id")));
  }
  SECTION("its records have another shape") {
    host.write(thread.transcript, R"({"type":"session_meta","payload":7})"
                                  "\n"
                                  R"({"type":"event_msg","payload":["task_started",")" +
                                      thread.turn + "\"]}\n");
  }
  SECTION("only a message quotes such a record") {
    host.write(thread.transcript, text);
    thread.turn = "quoted";
    const Json started{
        {"type", "task_started"}, {"turn_id", "quoted"}, {"turn_attribution", {{"turn_trigger", "user"}}}};
    thread.append(to_text({{"type", "response_item"}, {"payload", started}}) + "\n");
  }
  const auto output = thread.interject("Approve");
  CHECK(answer_of(output) == "");
  CHECK_THAT(context_of(output), ContainsSubstring("REVIEW"));
  CHECK(thread.refusal({"approve"}) == "NOT_TYPED_BY_USER");
}

TEST_CASE("A typed turn is found in a huge transcript") {
  const Host host;
  auto thread = in_review(host, "a");
  thread.append(filler(40));
  thread.begin_turn(terminal_client);
  thread.append(filler(2) + R"({"type":"response_item","payl)");
  CHECK(answer_of(thread.interject("Approve")) != "");
  CHECK(thread.state() == "DONE");
}

TEST_CASE("A huge prompt goes to the model with the usual few lines") {
  const Host host;
  auto thread = in_review(host, "a");
  const auto context = context_of(thread.say("Approve " + std::string(4 << 20, 'x')));
  CHECK_THAT(context, ContainsSubstring("REVIEW"));
  CHECK(context.size() < 1000);
}

TEST_CASE("A damaged database does not block a prompt") {
  const Host host;
  host.remove_codex();
  auto thread = planning(host, "a");
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(host.database().string() + suffix);
  host.write(host.database(), std::string(8192, 'x'));
  thread.begin_turn(terminal_client);
  check_silent(host, to_text(thread.input("UserPromptSubmit", {{"prompt", "Approve"}})));
}

TEST_CASE("Where there is no project the hook prints nothing and writes nothing") {
  const Host host;
  host.git({"init", "--quiet", (host.root / "plain").string()});
  Thread thread(host, "a");
  thread.begin_turn(terminal_client);
  const auto before = host.shell("find . | sort", host.root);
  for (const char* folder : {"home", "plain", "missing"}) {
    const Json more{
        {"cwd", (host.root / folder).string()}, {"prompt", "$control-room queue"}, {"source", "compact"}};
    for (const char* event : {"SessionStart", "UserPromptSubmit", "Stop", "Interrupt", "SessionEnd"})
      CHECK(thread.send(event, more).is_null());
    CHECK(thread.patch("*** Add File: new.txt\n+x", more).is_null());
  }
  CHECK(host.shell("find . | sort", host.root) == before);
}

}  // namespace control_room::test
