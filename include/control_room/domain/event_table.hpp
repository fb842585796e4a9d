// Every request that can change a task. A kind is defined once, in one row; its protocol command, everyday
// command, options, help and validation all follow from that row.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/event.hpp"
#include "control_room/domain/states.hpp"

namespace control_room {

// `Place` is a task in the queue, and `References` are lines that may be paths. The last four repeat.
enum class FieldType {
  Line,
  Text,
  Task,
  Place,
  Position,
  Choice,
  Flag,
  Path,
  Lines,
  References,
  Globs,
  Paths
};
enum class Presence { Optional, Required, RequiredInProtocol };

struct FieldSpec {
  std::string_view key;
  std::string_view option;
  FieldType type = FieldType::Text;
  Presence presence = Presence::Optional;
  std::string_view help;
  std::size_t limit = 0;
  std::string_view choices;          // separated by |
  std::string_view everyday_option;  // where it differs from `option`
  std::string_view short_option;
  bool terminal_only = false;
  bool is_for_one_task = false;  // it cannot be given for several tasks at once
};

struct EventTraits {
  bool arranges_queue = false;
  bool is_action = false;       // a task lists it among its `actions`, where it applies
  bool needs_user = false;      // in Codex, only a message that the user typed can ask for it
  bool is_for_agents = false;   // an unattended agent may ask for it, on its own task
  bool starts_agent = false;    // it can set the task's agent to work, which only the user may do
  bool needs_git_work = false;  // its caller waits until the Git work that follows is done
  bool takes_several = false;   // its everyday command can name several tasks
};

struct EventSpec {
  EventKind kind = EventKind::Enqueue;
  std::string_view name;      // in the event log
  std::string_view protocol;  // the command that only records it, if there is one
  std::string_view everyday;  // the command that records and settles it
  std::string_view selector;  // the option that picks this kind, where two share an everyday command
  std::string_view summary;
  std::string_view example;
  EventTraits traits;
  std::vector<TaskState> states;         // in which it applies
  std::vector<TaskState> repeat_states;  // in which it is accepted only as a repeat
  std::vector<FieldSpec> fields;
};

const std::vector<EventSpec>& event_specs();
const EventSpec& spec_of(EventKind kind);
const EventSpec* find_event_spec(std::string_view name);

// The value as it is stored, or a refusal that names `label`.
std::string require_field(const FieldSpec& field, std::string_view label, std::string_view value);

}  // namespace control_room
