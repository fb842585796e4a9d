#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;
using Texts = std::vector<std::string>;

Texts ids_of(const ReviewedNotes& packet) {
  Texts ids;
  ids.reserve(packet.decisions.size());
  for (const auto& each : packet.decisions) ids.push_back(each.id);
  return ids;
}

ReviewedNotes review_decisions(const std::vector<Fields>& decisions) {
  Notes notes;
  for (const auto& fields : decisions) notes.decisions.push_back(read_decision(fields));
  return review_notes(notes);
}

}  // namespace

TEST_CASE("A packet puts the least sure and most weighty current decisions first") {
  const auto packet = review_decisions({
      decision("high", "high"),
      decision("low", "high", {{"status", "unresolved"}}),
      decision("medium", "low"),
      decision("low", "low", {{"status", "unresolved"}}),
      decision("low", "medium"),
      decision("medium", "low", {{"supersedesDecisionId", "D002"}}),
      decision("low", "high"),
  });
  REQUIRE(ids_of(packet) == Texts{"D007", "D005", "D004", "D003", "D006", "D001", "D002"});
  CHECK(packet.unresolved_decision_ids == Texts{"D004"});
  CHECK(packet.decisions.back().status == DecisionStatus::Superseded);
  CHECK(packet.decisions.back().superseded_by == "D006");
}

TEST_CASE("Equal decisions stay in order past three digits") {
  const auto ids = ids_of(review_decisions(std::vector(1001, decision())));
  CHECK(Texts(ids.end() - 3, ids.end()) == Texts{"D999", "D1000", "D1001"});
}

TEST_CASE("Only a current decision can be superseded") {
  MemoryTasks tasks;
  const auto id = tasks.add();
  const auto supersede = [&](const char* earlier) {
    return tasks.send(Kind::Decide, id, decision("high", "low", {{"supersedesDecisionId", earlier}}));
  };
  CHECK(supersede("D001") == "UNKNOWN_DECISION");
  tasks.send(Kind::Decide, id, decision());
  CHECK(supersede("D001") == "DECISION_RECORDED");
  for (const char* bad : {"D001", "D000", "D003", "first"}) CHECK(supersede(bad) == "UNKNOWN_DECISION");
  CHECK(supersede("D002") == "DECISION_RECORDED");
  CHECK(to_fields(tasks.load_notes(id).decisions.front()) == decision());
}

TEST_CASE("The first mental model is whole and stays as the baseline") {
  MemoryTasks tasks;
  const auto id = tasks.add();
  CHECK(tasks.send(Kind::Model, id, {{"approach", "Other"}}) == "INVALID_ARGUMENT");
  tasks.send(Kind::Model, id, whole_model());
  CHECK(review_notes(tasks.load_notes(id)).changed_fields.empty());

  tasks.send(Kind::Model, id, {{"nonGoals", "Other"}, {"approach", "Other"}});
  tasks.send(Kind::Model, id, {{"currentState", "Other"}, {"approach", "as planned"}});
  CHECK(to_fields(tasks.load_notes(id).baseline_model) == whole_model());
  CHECK(review_notes(tasks.load_notes(id)).changed_fields == Texts{"currentState", "nonGoals"});
}

TEST_CASE("A task with a thread needs a mental model for review") {
  MemoryTasks tasks;
  const auto id = tasks.add("thread");
  tasks.send(Kind::Run, id);
  tasks.start(id);
  CHECK(tasks.send(Kind::Review, id) == "MENTAL_MODEL_REQUIRED");
  tasks.send(Kind::Model, id, whole_model());
  CHECK(tasks.send(Kind::Review, id) == "REVIEW_READY");
}

}  // namespace control_room::test
