#pragma once

#include "control_room/records/review_record.hpp"

namespace control_room {

// All that a reviewer is given about a task.
struct ReviewPacket {
  TaskId task;
  Notes notes;
  ReviewedNotes reviewed;
  // These two are given only while the task is in review.
  std::optional<ReviewRecord> review;
  std::optional<std::string> proposed_subject;
};

ReviewPacket load_review_packet(Project& project, const Task& task);

}  // namespace control_room
