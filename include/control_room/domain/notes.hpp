// What a task's worker writes down: its mental model and its decisions.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace control_room {

// Named texts, keyed as in the JSON protocol.
using Fields = std::map<std::string, std::string, std::less<>>;

// Empty if there is no such field.
std::string field_text(const Fields& fields, std::string_view key);

inline constexpr std::array<std::string_view, 7> model_fields{
    "currentState", "desiredOutcome", "approach", "affectedAreas", "invariants", "nonGoals", "verification"};

struct Notes {
  Fields baseline_model;  // empty until the first is recorded
  Fields final_model;
  Fields card;
  std::vector<Fields> decisions;  // only ever appended to; the first is D001
};

std::string decision_id(std::size_t index);
// The index of the decision that `id` names, if it is in `notes`.
std::optional<std::size_t> find_decision(const Notes& notes, std::string_view id);

struct ReviewedDecision {
  std::string id;
  std::string status;  // active, unresolved or superseded
  std::string superseded_by;
  Fields fields;
};

struct ReviewPacket {
  std::vector<std::string> changed_fields;
  std::vector<std::string> unresolved_decision_ids;
  // Those that most need a reviewer come first: current ones, by rising confidence, then falling impact.
  std::vector<ReviewedDecision> decisions;
};

ReviewPacket review_packet(const Notes& notes);

}  // namespace control_room
