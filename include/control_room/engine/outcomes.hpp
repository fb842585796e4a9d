// What Git steps append to the event log, as the `kind` of each entry.
#pragma once

namespace control_room::engine::outcome {

inline constexpr const char* started = "STARTED";
inline constexpr const char* not_started = "START_FAILED";
inline constexpr const char* landed = "LANDED";
inline constexpr const char* conflicted = "APPROVAL_CONFLICTED";
inline constexpr const char* returned = "APPROVAL_RETURNED";
inline constexpr const char* released = "WORKSPACE_RELEASED";
inline constexpr const char* synced = "WORKSPACE_SYNCED";
inline constexpr const char* set_up = "WORKSPACE_SET_UP";
inline constexpr const char* resolved = "CONFLICT_RESOLVED";
inline constexpr const char* failed = "STEP_FAILED";

}  // namespace control_room::engine::outcome
