#include "control_room/domain/log_entry.hpp"

#include "control_room/domain/event_table.hpp"
#include "control_room/sys/error.hpp"

namespace control_room {

std::optional<EventKind> LogEntry::event_kind() const {
  const auto* spec = find_event_spec(kind);
  return spec == nullptr ? std::nullopt : std::optional(spec->kind);
}

Event LogEntry::event() const {
  const auto* spec = find_event_spec(kind);
  if (spec == nullptr)
    throw Error(ErrorCode::UnknownEvent, "This ControlRoom has no event " + kind + ".",
                "Make the request again.");
  return {spec->kind, task, payload, sequence};
}

}  // namespace control_room
