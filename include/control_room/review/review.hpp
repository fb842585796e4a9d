// Presenting a revision, with what a reviewer should know about it.
#pragma once

#include "control_room/records/review_record.hpp"
#include "control_room/records/revision_record.hpp"

namespace control_room {

struct PreparedReview {
  std::optional<Revision> revision;  // held; nothing if the workspace could not be read
  Selection selection;
  ReviewRecord record;
};

PreparedReview prepare_review(Project& project, const Task& task, const Event& request);
// Call inside the transaction that applies the request.
void store_review(Project& project, Task& task, PreparedReview review);

}  // namespace control_room
