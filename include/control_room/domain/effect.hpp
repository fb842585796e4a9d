// What applying an event did. The protocol calls this its `action`.
#pragma once

#include <optional>
#include <string_view>

namespace control_room {

enum class Effect {
  Rejected,
  ReturnedToPlanning,
  Synced,
  Resolved,
  Reenqueued,
  Enqueued,
  RunIsolatedAlreadyActive,
  RunNowAlreadyActive,
  RunIsolatedRequested,
  RunNowPrioritized,
  RunNowEnqueued,
  Moved,
  DependencyAlreadyPresent,
  DependencyAdded,
  DependencyRemoved,
  DependencyAlreadyAbsent,
  UserInputAlreadyRequested,
  UserInputRequested,
  UserInputReceived,
  UserInputAlreadyReceived,
  MentalModelRecorded,
  CardRecorded,
  DecisionRecorded,
  ReviewAlreadyRecorded,
  ReviewReady,
  Resumed,
  ReworkAlreadyStarted,
  ReworkStarted,
  ApprovalAlreadyRecorded,
  Approved,
  CancellationAlreadyRecorded,
  Canceled,
  BlockAlreadyRecorded,
  Blocked,
  Reopened,
  UndoAlreadyRecorded,
  UndoRecorded,
};

std::string_view name_of(Effect effect);
std::optional<Effect> parse_effect(std::string_view name);

// What follows the task's ID when a person is told, as "is canceled". Empty if it takes more than that to
// say.
std::string_view wording_of(Effect effect);

}  // namespace control_room
