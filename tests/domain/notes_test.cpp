#include "memory_records.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;
using Texts = std::vector<std::string>;

Texts ids_of(const ReviewPacket& packet) {
  Texts ids;
  ids.reserve(packet.decisions.size());
  for (const auto& each : packet.decisions) ids.push_back(each.id);
  return ids;
}

}  // namespace

TEST_CASE("A packet puts the least sure and most weighty current decisions first") {
  const auto packet = review_packet({.decisions = {
                                         decision("high", "high"),
                                         decision("low", "high", {{"status", "unresolved"}}),
                                         decision("medium", "low"),
                                         decision("low", "low", {{"status", "unresolved"}}),
                                         decision("low", "medium"),
                                         decision("medium", "low", {{"supersedesDecisionId", "D002"}}),
                                         decision("low", "high"),
                                     }});
  REQUIRE(ids_of(packet) == Texts{"D007", "D005", "D004", "D003", "D006", "D001", "D002"});
  CHECK(packet.unresolved_decision_ids == Texts{"D004"});
  CHECK(packet.decisions.back().status == "superseded");
  CHECK(packet.decisions.back().superseded_by == "D006");
}

TEST_CASE("Equal decisions stay in order past three digits") {
  const auto ids = ids_of(review_packet({.decisions = std::vector(1001, decision())}));
  CHECK(Texts(ids.end() - 3, ids.end()) == Texts{"D999", "D1000", "D1001"});
}

TEST_CASE("Only a current decision can be superseded") {
  MemoryRecords records;
  const auto id = records.add();
  const auto supersede = [&](const char* earlier) {
    return records.send(Kind::Decide, id, decision("high", "low", {{"supersedesDecisionId", earlier}}));
  };
  CHECK(supersede("D001") == "UNKNOWN_DECISION");
  records.send(Kind::Decide, id, decision());
  CHECK(supersede("D001") == "DECISION_RECORDED");
  for (const char* bad : {"D001", "D000", "D003", "first"}) CHECK(supersede(bad) == "UNKNOWN_DECISION");
  CHECK(supersede("D002") == "DECISION_RECORDED");
  CHECK(records.load_notes(id).decisions.front() == decision());
}

TEST_CASE("The first mental model is whole and stays as the baseline") {
  MemoryRecords records;
  const auto id = records.add();
  CHECK(records.send(Kind::Model, id, {{"approach", "Other"}}) == "INVALID_ARGUMENT");
  records.send(Kind::Model, id, whole_model());
  CHECK(review_packet(records.load_notes(id)).changed_fields.empty());

  records.send(Kind::Model, id, {{"nonGoals", "Other"}, {"approach", "Other"}});
  records.send(Kind::Model, id, {{"currentState", "Other"}, {"approach", "as planned"}});
  CHECK(records.load_notes(id).baseline_model == whole_model());
  CHECK(review_packet(records.load_notes(id)).changed_fields == Texts{"currentState", "nonGoals"});
}

TEST_CASE("A task with a thread needs a mental model for review") {
  MemoryRecords records;
  const auto id = records.add("thread");
  records.send(Kind::Run, id);
  records.start(id);
  CHECK(records.send(Kind::Review, id) == "MENTAL_MODEL_REQUIRED");
  records.send(Kind::Model, id, whole_model());
  CHECK(records.send(Kind::Review, id) == "REVIEW_READY");
}

}  // namespace control_room::test
