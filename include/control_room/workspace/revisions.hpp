// A revision is an immutable commit of a task's own change, numbered per task and held by a ref.
//
// A workspace can change at any moment: people, agents, editors and Git all write there. So what is reviewed,
// checked and landed is always a revision. Recording one needs no lock.
#pragma once

#include "control_room/git/merge.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/records/revision_record.hpp"

namespace control_room {

std::string revision_ref(TaskId task, const ObjectId& commit);
// Nothing for number 0, or if its ref has been deleted.
std::optional<Revision> find_revision(Project& project, git::Repository& repository, TaskId task,
                                      std::int64_t number);
bool is_empty(git::Repository& repository, const Revision& revision);

// Gives it a commit under a ref: the latest revision's, if nothing has changed. It is on the disk on return.
void hold_revision(Project& project, git::Repository& repository, const Task& task, Revision& revision);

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

// Whether `later` makes the same change as `earlier`, on its own parent. Where the two parents made a
// conflict, it must add and remove the very same lines, within that conflict.
bool has_same_change(git::Repository& repository, const Revision& earlier, const Revision& later);

}  // namespace control_room
