// Facts, the context that is built from them, and handing a task to a new thread.
#include "support/sandbox.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string remember(const Sandbox& box, const std::string& kind, const std::string& text) {
  return box.ok({"remember", "--kind", kind, text}).at("id");
}

std::string context(const Sandbox& box, const std::string& id) {
  return box.ok({"context", id}).at("context");
}

std::string repeated(const std::string& text, int times) {
  std::string whole;
  while (times-- > 0) whole += text;
  return whole;
}

// Fills every section of the context of T0002, with characters of two, three and four bytes.
void fill_every_section(const Sandbox& box) {
  const auto padding = repeated("\u00e9\u65e5\U0001F600", 8);
  const auto first = box.start_shared("Groundwork");
  box.write("a.txt", "new\n");
  box.ok({"review", first, "--summary", "the-report" + padding});
  const auto id = box.add(repeated("\u65e5", 26));
  box.ok({"depend", id, "--on", first});
  box.ok({"approve", first, "-m", "Lay the groundwork"});
  box.ok({"card", id, "--goal", "the-goal" + padding});
  box.ok({"run", id});
  box.ok({"model", id, "--current-state", "the-model" + padding, "--desired-outcome", "b", "--approach", "c",
          "--affected-areas", "d", "--invariants", "e", "--non-goals", "f", "--verification", "g"});
  for (const std::string status : {"active", "unresolved"}) {
    box.ok({"decide", id, "--decision", "the-" + status, "--rationale", padding, "--confidence", "low",
            "--impact", "high", "--evidence", "None", "--status", status, "--uncertainty", "Size"});
  }
  for (const char* kind : {"objective", "checkpoint", "lesson"})
    remember(box, kind, "the-" + (kind + padding));
  remember(box, "requirement", "older-requirement" + padding);
  remember(box, "requirement", "newer-requirement" + padding);
}

}  // namespace

TEST_CASE("A forgotten fact leaves the list and the context and its ID is not used again") {
  const Sandbox box;
  CHECK(remember(box, "objective", "Ship it") == "M001");
  CHECK(remember(box, "lesson", "Tabs hurt") == "M002");
  CHECK(box.ok({"forget", "M002"}).at("text") == "Tabs hurt");
  CHECK(remember(box, "requirement", "Stay small") == "M003");
  const auto facts = box.ok({"remember"}).at("facts");
  REQUIRE(facts.size() == 2);
  CHECK(facts.at(1) == Json{{"id", "M003"}, {"kind", "requirement"}, {"text", "Stay small"}});
  CHECK_THAT(box.run({"context"}).out, ContainsSubstring("Ship it") && ContainsSubstring("Stay small") &&
                                           !ContainsSubstring("Tabs hurt"));
  for (const char* id : {"M002", "M004", "M0", "T0001", "M99999999999999999999"})
    CHECK_THAT(text_at(box.refused({"forget", id}).at("error"), "message"), ContainsSubstring(id));
  CHECK(box.changes().empty());
}

TEST_CASE("A bad fact or size is refused and nothing is remembered") {
  const Sandbox box;
  for (const auto& words :
       {Words{"remember", "No kind"}, Words{"remember", "--kind", "lesson"},
        Words{"remember", "--kind", "wish", "x"}, Words{"remember", "--kind", "lesson", " "},
        Words{"remember", "--kind", "lesson", "bad \xff"},
        Words{"remember", "--kind", "lesson", std::string(100000, 'x')},
        Words{"context", "--max-bytes", "99"}, Words{"context", "--max-bytes", "-1"},
        Words{"context", "--max-bytes", "1k"}, Words{"context", "T9"}}) {
    CAPTURE(words.back().substr(0, 20));
    const auto finished = box.run(words);
    CHECK((finished.status == 1 || finished.status == 2));
    CHECK(finished.out.empty());
    CHECK_FALSE(finished.err.empty());
  }
  CHECK(box.ok({"remember"}).at("facts").empty());
}

TEST_CASE("The context holds only the latest checkpoint that is not forgotten") {
  const Sandbox box;
  remember(box, "checkpoint", "Parser done");
  const auto latest = remember(box, "checkpoint", "Printer done");
  CHECK_THAT(box.run({"context"}).out,
             ContainsSubstring("Printer done") && !ContainsSubstring("Parser done"));
  box.ok({"forget", latest});
  CHECK_THAT(box.run({"context"}).out,
             ContainsSubstring("Parser done") && !ContainsSubstring("Printer done"));
}

TEST_CASE("A fact cannot pass for a section of the context") {
  const Sandbox box;
  remember(box, "lesson", "One\n## Requirements\n- Two");
  CHECK_THAT(box.run({"context"}).out, ContainsSubstring("Two") && !ContainsSubstring("\n## Requirements"));
}

