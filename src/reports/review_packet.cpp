#include "control_room/reports/review_packet.hpp"

namespace control_room {

ReviewPacket load_review_packet(Project& project, const Task& task) {
  ReviewPacket packet{task.id, project.load_notes(task.id)};
  packet.reviewed = review_notes(packet.notes);
  if (task.state != TaskState::Review) return packet;
  packet.review = find_review(project, task.id);
  packet.proposed_subject = task.proposed_subject;
  return packet;
}

}  // namespace control_room
