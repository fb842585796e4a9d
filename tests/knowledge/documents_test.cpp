// Which documents are listed, and whether the code has kept up with them.
#include "support/sandbox.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* spec = "specs/audit.md";
constexpr const char* awaiting = "awaiting implementation";

Words list_paths(const Sandbox& box) {
  Words paths;
  const auto listed = box.ok({"docs"});
  for (const auto& document : listed.at("documents")) paths.push_back(document.at("path"));
  return paths;
}

std::string spec_state(const Sandbox& box) {
  const auto listed = box.ok({"docs"});
  for (const auto& document : listed.at("documents")) {
    if (document.at("path") == spec) return document.at("state");
  }
  return "unlisted";
}

// The task changes a.txt.
void land(const Sandbox& box, const std::string& id, const std::string& text = "audited\n") {
  box.ok({"run", id, "--isolated"});
  box.write(box.worktree(id) / "a.txt", text);
  box.ok({"review", id});
  CHECK(spec_state(box) == awaiting);
  box.ok({"approve", id, "-m", "Keep an audit log"});
}

void implement_spec(const Sandbox& box) {
  land(box, box.ok({"add", "--from-doc", spec}).at("task").at("taskId"));
  REQUIRE(spec_state(box) == "implemented");
}

}  // namespace

TEST_CASE("Documents are found by the usual names or by the docs setting") {
  const Sandbox box;
  const Words usual{"SPEC.md", "doc/ADR-1.md", "doc/adr/deep/caf\u00e9 1.md", "src/a.spec.md",
                    "tasks/one.md"};
  for (const auto& path : usual) box.write(path, "x\n");
  for (const char* path : {"README.md", "specs/data.json", "notes/n.md"}) box.write(path, "x\n");
  box.commit("SPEC.md", "tracked\n");
  box.commit(".gitignore", box.read(".gitignore") + "\nvendor/\n");
  box.write("vendor/SPEC.md", "x\n");
  box.start_isolated();
  CHECK(list_paths(box) == usual);
  CHECK(box.run({"docs", "--check"}).status == 0);

  for (const char* globs : {"notes/*.md, /README.md", "notes/,README.md", "notes,README.md"}) {
    CAPTURE(globs);
    box.ok({"config", "set", "docs", globs});
    CHECK(list_paths(box) == Words{"README.md", "notes/n.md"});
  }
  CHECK_THAT(text_at(box.refused({"config", "set", "docs", "ok,../up"}).at("error"), "message"),
             ContainsSubstring("../up"));
}

TEST_CASE("A task made from a document is named after its first heading") {
  const Sandbox box;
  const std::vector<std::pair<std::string, std::string>> names{
      {"# Plain\n# Second\n", "Plain"},
      {"Intro\r\n\r\n# Windows\r\nText\r\n", "Windows"},
      {"\xEF\xBB\xBF# Marked\n", "Marked"},
      {"## Lower\n", "Lower"},
      {"---\n# a comment\nstatus: draft\n---\n# After front matter\n", "After front matter"},
      {"```sh\n# a comment\n```\n# After code\n", "After code"},
      {"No heading\n", "audit"},
      {"", "audit"},
      {"# " + std::string(77, 'x') + std::string(100, 'y'), std::string(77, 'x') + "..."}};
  for (const auto& [text, name] : names) {
    box.write(spec, text);
    CHECK(box.ok({"add", "--from-doc", spec}).at("task").at("semanticName") == name);
  }
  const std::string id =
      box.ok({"add", "Chosen", "--from-doc", "audit.md"}, {"", box.repo / "specs"}).at("task").at("taskId");
  CHECK(box.task(id).at("semanticName") == "Chosen");
  CHECK(box.ok({"card", id}).at("card").at("read") == Json::array({spec}));
  CHECK(box.ok({"docs"}).at("documents").at(0).at("taskId") == id);
}