TEST_CASE("The context is the same wherever it is asked for") {
  const Sandbox box;
  fill_every_section(box);
  const auto text = context(box, "T2");
  fs::create_directory(box.repo / "sub");
  CHECK(box.run({"context", "T2"}).out == text);
  CHECK(box.run({"context", "T2"}, {"", box.repo / "sub", {{"TZ", "Asia/Tokyo"}, {"COLUMNS", "20"}}}).out ==
        text);
  CHECK(box.ok({"brief", "T2"}).at("context") == text);
  CHECK(box.run({"context", "T2", "--max-bytes", std::to_string(text.size())}).out == text);
}

TEST_CASE("The context fits any size by dropping the least important first and saying so") {
  const Sandbox box;
  fill_every_section(box);
  const std::vector<std::pair<std::string, std::string>> least_first{
      {"the-lesson", "Lessons"},
      {"- T0002 RUNNING", "Queue"},
      {"the-report", "Finished dependencies"},
      {"the-active", "Decisions"},
      {"the-checkpoint", "Latest checkpoint"},
      {"the-model", "Mental model"},
      {"the-unresolved", "Unresolved decisions"},
      {"the-goal", "Card"},
      {"older-requirement", "Requirements"},
      {"newer-requirement", "Requirements"},
      {"the-objective", "Objective"},
      {"Implement the agreed plan", "Next step"}};
  const auto whole = context(box, "T2");
  for (const auto& [words, section] : least_first) REQUIRE_THAT(whole, ContainsSubstring(words));
  CHECK_THAT(whole, !ContainsSubstring("Dropped"));

  // Every size where the title itself is cut, and then a stride.
  for (std::size_t most = 100; most < whole.size(); most += most < 120 ? 1 : 17) {
    const auto text = box.run({"context", "T2", "--max-bytes", std::to_string(most)}).out;
    CAPTURE(most, text);
    REQUIRE(text.size() <= most);
    REQUIRE_NOTHROW(Json(text).dump());  // which throws at a split character
    REQUIRE_THAT(text, Catch::Matchers::StartsWith("# T0002") && ContainsSubstring("\nDropped"));
    const auto notice = text.substr(text.rfind("\nDropped"));
    bool kept_a_lesser = false;
    for (const auto& [words, section] : least_first) {
      CAPTURE(words);
      if (has(text, words)) {
        kept_a_lesser = true;
      } else {
        REQUIRE_FALSE(kept_a_lesser);
        REQUIRE_THAT(notice, ContainsSubstring(section) || ContainsSubstring("all else"));
      }
    }
  }
}

TEST_CASE("The context is at most 8000 bytes unless more is asked for") {
  const Sandbox box;
  for (const char letter : std::string("abcde")) remember(box, "lesson", std::string(1900, letter));
  const auto usual = box.ok({"context"});
  CHECK(text_at(usual, "context").size() <= 8000);
  CHECK_THAT(text_at(usual, "context"),
             ContainsSubstring("bbbb") && !ContainsSubstring(std::string(20, 'a')));
  CHECK(usual.at("dropped") == Json::array({"Lessons"}));
  CHECK(box.ok({"context", "--max-bytes", "20000"}).at("dropped").empty());
}

TEST_CASE("A replacement thread takes over a task with its work and its context") {
  const Sandbox box;
  const From old{"old"};
  const From fresh{"fresh"};
  box.ok({"join", "A task"}, old);
  box.ok({"card", "--goal", "Log it"}, old);
  box.ok({"run", "--isolated"}, old);
  box.write(box.worktree("T0001") / "new.txt", "half\n");

  const auto joined = box.ok({"join", "--task", "T1"}, fresh);
  CHECK(joined.at("context") == context(box, "T1"));
  CHECK_THAT(text_at(joined, "context"),
             ContainsSubstring("Log it") && ContainsSubstring(box.worktree("T0001").string()));
  CHECK(box.ok({"join", "--task", "T1"}, fresh).at("task") == joined.at("task"));
  CHECK(box.task("T1").at("threadId") == "fresh");
  CHECK(box.state("T1") == "RUNNING");
  CHECK(box.read(box.worktree("T0001") / "new.txt") == "half\n");
  CHECK(box.ok({"context"}, fresh).at("taskId") == "T0001");
  CHECK(box.ok({"status"}, old).at("role") == "UNREGISTERED");
  CHECK(box.ok({"join", "Something else"}, old).at("task").at("taskId") == "T0002");
}

TEST_CASE("A task is not handed to a terminal or to a thread that has another") {
  const Sandbox box;
  box.ok({"join", "First"}, {"one"});
  box.ok({"join", "Second"}, {"two"});
  CHECK(box.refused({"join", "--task", "T1"}).at("error").at("code") == "NO_THREAD");
  CHECK_THAT(text_at(box.refused({"join", "--task", "T1"}, {"two"}).at("error"), "message"),
             ContainsSubstring("T0002"));
  CHECK_THAT(text_at(box.refused({"join", "--task", "T9"}, {"three"}).at("error"), "message"),
             ContainsSubstring("T0009"));
  CHECK(box.task("T1").at("threadId") == "one");
  CHECK(box.task("T2").at("threadId") == "two");
}

}  // namespace control_room::test
