// Short ways to act as a Codex thread, and to read what the program answers.
#pragma once

#include <map>
#include <string>

#include "support/sandbox.hpp"

namespace control_room::test {

// The value at a JSON pointer, such as "/result/action". A missing key throws.
inline Json at(const Json& reply, const std::string& pointer) {
  return reply.at(Json::json_pointer(pointer));
}
inline Json action_of(const Json& reply) { return at(reply, "/result/action"); }
inline Json code_of(const Json& reply) { return at(reply, "/error/code"); }

// Checks the named members and ignores the others, since keys may be added to any reply.
void check_members(const Json& object, const Json& expected);
// `keys` are separated by spaces.
void check_keys(const Json& object, const std::string& keys);
// One text member of each item.
Words column(const Json& items, const char* key);
Words queue_order(const Sandbox& sandbox);
Words operator+(Words left, const Words& right);

// Registers `thread`, with a task named after it, and returns that thread as a caller.
From join(const Sandbox& sandbox, const std::string& thread);
Words model_options();
Words decision_options(const std::string& confidence = "high", const std::string& impact = "low");

// Each path below `folder`, with a hash of each file's bytes.
using Listing = std::map<std::string, std::string>;
Listing list_files(const fs::path& folder);

}  // namespace control_room::test
