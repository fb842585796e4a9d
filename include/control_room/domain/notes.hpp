// What is written down about a task: its card, and its worker's mental model and decisions.
#pragma once

#include "control_room/domain/card.hpp"
#include "control_room/sys/enum_names.hpp"

namespace control_room {

struct MentalModel {
  std::string current_state;
  std::string desired_outcome;
  std::string approach;
  std::string affected_areas;
  std::string invariants;
  std::string non_goals;
  std::string verification;

  bool operator==(const MentalModel&) const = default;
  [[nodiscard]] bool empty() const { return *this == MentalModel(); }
};

struct ModelField {
  const char* key;
  std::string MentalModel::*text;
};

inline constexpr std::array<ModelField, 7> model_fields{{{"currentState", &MentalModel::current_state},
                                                         {"desiredOutcome", &MentalModel::desired_outcome},
                                                         {"approach", &MentalModel::approach},
                                                         {"affectedAreas", &MentalModel::affected_areas},
                                                         {"invariants", &MentalModel::invariants},
                                                         {"nonGoals", &MentalModel::non_goals},
                                                         {"verification", &MentalModel::verification}}};

// `model`, with the parts that `changes` names replaced.
MentalModel change_model(MentalModel model, const Fields& changes);
Fields to_fields(const MentalModel& model);

enum class Level { Low, Medium, High };
constexpr auto names_of(Level) { return std::array{"low", "medium", "high"}; }

enum class DecisionStatus { Active, Unresolved, Superseded };
constexpr auto names_of(DecisionStatus) { return std::array{"active", "unresolved", "superseded"}; }

struct Decision {
  std::string text;
  std::string rationale;
  std::string evidence;
  std::string alternatives;
  std::string uncertainty;
  Level confidence = Level::High;
  Level impact = Level::High;
  DecisionStatus status = DecisionStatus::Active;
  std::string supersedes;  // the ID of an earlier one
};

Decision read_decision(const Fields& fields);
Fields to_fields(const Decision& decision);

struct Notes {
  MentalModel baseline_model;  // empty until the first is recorded
  MentalModel final_model;
  Card card;
  std::vector<Decision> decisions;  // only ever appended to; the first is D001
};

std::string decision_id(std::size_t index);

// The index of the decision that `id` names, if it is in `notes`.
std::optional<std::size_t> find_decision(const Notes& notes, std::string_view id);

struct ReviewedDecision : Decision {
  std::string id;
  std::string superseded_by;
};

// The notes, arranged for a reviewer.
struct ReviewedNotes {
  std::vector<std::string> changed_fields;
  std::vector<std::string> unresolved_decision_ids;
  // Those that most need a reviewer come first: current ones, by rising confidence, then falling impact.
  std::vector<ReviewedDecision> decisions;
};

ReviewedNotes review_notes(const Notes& notes);

}  // namespace control_room
