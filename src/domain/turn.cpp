#include "control_room/domain/turn.hpp"

#include "control_room/domain/event_table.hpp"
#include "control_room/sys/format.hpp"

namespace control_room {

Refusal admit_as_users(const Turn& turn, const std::string& caller, EventKind kind, const Task& task) {
  const auto id = task.id.text();
  const bool approval = is_approval(kind);
  const auto ask = std::string("Ask the user to type ") +
                   (approval ? "Approve" : (moves_base(kind) ? "Undo" : "Cancel")) + " in " + id +
                   "'s own thread, or to run `control-room " + std::string(spec_of(kind).everyday) + " " +
                   id + "` in a terminal.";
  if (moves_base(kind) && caller != task.thread_id)
    return Error(ErrorCode::NotPermitted,
                 sys::format("Only {}'s own thread can {} it.", id, spec_of(kind).everyday), ask);
  if (!turn.open || !turn.typed)
    return Error(ErrorCode::NotTypedByUser, "This turn did not begin with a message that the user typed.",
                 ask);
  if (approval && turn.edited_files && !turn.mentions_approval) {
    return Error(ErrorCode::NotTypedByUser,
                 "Files were edited in this turn, and the user's message did not say \"approve\".", ask);
  }
  return std::nullopt;
}

}  // namespace control_room
