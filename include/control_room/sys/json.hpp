// JSON, declared only. The library's full header is slow to compile, so it is included only where JSON is
// read or written, through json_fields.hpp.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace control_room {

using Json = nlohmann::ordered_json;

class JsonFields;

// One line of valid JSON that is safe on a terminal, whatever bytes its strings hold.
std::string to_text(const Json& value);

// Stands for `text`, which came from `to_text`, so that a long list need never be built as one value. It can
// only be a member of the outermost object.
Json already_written(std::string_view text);

// Throws if `text` is not JSON.
Json parse_json(std::string_view text);

// Gives a value for which `is_discarded` holds instead.
Json parse_json_or_discard(std::string_view text);

// These two are for other programs' JSON, which may lack any key. Our own is read into types.
// Null where `object` has no such key, or is no object.
const Json& member(const Json& object, const char* key);
// Empty if the key is missing or is not a string.
std::string text_at(const Json& object, const char* key);

}  // namespace control_room
