#include "control_room/domain/notes.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "control_room/domain/ids.hpp"
#include "control_room/sys/format.hpp"

namespace control_room {
namespace {

auto review_order(const ReviewedDecision& decision) {
  return std::tuple(!decision.superseded_by.empty(), decision.confidence, -static_cast<int>(decision.impact));
}

constexpr std::array<std::pair<const char*, std::string Decision::*>, 6> decision_texts{
    {{"decision", &Decision::text},
     {"rationale", &Decision::rationale},
     {"evidence", &Decision::evidence},
     {"alternatives", &Decision::alternatives},
     {"uncertainty", &Decision::uncertainty},
     {"supersedesDecisionId", &Decision::supersedes}}};

}  // namespace

MentalModel change_model(MentalModel model, const Fields& changes) {
  for (const auto& [key, text] : model_fields) {
    if (changes.contains(key)) model.*text = field_text(changes, key);
  }
  return model;
}

Fields to_fields(const MentalModel& model) {
  Fields fields;
  for (const auto& [key, text] : model_fields) fields[key] = model.*text;
  return fields;
}

Decision read_decision(const Fields& fields) {
  Decision decision{
      .confidence = parse_name<Level>(field_text(fields, "confidence")).value_or(Level::High),
      .impact = parse_name<Level>(field_text(fields, "impact")).value_or(Level::High),
      .status = parse_name<DecisionStatus>(field_text(fields, "status")).value_or(DecisionStatus::Active)};
  for (const auto& [key, text] : decision_texts) decision.*text = field_text(fields, key);
  return decision;
}

Fields to_fields(const Decision& decision) {
  Fields fields;
  fields["confidence"] = name_of(decision.confidence);
  fields["impact"] = name_of(decision.impact);
  fields["status"] = name_of(decision.status);
  for (const auto& [key, text] : decision_texts) {
    if (!(decision.*text).empty()) fields[key] = decision.*text;
  }
  return fields;
}

std::string decision_id(std::size_t index) { return sys::format("D{:03}", index + 1); }

std::optional<std::size_t> find_decision(const Notes& notes, std::string_view id) {
  if (id.starts_with('D') || id.starts_with('d')) id.remove_prefix(1);
  const auto number = static_cast<std::size_t>(parse_positive(id).value_or(0));
  return number >= 1 && number <= notes.decisions.size() ? std::optional(number - 1) : std::nullopt;
}

ReviewedNotes review_notes(const Notes& notes) {
  ReviewedNotes reviewed;
  for (const auto& [key, text] : model_fields) {
    if (notes.baseline_model.*text != notes.final_model.*text) reviewed.changed_fields.emplace_back(key);
  }

  auto& decisions = reviewed.decisions;
  for (const auto& decision : notes.decisions) {
    decisions.push_back({decision, decision_id(decisions.size())});
    if (const auto earlier = find_decision(notes, decision.supersedes)) {
      decisions.at(*earlier).status = DecisionStatus::Superseded;
      decisions.at(*earlier).superseded_by = decisions.back().id;
    }
  }
  std::stable_sort(decisions.begin(), decisions.end(), [](const auto& left, const auto& right) {
    return review_order(left) < review_order(right);
  });
  for (const auto& decision : decisions) {
    if (decision.status == DecisionStatus::Unresolved)
      reviewed.unresolved_decision_ids.push_back(decision.id);
  }
  return reviewed;
}

}  // namespace control_room
