#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace control_room {

using Json = nlohmann::ordered_json;

// One line of valid JSON that is safe on a terminal, whatever bytes its strings hold.
std::string to_text(const Json& value);
Json parse_json(std::string_view text);
// The protocol writes an absent value as null.
Json text_or_null(std::string_view text);
// Null where `object` has no such key, or is no object.
const Json& member(const Json& object, const char* key);

// Empty if the key is missing or is not a string.
std::string text_at(const Json& object, const char* key);

}  // namespace control_room
