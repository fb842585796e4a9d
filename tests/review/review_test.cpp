// Mental models, decisions and the packet that presents them.
#include "support/replies.hpp"

namespace control_room::test {

TEST_CASE_METHOD(Sandbox, "A packet compares the first mental model with the last") {
  const auto ann = join(*this, "ann");
  check_members(ok({"review-packet"}, ann), parse_json(R"({"taskId": "T0001", "baseline": null, "final": null,
      "changedFields": [], "decisionCount": 0, "unresolvedDecisionIds": [], "decisions": []})"));
  CHECK(has(at(refused({"model", "--approach", "A file"}, ann), "/error/hint"), "--non-goals"));
  ok(Words{"model"} + model_options(), ann);
  ok({"model", "--approach", "A file,\n\tappended to"}, ann);

  const auto baseline =
      parse_json(R"({"currentState": "No log", "desiredOutcome": "A log", "approach": "A table",
      "affectedAreas": "auth", "invariants": "Order", "nonGoals": "Export", "verification": "Tests"})");
  auto latest = baseline;
  latest["approach"] = "A file,\n\tappended to";
  const auto packet = at(ok({"enqueue"}, ann), "/result/reviewPacket");
  check_members(packet, {{"baseline", baseline}, {"final", latest}, {"changedFields", Json{"approach"}}});
  CHECK(ok({"status"}, ann).at("reviewPacket") == packet);
}

TEST_CASE_METHOD(Sandbox, "A superseded decision stays in the log behind the current ones") {
  const auto id = add();
  const auto decide = [&](const Words& options) {
    return at(ok(Words{"decide", id} + options), "/result/decisionId");
  };
  CHECK(decide(decision_options("low", "high") + Words{"--status", "unresolved"}) == "D001");
  CHECK(decide(decision_options()) == "D002");
  refused(Words{"decide", id, "--supersedes", "D009"} + decision_options());
  refused(Words{"decide", id, "--status", "superseded"} + decision_options());
  CHECK(decide(decision_options("medium") + Words{"--supersedes", "D001", "--status", "unresolved",
                                                  "--alternatives", "Two", "--uncertainty", "Size"}) ==
        "D003");

  const auto packet = ok({"review-packet", "--task", id});
  check_members(packet, {{"decisionCount", 3}, {"unresolvedDecisionIds", Json{"D003"}}});
  CHECK(column(packet.at("decisions"), "status") == Words{"unresolved", "active", "superseded"});
  check_members(at(packet, "/decisions/0"), parse_json(R"({"decisionId": "D003", "decision": "One table",
      "rationale": "Simpler", "confidence": "medium", "impact": "low", "evidence": "schema.sql",
      "alternatives": "Two", "uncertainty": "Size", "supersedesDecisionId": "D001", "supersededByDecisionId": null})"));
  check_members(at(packet, "/decisions/2"), {{"supersededByDecisionId", "D003"}, {"uncertainty", nullptr}});
  CHECK(at(ok(Words{"decide", add()} + decision_options()), "/result/decisionId") == "D001");
}

TEST_CASE_METHOD(Sandbox, "Review lists the changed files and neither stages nor commits them") {
  write("notes.txt", "mine\n");
  const auto id = start_shared();
  write("a.txt", "new\n");
  write("src/new.txt", "new\n");
  fs::remove(repo / "b.txt");
  const auto before = changes();

  const auto result = ok({"review", id, "--summary", "Renewed", "-m", "Renew a"}).at("result");
  check_members(result, {{"summary", "Renewed"}, {"commitMessage", "Renew a"}});
  check_members(result.at("reviewPacket"), {{"changedFiles", Json{"a.txt", "b.txt", "src/new.txt"}},
                                            {"preexistingFiles", Json{"notes.txt"}}});
  CHECK(changes() == before);
  CHECK(git({"rev-list", "--count", "HEAD"}) == "1");
}

TEST_CASE_METHOD(Sandbox, "Rework keeps the workspace and the proposed subject") {
  const auto id = start_isolated();
  auto before = task(id);
  before["revision"] = 1;
  write(worktree(id) / "a.txt", "new\n");
  ok({"review", id, "-m", "Renew a"});
  CHECK(at(ok({"rework", id, "--summary", "Renew b too"}), "/result/summary") == "Renew b too");
  CHECK(task(id) == before);
  CHECK(changes(worktree(id)) == " M a.txt");
  ok({"approve", id});
  CHECK(git({"log", "-1", "--format=%s"}) == "Renew a");
}

TEST_CASE_METHOD(Sandbox, "A task that is taken up again keeps its notes and dependencies and history") {
  const auto way = GENERATE(std::pair(Words{"approve", "--pause"}, "resume"),
                            std::pair(Words{"approve"}, "reopen"), std::pair(Words{"cancel"}, "reopen"));
  ok({"approve", start_shared()});
  const auto ann = join(*this, "ann");
  ok({"depend", "--on", "T1"}, ann);
  ok(Words{"model"} + model_options(), ann);
  ok(Words{"decide"} + decision_options(), ann);
  const auto planned = ok({"status"}, ann);
  ok({"run", "--isolated"}, ann);
  ok(way.first, ann);
  ok({way.second}, ann);

  auto again = ok({"status"}, ann);
  CHECK(again.at("landings").size() == (way.first.front() == "approve" ? 1 : 0));
  again["landings"].clear();
  CHECK(again == planned);
  CHECK(has(run({"log"}, ann).out, "One table"));
}

}  // namespace control_room::test