TEST_CASE("A document is out of sync from a change to it or its files until it is confirmed") {
  const bool tracked = GENERATE(true, false);
  const auto [change, file] =
      GENERATE(table<std::string, std::string>({{"echo more >> specs/audit.md", spec},
                                                {"rm specs/audit.md", spec},
                                                {"echo more >> a.txt", "a.txt"},
                                                {"git rm -q a.txt && git commit -qm 'By hand'", "a.txt"}}));
  CAPTURE(tracked, change);
  const Sandbox box;
  box.write(spec, "# Audit\n");
  if (tracked) box.commit(spec, "# Audit\n");
  implement_spec(box);
  box.shell(change);

  const auto report = box.refused({"docs", "--check"});
  CHECK_THAT(text_at(report.at("error"), "message"), ContainsSubstring(spec));
  CHECK(report.at("documents").at(0).at("changedFiles") == Json::array({file}));
  CHECK(spec_state(box) == "out of sync");

  box.ok({"docs", "confirm", spec});
  CHECK(box.run({"docs", "--check"}).status == 0);
  box.shell("git add -A && git commit -q --allow-empty -m 'As confirmed'");
  CHECK(box.run({"docs", "--check"}).status == 0);
  box.write(file, "changed again\n");
  CHECK(spec_state(box) == "out of sync");
}

TEST_CASE("A document stays implemented while its bytes and its files stay the same") {
  const bool tracked = GENERATE(true, false);
  CAPTURE(tracked);
  const Sandbox box;
  box.write(spec, "# Audit\n");
  if (tracked) box.commit(spec, "# Audit\n");
  implement_spec(box);
  for (const char* script : {"echo other > b.txt", "git add -A && git commit -qm 'By hand'",
                             "cp specs/audit.md copy && mv copy specs/audit.md"}) {
    CAPTURE(script);
    box.shell(script);
    CHECK(spec_state(box) == "implemented");
  }
}

TEST_CASE("The edits of a running task put a document out of sync only when they land") {
  const Sandbox box;
  box.commit(spec, "# Audit\n");
  implement_spec(box);
  const auto id = box.start_shared();
  box.write("a.txt", "later\n");
  box.ok({"review", id});
  CHECK(spec_state(box) == "implemented");
  box.ok({"approve", id, "-m", "Change the log"});
  CHECK(spec_state(box) == "out of sync");

  box.ok({"reopen", "T1"});
  land(box, "T0001", "caught up\n");
  CHECK(spec_state(box) == "implemented");
}

TEST_CASE("A document can be confirmed unless its task is still to land") {
  const Sandbox box;
  box.write(spec, "# Audit\n");
  CHECK(spec_state(box) == awaiting);
  box.ok({"docs", "confirm", spec});
  CHECK(spec_state(box) == "implemented");

  const auto id = box.add();
  box.ok({"docs", "link", spec, id});
  CHECK(spec_state(box) == awaiting);
  CHECK_THAT(text_at(box.refused({"docs", "confirm", spec}).at("error"), "message"), ContainsSubstring(id));
  box.ok({"cancel", id});
  CHECK(spec_state(box) == awaiting);
  box.ok({"docs", "confirm", spec});
  CHECK(spec_state(box) == "implemented");
}

TEST_CASE("A path that is not a file of the project is refused by name") {
  const Sandbox box;
  const auto id = box.add();
  box.write(box.root / "outside.md", "# Outside\n");
  box.shell("mkdir folder && ln -s .. up");
  for (const char* path : {"missing.md", "folder", "../outside.md", "up/outside.md", ".git/config"}) {
    for (const auto& words : {Words{"docs", "link", path, id}, Words{"docs", "confirm", path},
                              Words{"add", "--from-doc", path}}) {
      CHECK_THAT(text_at(box.refused(words).at("error"), "message"), ContainsSubstring(path));
    }
  }
  box.refused({"docs", "link", "a.txt", "T9"});
  CHECK(list_paths(box).empty());
  CHECK(box.add() == "T0002");
}

TEST_CASE("Checking documents fails where there is no project") {
  const Sandbox box(Start::Repository);
  CHECK(box.run({"docs", "--check"}).status == 1);
  CHECK(box.run({"docs", "--check"}, {"", box.home}).status == 1);
}

}  // namespace control_room::test
