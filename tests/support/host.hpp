// Plays Codex's part: it writes transcripts, calls the hook, and takes what the delivery sends.
#pragma once

#include <functional>
#include <string>

#include "support/sandbox.hpp"

namespace control_room::test {

// A project with the hooks installed. Its PATH holds only Git and a stand-in for `codex app-server`.
class Host : public Sandbox {
 public:
  Host();

  [[nodiscard]] From as(const std::string& thread) const;
  // A command typed in a terminal, which must succeed.
  Json terminal(Words words) const;

  [[nodiscard]] sys::Command hook_command(const std::string& input) const;
  // Requires exit 0 and a quiet stderr. Null if the hook prints nothing.
  Json hook(const Json& input) const;

  void remove_codex() const;
  // The stand-in answers this method with an error, until another is named.
  void refuse_method(const std::string& method) const;
  // The parameters of each such call that the stand-in has had for the thread.
  [[nodiscard]] Json calls(const std::string& method, const std::string& thread) const;
  [[nodiscard]] std::string last_title(const std::string& thread) const;
  // Waits for the thread's first brief.
  [[nodiscard]] std::string await_brief(const std::string& thread) const;
  // Runs a delivery in the foreground, after which nothing more is on its way.
  void drain() const;
};

// The turn triggers that Codex's clients declare.
inline constexpr const char* terminal_client = "user";
inline constexpr const char* desktop_client = "composer";
inline constexpr const char* queued = "queue";

class Thread {
 public:
  // `meta` is merged into the transcript's session_meta.
  Thread(const Host& host, std::string name, const Json& meta = Json::object());

  // Starts a turn with no prompt hook. An empty trigger is written as null.
  void begin_turn(const std::string& trigger);
  Json say(const std::string& prompt, const std::string& trigger = terminal_client);
  // A message in the turn that has already begun.
  Json interject(const std::string& prompt) const;
  // `body` goes between the patch's first and last lines. `more` is merged into the hook's input.
  Json patch(const std::string& body, const Json& more = Json::object()) const;
  void run_shell() const;
  Json send(const std::string& event, const Json& more = Json::object()) const;
  [[nodiscard]] Json input(const std::string& event, const Json& more) const;
  void append(const std::string& text) const;

  // Commands that the thread's model runs.
  Json ok(Words words) const;
  // Returns the error's code.
  std::string refusal(Words words) const;
  void record_model(const std::string& text = "As agreed") const;
  [[nodiscard]] std::string state() const;

  std::string id;
  std::string turn;
  std::string task;
  fs::path transcript;

 private:
  const Host* host_;
  int turns_ = 0;
};

// Each of these is between turns, and has a task named after it.
Thread planning(const Host& host, const std::string& name);
Thread enqueued(const Host& host, const std::string& name);
Thread running(const Host& host, const std::string& name, const std::string& command = "Run now");
// It has written NAME.txt, and proposed the subject "Add the NAME file".
Thread in_review(const Host& host, const std::string& name);
Thread console(const Host& host);

// The parts of a hook's output. Each is empty if the output has no such part.
std::string answer_of(const Json& output);
std::string context_of(const Json& output);
std::string denial_of(const Json& output);

bool eventually(const std::function<bool()>& condition);

// The part of a patch that adds a file.
inline std::string adding(const fs::path& file) { return "*** Add File: " + file.string() + "\n+x"; }

}  // namespace control_room::test
