// A task's revisions, by number. workspace/revisions.hpp says what they are for.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/json.hpp"

namespace control_room {

struct Revision {
  std::int64_t number = 0;  // 0 until it is stored
  ObjectId commit;          // of `tree` on `parent`; its second parent is `head`, if that differs
  ObjectId parent;          // the commit that the change was made against
  ObjectId head;            // the workspace's HEAD, which is past `parent` if commits were made there
  ObjectId tree;
  ObjectId staged;    // the index, as a tree
  std::string stamp;  // of the files that differ from `head`, when they were read; may be empty
};

void list_fields(JsonFields& fields, Revision& revision);

inline bool has_same_content(const Revision& left, const Revision& right) {
  return left.parent == right.parent && left.head == right.head && left.tree == right.tree;
}

Revision load_revision(Project& project, TaskId task, std::int64_t number);

// Numbers it, and makes it the task's latest. Call inside a transaction, and then save the task.
void store_revision(Project& project, Task& task, Revision& revision);

// What reviews have named, and what approvals have excluded. It holds until the task lands.
Selection load_selection(Project& project, const Task& task);
void save_selection(Project& project, TaskId task, const Selection& selection);

}  // namespace control_room
