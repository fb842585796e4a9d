// Presenting a revision, with what a reviewer should know about it.
#pragma once

#include "control_room/domain/selection.hpp"
#include "revisions.hpp"

namespace control_room::engine {

// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct Review {
  std::optional<Revision> revision;  // held; nothing if the workspace could not be read
  Selection selection;
  bool is_repeat = false;  // the task is in review already
  Json packet;             // the keys that the review adds to the packet
};

Review prepare_review(Project& project, const Task& task, const Fields& payload);
// Call inside the transaction that applies the request.
void store_review(Project& project, Task& task, Review review, const Fields& payload);

}  // namespace control_room::engine
