// Reading Codex's threads, and sending to them.
#pragma once

#include <memory>

#include "control_room/git/location.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room::agents {

struct Thread {
  std::string id;
  std::string parent;  // a subagent's
  std::string name;    // its title, or else its first prompt
  sys::Time updated;
  bool archived = false;
};

struct LatestTurn {
  std::string request;
  std::string result;
  std::string outcome;  // running, completed, interrupted or failed; empty if it has no turn
};

class AppServer;

class CodexClient {
 public:
  // Uses Codex's shared server if one is running, and otherwise a private child.
  CodexClient();
  ~CodexClient();

  // Those that began in the checkout or in a folder below it, subagents too, the latest first.
  std::vector<Thread> list_threads(const git::Checkout& primary);
  LatestTurn read_latest_turn(const std::string& thread);
  // Those of its first fifty turns.
  std::vector<std::string> read_user_messages(const std::string& thread);

  // Does nothing if Codex no longer knows the thread.
  void set_title(const std::string& thread, const std::string& title);
  // Interrupts the turn, and ends the commands that the thread has left running.
  void stop(const std::string& thread, const std::string& turn);
  // False if Codex refuses it.
  bool queue_message(const std::string& thread, const std::string& id, const std::string& text);
  // A queued message waits if its thread is not loaded, or if its last turn was interrupted. This starts it.
  void wake(const std::string& thread);

 private:
  std::unique_ptr<AppServer> server_;
};

}  // namespace control_room::agents
