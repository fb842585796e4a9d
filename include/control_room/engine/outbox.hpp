// What is due to be told to Codex. It is written with the change that caused it, and cleared only after it
// has been sent, so a crash can repeat a message but never lose one. The hook drops a repeated brief.
#pragma once

#include <string>
#include <vector>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

struct Interruption {
  std::string thread;
  std::string turn;
};

struct Outbox {
  std::vector<Task> titles;
  Fields former_threads;  // those that have handed their task over, each with its plain title
  std::vector<Task> briefs;
  std::vector<Interruption> interruptions;

  [[nodiscard]] bool empty() const {
    return titles.empty() && former_threads.empty() && briefs.empty() && interruptions.empty();
  }
};

fs::path shared_server_socket();
bool can_reach_codex();
// We deliver titles and briefs once hooks are known to run in the project, if there is a Codex to talk to.
bool can_deliver(Project& project);
Outbox load_outbox(Project& project);
// Call inside the transaction that takes the task from its thread.
void retire_title(Project& project, const Task& task);
void mark_titles_sent(Project& project, const Outbox& outbox);
void mark_brief_sent(Project& project, const Task& task);
// False if that activation is stale, or has been acknowledged before.
bool acknowledge_brief(Project& project, TaskId task, std::int64_t activation);

enum class Errand { Deliver, SettleAndDeliver };
// Starts a detached `control-room deliver`, so that no command waits on Codex.
void dispatch_courier(Project& project, Errand errand);
// Starts the courier and the notifier, each only if it has something to send.
void dispatch_what_is_due(Project& project);

// Whether the task's agent may still be writing files, although the task was stopped from elsewhere.
bool is_still_in_turn(Project& project, const Task& task);

}  // namespace control_room::engine
