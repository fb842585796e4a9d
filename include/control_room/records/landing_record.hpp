// For each landing of a task: who approved which tree, what was checked, and what landed.
#pragma once

#include "control_room/records/check_records.hpp"

namespace control_room {

struct Approver {
  std::string user;
  std::string channel;  // "terminal", "codex", "board" or "telegram"
  std::string thread;
  std::string user_request;
};

struct LandingRecord {
  Approver approved_by;
  std::string approved_at;
  ObjectId approved_tree;
  std::vector<CheckResult> checks;
  bool checks_skipped = false;
  ObjectId commit;  // empty if there was nothing to land
  ObjectId base_before;
  ObjectId base_after;
  bool is_undo = false;  // it took the landing before it back
};

void list_fields(JsonFields& fields, LandingRecord& landing);

// Oldest first.
std::vector<LandingRecord> load_landings(Project& project, TaskId task);
void add_landing(Project& project, TaskId task, const LandingRecord& landing);

}  // namespace control_room
