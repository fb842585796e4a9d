// `titleUpdates` holds exactly the titles that differ from those last handed out.
#include "support/replies.hpp"

namespace control_room::test {
namespace {

Words updates(const Json& reply) { return column(reply.at("titleUpdates"), "title"); }

std::string waiting(const std::string& rest) { return "\u2B55\uFE0F " + rest; }

}  // namespace

TEST_CASE_METHOD(Sandbox, "A title follows its task through every change of state") {
  const From ann{"ann"};
  const std::vector<std::pair<Words, Words>> steps{
      {{"join", "Log"}, {"\u26AA\uFE0F T0001 - Log"}},
      {{"join", "Log"}, {}},
      {Words{"model"} + model_options(), {}},
      {{"enqueue"}, {"🔴 T0001 - Log"}},
      {{"ask"}, {"👉 T0001 - Log"}},
      {{"ask"}, {}},
      {{"answered"}, {"🔴 T0001 - Log"}},
      {{"ask"}, {"👉 T0001 - Log"}},
      {{"review"}, {"💪 T0001 - Log"}},
      {{"rework"}, {"🔴 T0001 - Log"}},
      {{"block", "--reason", "No key"}, {"❌ T0001 - Log"}},
      {{"resume"}, {"🔴 T0001 - Log"}},
      {{"approve", "--pause"}, {"\u23F8\uFE0F T0001 - Log"}},
      {{"resume"}, {"\u26AA\uFE0F T0001 - Log"}},
      {{"run", "--isolated"}, {"🔴 T0001 - Log"}},
      {{"approve"}, {"🟢 T0001 - Log"}},
      {{"reopen"}, {"\u26AA\uFE0F T0001 - Log"}},
      {{"cancel"}, {"Log"}},
  };
  for (const auto& step : steps) {
    CAPTURE(step.first);
    CHECK(updates(ok(step.first, ann)) == step.second);
  }
}

TEST_CASE_METHOD(Sandbox, "Only the tasks whose position changed are retitled and in order of number") {
  start_shared();
  for (const char* thread : {"b", "c", "d", "e", "f", "g", "h", "i", "j", "k"})
    ok({"enqueue"}, join(*this, thread));
  const auto last = join(*this, "l");
  CHECK(ok({"enqueue"}, last).at("titleUpdates") ==
        Json::array({{{"taskId", "T0012"}, {"threadId", "l"}, {"title", waiting("①① T0012 - l")}}}));
  CHECK(updates(ok({"enqueue"}, last)).empty());
  CHECK(updates(ok({"move", "--position", "9"}, last)) ==
        Words{waiting("①⓪ T0010 - j"), waiting("①① T0011 - k"), waiting("⑨ T0012 - l")});
  CHECK(updates(ok({"block", "--reason", "No key"}, last)) ==
        Words{waiting("⑨ T0010 - j"), waiting("①⓪ T0011 - k"), "❌ T0012 - l"});
  CHECK(updates(ok({"cancel"}, last)) == Words{"l"});
  CHECK(updates(ok({"approve", "T1"})).size() == 10);
}

TEST_CASE_METHOD(Sandbox,
                 "A title changed in a terminal stays due until a thread or a protocol call takes it") {
  join(*this, "ann");
  const auto bob = join(*this, "bob");
  const Words due{"🔴 T0001 - ann"};
  CHECK(updates(ok({"run", "T1"})) == due);
  CHECK(updates(ok({"add", "Another"})) == due);
  ok({"titles"}, bob);
  ok({"status"}, bob);

  SECTION("a thread") { CHECK(updates(ok(Words{"model"} + model_options(), bob)) == due); }
  SECTION("a thread that joins") {
    CHECK(updates(ok({"join", "cy"}, {"cy"})) == due + Words{"\u26AA\uFE0F T0004 - cy"});
  }
  SECTION("a protocol call") { CHECK(updates(ok({"settle"})) == due); }
  CHECK(updates(ok({"settle"})).empty());
}

TEST_CASE_METHOD(Sandbox, "A title that changed and changed back is not due") {
  ok({"run"}, join(*this, "ann"));
  ok({"ask", "T1"});
  ok({"answered", "T1"});
  CHECK(updates(ok({"settle"})).empty());
}

TEST_CASE_METHOD(Sandbox, "A task with no thread has a title but no updates") {
  CHECK(updates(ok({"run", add("Log")})).empty());
  ok({"cancel"}, join(*this, "ann"));
  CHECK(updates(ok({"settle"})).empty());
  CHECK(column(ok({"titles"}).at("titles"), "title") == Words{"🔴 T0001 - Log", "ann"});
}

TEST_CASE_METHOD(Sandbox, "Waiting for an answer changes only the marker") {
  const auto id = start_shared("Log");
  auto expected = task(id);
  expected.update(Json{{"awaitingUser", true}, {"title", "👉 T0001 - Log"}});
  expected["waits"].push_back({{"reason", "answer"}, {"text", "your answer"}});
  ok({"ask", id});
  expected["actions"].insert(expected["actions"].begin(), "answered");
  CHECK(task(id) == expected);
}

}  // namespace control_room::test
