// From a command's options to an event.
#pragma once

#include "control_room/dispatch/invocation.hpp"
#include "control_room/domain/event_table.hpp"

namespace control_room {

// A protocol command only records its event. An everyday one also settles.
enum class Form { Protocol, Everyday };

Option option_for(const FieldSpec& field, Form form);

// Refuses an event that is malformed, or that this caller may not ask for.
Event read_event(Project& project, const Invocation& call, const EventSpec& spec, Form form);

// The options of `card`, which `add` and `schedule` take too, and the values that were given for them.
std::vector<Option> card_options();
Fields read_card_fields(const Invocation& call);

// A leading slash means the top of the project, so a full path would silently match nothing.
void require_relative_globs(const Project& project, const Card& card);

}  // namespace control_room
