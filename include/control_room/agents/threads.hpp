// The Codex threads that a repository already has. Reading them changes nothing, and keeps nothing.
#pragma once

#include "control_room/agents/app_server.hpp"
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

// Those that began in the checkout or in a folder below it, subagents too, the latest first.
std::vector<Thread> list_threads(AppServer& server, const git::Checkout& primary);

struct LatestTurn {
  std::string request;
  std::string result;
  std::string outcome;  // running, completed, interrupted or failed; empty if it has no turn
};

LatestTurn read_latest_turn(AppServer& server, const std::string& thread);

// Those of its first fifty turns.
std::vector<std::string> read_user_messages(AppServer& server, const std::string& thread);

}  // namespace control_room::agents
