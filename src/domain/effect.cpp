#include "control_room/domain/effect.hpp"

#include <algorithm>
#include <array>

namespace control_room {
namespace {

struct EffectRow {
  Effect effect;
  std::string_view name;  // stored in the log, so it never changes
  std::string_view wording;
};

constexpr std::array effect_rows{
    EffectRow{Effect::Rejected, "REJECTED"},
    EffectRow{Effect::ReturnedToPlanning, "RETURNED_TO_PLANNING", "is back in planning"},
    EffectRow{Effect::Synced, "SYNCED"},
    EffectRow{Effect::Resolved, "RESOLVED"},
    EffectRow{Effect::Reenqueued, "REENQUEUED"},
    EffectRow{Effect::Enqueued, "ENQUEUED"},
    EffectRow{Effect::RunIsolatedAlreadyActive, "RUN_ISOLATED_ALREADY_ACTIVE", "is already running"},
    EffectRow{Effect::RunNowAlreadyActive, "RUN_NOW_ALREADY_ACTIVE", "is already running"},
    EffectRow{Effect::RunIsolatedRequested, "RUN_ISOLATED_REQUESTED"},
    EffectRow{Effect::RunNowPrioritized, "RUN_NOW_PRIORITIZED"},
    EffectRow{Effect::RunNowEnqueued, "RUN_NOW_ENQUEUED"},
    EffectRow{Effect::Moved, "MOVED"},
    EffectRow{Effect::DependencyAlreadyPresent, "DEPENDENCY_ALREADY_PRESENT"},
    EffectRow{Effect::DependencyAdded, "DEPENDENCY_ADDED"},
    EffectRow{Effect::DependencyRemoved, "DEPENDENCY_REMOVED"},
    EffectRow{Effect::DependencyAlreadyAbsent, "DEPENDENCY_ALREADY_ABSENT"},
    EffectRow{Effect::UserInputAlreadyRequested, "USER_INPUT_ALREADY_REQUESTED",
              "is already waiting for the user's answer"},
    EffectRow{Effect::UserInputRequested, "USER_INPUT_REQUESTED", "is waiting for the user's answer"},
    EffectRow{Effect::UserInputReceived, "USER_INPUT_RECEIVED", "has its answer"},
    EffectRow{Effect::UserInputAlreadyReceived, "USER_INPUT_ALREADY_RECEIVED",
              "was not waiting for an answer"},
    EffectRow{Effect::MentalModelRecorded, "MENTAL_MODEL_RECORDED", "has its mental model recorded"},
    EffectRow{Effect::CardRecorded, "CARD_RECORDED", "has its card recorded"},
    EffectRow{Effect::DecisionRecorded, "DECISION_RECORDED"},
    EffectRow{Effect::ReviewAlreadyRecorded, "REVIEW_ALREADY_RECORDED", "is still in review"},
    EffectRow{Effect::ReviewReady, "REVIEW_READY", "is ready for review"},
    EffectRow{Effect::Resumed, "RESUMED"},
    EffectRow{Effect::ReworkAlreadyStarted, "REWORK_ALREADY_STARTED", "is already running"},
    EffectRow{Effect::ReworkStarted, "REWORK_STARTED", "is running again"},
    EffectRow{Effect::ApprovalAlreadyRecorded, "APPROVAL_ALREADY_RECORDED", "was already approved"},
    EffectRow{Effect::Approved, "APPROVED"},
    EffectRow{Effect::CancellationAlreadyRecorded, "CANCELLATION_ALREADY_RECORDED", "was already canceled"},
    EffectRow{Effect::Canceled, "CANCELED", "is canceled"},
    EffectRow{Effect::BlockAlreadyRecorded, "BLOCK_ALREADY_RECORDED", "was already blocked"},
    EffectRow{Effect::Blocked, "BLOCKED", "is blocked"},
    EffectRow{Effect::Reopened, "REOPENED", "is back in planning"},
    EffectRow{Effect::UndoAlreadyRecorded, "UNDO_ALREADY_RECORDED"},
    EffectRow{Effect::UndoRecorded, "UNDO_RECORDED"},
};

const EffectRow& row_of(Effect effect) {
  return *std::find_if(effect_rows.begin(), effect_rows.end(),
                       [&](const EffectRow& row) { return row.effect == effect; });
}

}  // namespace

std::string_view name_of(Effect effect) { return row_of(effect).name; }

std::optional<Effect> parse_effect(std::string_view name) {
  for (const auto& row : effect_rows) {
    if (row.name == name) return row.effect;
  }
  return std::nullopt;
}

std::string_view wording_of(Effect effect) { return row_of(effect).wording; }

}  // namespace control_room
