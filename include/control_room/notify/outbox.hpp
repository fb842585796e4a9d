// What is due to be told to Codex. It is written with the change that caused it, and cleared only after it
// has been sent, so a crash can repeat a message but never lose one. The hook drops a repeated brief.
#pragma once

#include <string>
#include <vector>

#include "control_room/records/delivery_records.hpp"

namespace control_room {

struct Interruption {
  std::string thread;
  std::string turn;
};

struct Outbox {
  std::vector<Task> titles;
  FormerThreads former_threads;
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

void mark_titles_sent(Project& project, const Outbox& outbox);
void mark_brief_sent(Project& project, const Task& task);
// False if that activation is stale, or has been acknowledged before.
bool acknowledge_brief(Project& project, TaskId task, std::int64_t activation);

enum class Delivery { AtOnce, AfterSettling };
// Starts a detached `control-room deliver`, so that no command waits on Codex.
void start_delivery(Project& project, Delivery when);
// Starts `deliver` and `notify`, each only if it has something to send.
void send_what_is_due(Project& project);

}  // namespace control_room
