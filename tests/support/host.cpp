#include "support/host.hpp"

#include <fstream>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::test {
namespace {

// Only shell built-ins, since the PATH has nothing else.
constexpr const char* stand_in = R"(#!/bin/sh
while IFS= read -r line; do
  printf '%s\n' "$line" >> "$HOME/calls"
  case $line in '{"id":'*) ;; *) continue ;; esac
  read -r refused < "$HOME/refused"
  printf '{"method":"remoteControl/status/changed","params":{}}\n'
  case $line in
    *"\"method\":\"$refused\""*) printf '%s,"error":{"code":-32600,"message":"no"}}\n' "${line%%,*}" ;;
    *) printf '%s,"result":{}}\n' "${line%%,*}" ;;
  esac
done
)";

std::string record(const char* type, const Json& payload) {
  return to_text({{"timestamp", "2027-01-01T00:00:00.000Z"}, {"type", type}, {"payload", payload}}) + "\n";
}

std::string specific(const Json& output, const char* key) {
  return output.is_object() ? text_at(output.value("hookSpecificOutput", Json::object()), key) : "";
}

}  // namespace

Host::Host() {
  write(root / "bin/codex", stand_in);
  fs::permissions(root / "bin/codex", fs::perms::owner_all);
  fs::create_symlink(sys::find_program("git").value(), root / "bin/git");
  refuse_method("none");
  terminal({"install"});
}

From Host::as(const std::string& thread) const {
  return {.thread = thread, .environment = {{"PATH", (root / "bin").string()}}};
}

Json Host::terminal(Words words) const { return ok(std::move(words), as("")); }

sys::Command Host::hook_command(const std::string& input) const {
  auto result = command({CONTROL_ROOM_BINARY, "hook"}, as(""));
  result.input = input;
  return result;
}

Json Host::hook(const Json& input) const {
  const auto finished = sys::run(hook_command(to_text(input)));
  INFO(sys::shorten(to_text(input), 1000));
  REQUIRE(finished.status == 0);
  REQUIRE(finished.err == "");
  return finished.out.empty() ? Json() : parse_json(finished.out);
}

void Host::remove_codex() const { fs::remove(root / "bin/codex"); }

void Host::refuse_method(const std::string& method) const {
  sys::replace_file(home / "refused", method + "\n");
}

Json Host::calls(const std::string& method, const std::string& thread) const {
  auto found = Json::array();
  const auto log = read(home / "calls");
  for (const auto line : sys::split(log, '\n')) {
    const auto call = Json::parse(line, nullptr, false);
    if (text_at(call, "method") == method && text_at(call.at("params"), "threadId") == thread)
      found.push_back(call.at("params"));
  }
  return found;
}

std::string Host::last_title(const std::string& thread) const {
  const auto titles = calls("thread/name/set", thread);
  return titles.empty() ? "" : text_at(titles.back(), "name");
}

std::string Host::await_brief(const std::string& thread) const {
  REQUIRE(eventually([&] { return !calls("thread/queue/add", thread).empty(); }));
  return calls("thread/queue/add", thread).at(0).at("input").at(0).at("text");
}

void Host::drain() const { REQUIRE(run({"deliver"}, as("")).status == 0); }

Thread::Thread(const Host& host, std::string name, const Json& meta)
    : id(std::move(name)), transcript(host.codex_home / "sessions" / (id + ".jsonl")), host_(&host) {
  Json payload{{"session_id", id},
               {"id", id},
               {"source", "vscode"},
               {"base_instructions", {{"text", std::string(22'000, 'i')}}}};
  payload.update(meta);
  id = text_at(payload, "session_id");
  host.write(transcript, record("session_meta", payload));
}

void Thread::append(const std::string& text) const { std::ofstream(transcript, std::ios::app) << text; }

void Thread::begin_turn(const std::string& trigger) {
  turn = transcript.stem().string() + "-turn-" + std::to_string(++turns_);
  const Json attribution{{"turn_id", turn}, {"turn_trigger", or_null(trigger)}, {"parent_turn_id", nullptr}};
  append(
      record("event_msg", {{"type", "task_started"}, {"turn_attribution", attribution}, {"turn_id", turn}}));
  append(record("response_item", {{"type", "message"}, {"text", std::string(18'000, 'c')}}));
}

Json Thread::say(const std::string& prompt, const std::string& trigger) {
  begin_turn(trigger);
  return interject(prompt);
}

Json Thread::interject(const std::string& prompt) const {
  return send("UserPromptSubmit", {{"prompt", prompt}});
}

Json Thread::patch(const std::string& body, const Json& more) const {
  Json call{{"tool_name", "apply_patch"},
            {"tool_input", {{"command", "*** Begin Patch\n" + body + "\n*** End Patch\n"}}}};
  call.update(more);
  return send("PreToolUse", call);
}

void Thread::run_shell() const {
  REQUIRE(
      send("PreToolUse", {{"tool_name", "Bash"}, {"tool_input", {{"command", "echo x > a.txt"}}}}).is_null());
}

Json Thread::input(const std::string& event, const Json& more) const {
  Json result{{"session_id", id},
              {"transcript_path", transcript.string()},
              {"cwd", host_->repo.string()},
              {"hook_event_name", event}};
  if (!event.starts_with("Session")) result["turn_id"] = turn;
  result.update(more);
  return result;
}

Json Thread::send(const std::string& event, const Json& more) const {
  return host_->hook(input(event, more));
}

Json Thread::ok(Words words) const { return host_->ok(std::move(words), host_->as(id)); }

std::string Thread::refusal(Words words) const {
  return host_->refused(std::move(words), host_->as(id)).at("error").at("code");
}

void Thread::record_model(const std::string& text) const {
  Words words{"model"};
  for (const char* option : {"--current-state", "--desired-outcome", "--approach", "--affected-areas",
                             "--invariants", "--non-goals", "--verification"}) {
    words.insert(words.end(), {option, text});
  }
  ok(words);
}

std::string Thread::state() const { return host_->state(task); }

Thread planning(const Host& host, const std::string& name) {
  Thread thread(host, name);
  thread.say("Plan a change");
  thread.task = thread.ok({"join", name}).at("task").at("taskId");
  thread.send("Stop");
  return thread;
}

Thread enqueued(const Host& host, const std::string& name) {
  auto thread = planning(host, name);
  thread.say("Enqueue");
  REQUIRE(thread.state() == "QUEUED");
  return thread;
}

Thread running(const Host& host, const std::string& name, const std::string& command) {
  auto thread = planning(host, name);
  thread.say(command);
  thread.send("Stop");
  REQUIRE(thread.state() == "RUNNING");
  return thread;
}

Thread in_review(const Host& host, const std::string& name) {
  auto thread = running(host, name);
  thread.record_model();
  host.write(name + ".txt", "new\n");
  thread.ok({"review", "-m", "Add the " + name + " file"});
  return thread;
}

Thread console(const Host& host) {
  host.terminal({"init", "--control-room-thread", "console"});
  return {host, "console"};
}

std::string answer_of(const Json& output) {
  return output.is_object() && !output.value("continue", true) ? text_at(output, "stopReason") : "";
}

std::string context_of(const Json& output) { return specific(output, "additionalContext"); }

std::string denial_of(const Json& output) {
  return specific(output, "permissionDecision") == "deny" ? specific(output, "permissionDecisionReason") : "";
}

bool eventually(const std::function<bool()>& condition) {
  return sys::wait_until(condition, std::chrono::seconds(30));
}

}  // namespace control_room::test
