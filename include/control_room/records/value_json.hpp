// The JSON of the small values that records and replies are made of.
#pragma once

#include "control_room/domain/ids.hpp"
#include "control_room/domain/states.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room {

void to_json(Json& json, TaskId id);
void from_json(const Json& json, TaskId& id);

void to_json(Json& json, const ObjectId& id);
void from_json(const Json& json, ObjectId& id);

void to_json(Json& json, TaskState state);

// {code, message, hint}
void to_json(Json& json, const Error& error);
void from_json(const Json& json, Error& error);

}  // namespace control_room
