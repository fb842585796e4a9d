#include "support/replies.hpp"

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::test {

void check_members(const Json& object, const Json& expected) {
  REQUIRE(expected.is_object());
  for (const auto& member : expected.items()) {
    INFO(member.key() << " in " << to_text(object));
    REQUIRE(object.contains(member.key()));
    CHECK(object.at(member.key()) == member.value());
  }
}

void check_keys(const Json& object, const std::string& keys) {
  for (const auto key : sys::split(keys, ' ')) {
    INFO(key << " in " << to_text(object));
    CHECK(object.contains(std::string(key)));
  }
}

Words column(const Json& items, const char* key) {
  Words texts;
  for (const auto& item : items) texts.push_back(item.at(key).get<std::string>());
  return texts;
}

Words queue_order(const Sandbox& sandbox) { return column(sandbox.ok({"queue"}).at("queue"), "taskId"); }

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

From join(const Sandbox& sandbox, const std::string& thread) {
  From caller{thread};
  sandbox.ok({"join", thread}, caller);
  return caller;
}

Words model_options() {
  return {"--current-state",  "No log", "--desired-outcome", "A log", "--approach",  "A table",
          "--affected-areas", "auth",   "--invariants",      "Order", "--non-goals", "Export",
          "--verification",   "Tests"};
}

Words decision_options(const std::string& confidence, const std::string& impact) {
  return {"--decision", "One table",    "--rationale", "Simpler",  "--evidence",
          "schema.sql", "--confidence", confidence,    "--impact", impact};
}

Listing list_files(const fs::path& folder) {
  Listing listing;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    listing[entry.path().lexically_relative(folder).string()] =
        entry.is_regular_file() ? sys::sha256_hex(sys::find_file_text(entry.path()).value_or("")) : "";
  }
  return listing;
}

}  // namespace control_room::test
