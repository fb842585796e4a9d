// Every request that can change a task. A kind is defined once, in one row; its protocol command, everyday
// command, options, help and validation all follow from that row.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/ledger.hpp"

namespace control_room {

enum class EventKind {
  Enqueue,
  Plan,
  Run,
  RunIsolated,
  Move,
  AddDependency,
  RemoveDependency,
  Ask,
  Answered,
  Model,
  Decide,
  Review,
  Rework,
  Approve,
  ApproveAndPause,
  Cancel,
  Exclude,
  Block,
  Resume,
  Reopen,
  Sync,
  Resolve,
  Card,
};

inline bool is_approval(EventKind kind) {
  return kind == EventKind::Approve || kind == EventKind::ApproveAndPause;
}

struct Event {
  EventKind kind = EventKind::Enqueue;
  TaskId task;
  Fields payload;
  std::int64_t sequence = 0;
};

enum class FieldType {
  Line,
  Text,
  Task,
  Position,
  Choice,
  Flag,
  Path,
  Lines,
  Globs,
  Paths
};  // the last three repeat
enum class Need { Optional, Required, RequiredInProtocol };

struct FieldSpec {
  std::string_view key;
  std::string_view option;
  FieldType type = FieldType::Text;
  Need need = Need::Optional;
  std::string_view help;
  std::size_t limit = 0;
  std::string_view choices;          // separated by |
  std::string_view everyday_option;  // where it differs from `option`
};

struct EventSpec {
  EventKind kind = EventKind::Enqueue;
  std::string_view name;      // in the event log
  std::string_view protocol;  // the command that only records it, if there is one
  std::string_view everyday;  // the command that records and settles it
  std::string_view selector;  // the option that picks this kind, where two share an everyday command
  std::string_view summary;
  std::string_view example;
  std::vector<TaskState> states;
  std::vector<FieldSpec> fields;
};

const std::vector<EventSpec>& event_specs();
const EventSpec& spec_of(EventKind kind);
const EventSpec* find_event_spec(std::string_view name);

// The value as it is stored, or a refusal that names `label`.
std::string require_field(const FieldSpec& field, std::string_view label, std::string_view value);

}  // namespace control_room
