// A revision is an immutable commit of a task's own change, numbered per task and held by a ref.
//
// A workspace is alive: people, agents, editors and Git all write there. So what is reviewed, checked and
// landed is always a revision. Recording one needs no lock.
#pragma once

#include "control_room/engine/project.hpp"
#include "control_room/git/merge.hpp"
#include "control_room/git/trees.hpp"

namespace control_room::engine {

struct Revision {
  std::int64_t number = 0;  // 0 until it is stored
  ObjectId commit;          // of `tree` on `parent`; its second parent is `head`, if that differs
  ObjectId parent;          // the commit that the change was made against
  ObjectId head;            // the workspace's HEAD, which is past `parent` if commits were made there
  ObjectId tree;
  ObjectId staged;    // the index, as a tree
  std::string stamp;  // of the files that differ from `head`, when they were read; may be empty
};

Json serialize(const Revision& revision);
Revision read_revision(const Json& stored);

std::string revision_ref(TaskId task, const ObjectId& commit);
// Nothing for number 0, or if its ref has been deleted.
std::optional<Revision> find_revision(Project& project, git::Repository& repository, TaskId task,
                                      std::int64_t number);
bool is_empty(git::Repository& repository, const Revision& revision);

// Gives it a commit under a ref: the latest revision's, if nothing has changed. It is on the disk on return.
void hold_revision(Project& project, git::Repository& repository, const Task& task, Revision& revision);
// Numbers it, and makes it the task's latest. Call inside a transaction, and then save the task.
void store_revision(Project& project, Task& task, Revision& revision);

// Empty if a file has changed since `read_at`, so that the stamp would prove nothing.
std::string stamp_files(git::Repository& repository, const git::Checkout& checkout, const Revision& revision,
                        fs::file_time_type read_at);
// What the files that differ from its `head` hold, if none has been touched since it was recorded.
std::optional<git::Entries> find_untouched_files(git::Repository& repository, const git::Checkout& checkout,
                                                 const Revision& revision);

// Its change on another parent.
git::Merge carry_onto(git::Repository& repository, const Revision& revision, const ObjectId& parent);
// The files in which two revisions differ, leaving aside what the base brought between them.
std::vector<std::string> list_changed_between(git::Repository& repository, const Revision& earlier,
                                              const Revision& later);

}  // namespace control_room::engine
