// What a task's latest review told the user. Its lists of paths have been through `for_report`.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/json.hpp"

namespace control_room {

// Files that two tasks both change, or that one task and the base do.
struct Overlap {
  std::vector<TaskId> tasks;
  std::vector<std::string> files;
  std::vector<std::string> conflicts;
};

struct ListedCommit {
  ObjectId commit;
  std::string subject;
  std::vector<std::string> files;
};

struct ReviewRecord {
  std::string summary;
  std::string workspace_problem;  // why the files could not be read; then all the rest is empty

  std::int64_t revision = 0;
  ObjectId tree;
  std::vector<std::string> changed_files;
  std::size_t changed_file_count = 0;
  std::size_t added_lines = 0;
  std::size_t removed_lines = 0;
  std::vector<ListedCommit> commits;  // those that would land as they are
  std::vector<std::string> out_of_scope_files;
  std::vector<std::string> forbidden_files;
  std::vector<std::string> preexisting_files;
  std::vector<std::string> preexisting_files_in_commit;
  std::vector<std::string> undecided_files;
  std::vector<std::string> excluded_files;
  std::vector<std::string> ignored_source_files;
  std::vector<std::string> open_conflicts;
  std::vector<Overlap> overlaps;
  std::int64_t previous_revision = 0;
  std::optional<std::vector<std::string>> changed_since_last_review;  // nothing for a first review
};

void list_fields(JsonFields& fields, Overlap& overlap);
void list_fields(JsonFields& fields, ReviewRecord& review);

std::optional<ReviewRecord> find_review(Project& project, TaskId task);
std::string load_review_summary(Project& project, TaskId task);
void save_review(Project& project, TaskId task, const ReviewRecord& review);

}  // namespace control_room
