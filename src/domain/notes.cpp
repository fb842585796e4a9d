#include "control_room/domain/notes.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "control_room/domain/ids.hpp"

namespace control_room {
namespace {

int level(const ReviewedDecision& decision, std::string_view key) {
  const auto text = field_text(decision.fields, key);
  return text == "low" ? 0 : (text == "medium" ? 1 : 2);
}

auto review_order(const ReviewedDecision& decision) {
  return std::tuple(!decision.superseded_by.empty(), level(decision, "confidence"),
                    -level(decision, "impact"));
}

}  // namespace

std::string field_text(const Fields& fields, std::string_view key) {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

std::string decision_id(std::size_t index) { return fmt::format("D{:03}", index + 1); }

std::optional<std::size_t> find_decision(const Notes& notes, std::string_view id) {
  if (id.starts_with('D') || id.starts_with('d')) id.remove_prefix(1);
  const auto number = static_cast<std::size_t>(parse_positive(id).value_or(0));
  return number >= 1 && number <= notes.decisions.size() ? std::optional(number - 1) : std::nullopt;
}

ReviewPacket review_packet(const Notes& notes) {
  ReviewPacket packet;
  for (const auto key : model_fields) {
    if (field_text(notes.baseline_model, key) != field_text(notes.final_model, key)) {
      packet.changed_fields.emplace_back(key);
    }
  }

  auto& decisions = packet.decisions;
  for (const auto& fields : notes.decisions) {
    decisions.push_back({decision_id(decisions.size()), field_text(fields, "status"), "", fields});
    if (const auto earlier = find_decision(notes, field_text(fields, "supersedesDecisionId"))) {
      decisions.at(*earlier).status = "superseded";
      decisions.at(*earlier).superseded_by = decisions.back().id;
    }
  }
  std::stable_sort(decisions.begin(), decisions.end(), [](const auto& left, const auto& right) {
    return review_order(left) < review_order(right);
  });
  for (const auto& decision : decisions) {
    if (decision.status == "unresolved") packet.unresolved_decision_ids.push_back(decision.id);
  }
  return packet;
}

}  // namespace control_room
