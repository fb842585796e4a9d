// Named texts: the form in which an event's options are stored. Code reads `Event`'s typed members instead.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace control_room {

using Fields = std::map<std::string, std::string, std::less<>>;

// Empty if there is no such field.
std::string field_text(const Fields& fields, std::string_view key);

// A list is stored one item to a line.
std::vector<std::string> field_list(const Fields& fields, std::string_view key);

}  // namespace control_room
