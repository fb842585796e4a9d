// What the checks have found, and what each check checkout holds.
#pragma once

#include "control_room/project/user_command.hpp"
#include "control_room/sys/json.hpp"

namespace control_room {

struct CheckResult {
  std::string name;
  std::string command;  // empty for a set-up that failed
  bool passed = false;
  bool cached = false;
  bool retried = false;  // it was run again, alone
  double seconds = 0;
  std::string log_path;
  CommandFailure failure;
};

// The results for one revision.
struct CheckRun {
  std::int64_t revision = 0;
  ObjectId tree;  // its change, on the base as that then stood
  std::vector<CheckResult> results;
};

void list_fields(JsonFields& fields, CheckResult& result);
void list_fields(JsonFields& fields, CheckRun& run);

// Of the revision that the task shows. Nothing if that has not been checked.
std::optional<CheckRun> find_check_run(Project& project, const Task& task);
void save_check_run(Project& project, TaskId task, CheckRun run);
void forget_check_run(Project& project, const Task& task);

// `key` stands for a tree, a check's command and the set-up command.
bool has_pass(Project& project, const std::string& key);
void save_pass(Project& project, const std::string& key);

struct CheckCheckoutRecord {
  TaskId task;  // that used it last
  ObjectId tree;
  std::string setup;               // the command that last ran there
  bool is_set_up = false;          // it need not run again
  std::set<std::string> products;  // the ignored files and folders that it left
  std::set<std::string> copies;    // from .worktreeinclude
  std::set<std::string> runs;      // the keys of the checks that have passed there on that tree
};

CheckCheckoutRecord load_check_checkout(Project& project, std::int64_t number);
void save_check_checkout(Project& project, std::int64_t number, const CheckCheckoutRecord& record);

}  // namespace control_room
