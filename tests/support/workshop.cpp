#include "support/workshop.hpp"

#include <algorithm>
#include <csignal>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::test {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 120s;

// Each wait also ends with the sandbox, so that a failed test leaves nothing behind.
constexpr const char* functions = R"sh(
note() { echo "$2" >>"$NOTES/$1"; }
hold() { note "$1" $$; while [ -d "$NOTES" ] && [ ! -e "$NOTES/$1.released" ]; do sleep 0.02; done; }
linger() {
  sh -c 'trap "" TERM; echo $$ >"$0/$1"; while [ -d "$0" ]; do sleep 0.1; done' "$NOTES" "$1" &
  until [ -s "$NOTES/$1" ]; do sleep 0.01; done
}
)sh";

constexpr const char* turn_keeping = R"sh(note "turns-$CONTROL_ROOM_TASK" ''
TURN=$(($(wc -l <"$NOTES/turns-$CONTROL_ROOM_TASK")))
cat >"$NOTES/prompt-$CONTROL_ROOM_TASK-$TURN"
)sh";

sys::Command own_command(const Sandbox& box, Words words, const From& from) {
  words.insert(words.begin(), CONTROL_ROOM_BINARY);
  auto command = box.command(std::move(words), from);
  command.environment["TMPDIR"] = box.root.string();  // a killed process cannot remove its scratch files
  return command;
}

}  // namespace

void await(const std::string& what, const std::function<bool()>& condition) {
  INFO("Waiting for " << what);
  const bool happened = sys::wait_until(condition, patience);
  REQUIRE(happened);
}

std::string Workshop::script(const std::string& body) const {
  fs::create_directories(root / "notes");
  return "NOTES='" + (root / "notes").string() + "'\ncr() { '" CONTROL_ROOM_BINARY "' \"$@\"; }" + functions +
         body;
}

void Workshop::set_agent(const std::string& name, const std::string& body) const {
  set_script("agent." + name, turn_keeping + body);
}

std::string Workshop::plan(const std::string& name, const std::string& body, Words options) const {
  set_agent(name, body);
  options.insert(options.begin(), {"add", name, "--agent", name, "--goal", "Reach " + name});
  return ok(std::move(options)).at("task").at("taskId");
}

std::string Workshop::enqueue(const std::string& name, const std::string& body, Words options) const {
  auto id = plan(name, body, std::move(options));
  ok({"enqueue", id});
  return id;
}

std::vector<Json> Workshop::work(Words options, const From& from) const {
  options.insert(options.begin(), {"work", "--until-idle", "--json"});
  Background runner(*this, std::move(options), from);
  const auto status = runner.await_exit();
  INFO(runner.output);
  REQUIRE(status == 0);
  return parse_lines(runner.output);
}

void Workshop::await_note(const std::string& name) const {
  await("the note " + name, [&] { return note(name).ends_with('\n'); });
}

void Workshop::await_state(const std::string& id, const std::string& wanted) const {
  await(id + " to be " + wanted, [&] { return state(id) == wanted; });
}

bool Workshop::is_alive(const std::string& name) const {
  const auto process = std::stoi(note(name));
  const auto stat = "/proc/" + std::to_string(process) + "/stat";
  return sys::run({{"grep", "-q", ") Z ", stat}, "/"}).status != 0 && sys::is_running(process);
}

void Workshop::await_death(const std::string& name) const {
  await("the end of " + name, [&] { return !is_alive(name); });
}

void Workshop::kill(const std::string& name) const { REQUIRE(::kill(std::stoi(note(name)), SIGKILL) == 0); }

int Workshop::turns(const std::string& id) const {
  const auto lines = note("turns-" + id);
  return static_cast<int>(std::count(lines.begin(), lines.end(), '\n'));
}

std::string Workshop::prompt(const std::string& id, int turn) const {
  return note("prompt-" + id + "-" + std::to_string(turn));
}

Json Workshop::need(const std::string& id) const {
  const auto reply = ok({"inbox"});
  for (const auto& each : reply.at("inbox")) {
    if (each.at("task").at("taskId") == id) return each;
  }
  return {};
}

std::string Workshop::blocked_reason(const std::string& id) const {
  const auto described = task(id);
  REQUIRE(described.at("state") == "BLOCKED");
  return described.at("blockedReason");
}

Background::Background(const Sandbox& box, Words words, const From& from)
    : child_(own_command(box, std::move(words), from), {.merges_errors = true}) {}

void Background::await_output(const std::string& part) {
  sys::wait_until([&] { return has(output += child_.read(20ms).out, part) || child_.status(); }, patience);
  INFO("Waiting for " << part << " in:\n" << output);
  REQUIRE(has(output, part));
}

int Background::await_exit() {
  await("a command to exit", [&] {
    output += child_.read(20ms).out;
    return child_.status().has_value();
  });
  return child_.status().value_or(-1);
}

std::vector<Json> parse_lines(const std::string& text) {
  std::vector<Json> values;
  for (const auto line : sys::split(text, '\n')) {
    if (line.starts_with('{')) values.push_back(parse_json(std::string(line)));
  }
  return values;
}

std::string error_code(const Json& reply) { return reply.at("error").at("code"); }

}  // namespace control_room::test
