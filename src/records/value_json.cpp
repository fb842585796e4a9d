#include "control_room/records/value_json.hpp"

namespace control_room {

void to_json(Json& json, TaskId id) { json = id.text(); }
void from_json(const Json& json, TaskId& id) { id = TaskId::require(json.get<std::string>()); }

void to_json(Json& json, const ObjectId& id) { json = id.hex; }
void from_json(const Json& json, ObjectId& id) { json.get_to(id.hex); }

void to_json(Json& json, TaskState state) { json = name_of(state); }

void to_json(Json& json, const Error& error) {
  json = {{"code", name_of(error.code())}, {"message", error.what()}, {"hint", error.hint()}};
}

void from_json(const Json& json, Error& error) {
  error = {parse_error_code(json.at("code").get<std::string>()).value_or(ErrorCode::Internal),
           json.at("message").get<std::string>(), json.at("hint").get<std::string>()};
}

}  // namespace control_room
