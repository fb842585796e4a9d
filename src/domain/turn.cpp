#include "control_room/domain/turn.hpp"

#include "control_room/sys/error.hpp"

namespace control_room {

bool needs_user(EventKind kind) {
  return is_approval(kind) || kind == EventKind::Cancel || kind == EventKind::Exclude;
}

void require_user(const Turn& turn, const std::string& caller, EventKind kind, const Task& task) {
  const auto id = task.id.text();
  const bool approval = is_approval(kind);
  const auto ask = std::string("Ask the user to type ") + (approval ? "Approve" : "Cancel") + " in " + id +
                   "'s own thread, or to run `control-room " + std::string(spec_of(kind).everyday) + " " +
                   id + "` in a terminal.";
  if (approval && caller != task.thread_id)
    throw Error("NOT_PERMITTED", "Only " + id + "'s own thread can approve it.", ask);
  if (!turn.open || !turn.typed)
    throw Error("NOT_TYPED_BY_USER", "This turn did not begin with a message that the user typed.", ask);
  if (approval && turn.edited_files && !turn.mentions_approval) {
    throw Error("NOT_TYPED_BY_USER",
                "Files were edited in this turn, and the user's message did not say \"approve\".", ask);
  }
}

}  // namespace control_room
