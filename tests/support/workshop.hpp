// A project whose agents are shell scripts, and the means to hold them at a chosen point and watch them.
#pragma once

#include <functional>

#include "control_room/sys/child.hpp"
#include "support/replies.hpp"

namespace control_room::test {

// Fails the test if `condition` has not come to hold after a very long time.
void await(const std::string& what, const std::function<bool()>& condition);

// Scripts have the binary as `cr`, a folder outside the repository as $NOTES, and these functions:
//   note NAME TEXT   appends a line to that note
//   hold NAME        writes the note NAME, then waits for `release(NAME)`
//   linger NAME      leaves a grandchild that ignores SIGTERM, with its process ID in that note
// An agent's also has its turn, from 1, as $TURN.
class Workshop : public Sandbox {
 public:
  using Sandbox::Sandbox;

  [[nodiscard]] std::string script(const std::string& body) const;
  void set(const std::string& name, const std::string& value) const { ok({"config", "set", name, value}); }
  void set_script(const std::string& name, const std::string& body) const { set(name, script(body)); }
  void set_agent(const std::string& name, const std::string& body) const;

  // Adds a task for an agent of its own, with the goal "Reach NAME", and returns its ID.
  std::string plan(const std::string& name, const std::string& body, Words options = {}) const;
  std::string enqueue(const std::string& name, const std::string& body, Words options = {}) const;
  // `work --until-idle`, which must succeed. Returns its events.
  std::vector<Json> work(Words options = {}, const From& from = {}) const;

  [[nodiscard]] std::string note(const std::string& name) const { return read(root / "notes" / name); }
  void await_note(const std::string& name) const;
  void release(const std::string& name) const { write(root / "notes" / (name + ".released"), ""); }
  void await_state(const std::string& id, const std::string& wanted) const;
  // Of the process whose ID is in that note. One that is dead but not yet reaped is not alive.
  [[nodiscard]] bool is_alive(const std::string& name) const;
  void await_death(const std::string& name) const;
  void kill(const std::string& name) const;

  [[nodiscard]] int turns(const std::string& id) const;
  [[nodiscard]] std::string prompt(const std::string& id, int turn) const;
  // The task's entry in the inbox, or null.
  [[nodiscard]] Json need(const std::string& id) const;
  [[nodiscard]] std::string blocked_reason(const std::string& id) const;
};

// A command that runs beside the test, and is killed with SIGKILL when dropped.
class Background {
 public:
  Background(const Sandbox& box, Words words, const From& from = {});

  void await_output(const std::string& part);
  int await_exit();

  std::string output;  // both streams, as far as they have been awaited

 private:
  sys::Child child_;
};

std::vector<Json> parse_lines(const std::string& text);
std::string error_code(const Json& reply);
// That key of each item.

}  // namespace control_room::test
