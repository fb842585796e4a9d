// The skill, and putting it under CODEX_HOME.
#include <algorithm>

#include "control_room/sys/text.hpp"
#include "support/replies.hpp"

namespace control_room::test {
namespace {

struct Installation : Sandbox {
  fs::path source = CONTROL_ROOM_SOURCE_DIR;
  fs::path skill = codex_home / "skills/control-room";
  fs::path rules = codex_home / "rules/control-room.rules";
};

}  // namespace

TEST_CASE_METHOD(Installation, "What the model loads on every turn stays small") {
  CHECK(fs::file_size(source / "SKILL.md") <= 6000);
  CHECK(fs::file_size(source / "AGENTS.block.md") <= 1200);
}

TEST_CASE_METHOD(Installation, "Install writes the skill with every page that it refers to") {
  ok({"install"}, {.folder = home});
  const auto text = read(skill / "SKILL.md");
  CHECK(text.starts_with(read(source / "SKILL.md")));
  CHECK(read(skill / "agents/openai.yaml") == read(source / "agents/openai.yaml"));
  CHECK(has(text, "references/protocol.md"));
  for (const auto quoted : sys::split(text, '`')) {
    CAPTURE(std::string(quoted));
    if (quoted.starts_with("references/")) CHECK(fs::is_regular_file(skill / quoted));
  }
}

TEST_CASE_METHOD(Installation, "The allow rule lists reads and task events and leaves the rest to the user") {
  ok({"install"});
  const auto text = read(rules);
  for (const std::string allowed : {"status", "queue", "diff", "join", "register", "enqueue", "approve",
                                    "request-approve", "record-decision", "settle"}) {
    CHECK(has(text, '"' + allowed + '"'));
  }
  for (const std::string asked : {"init", "install", "uninstall", "install-routing", "config", "clean",
                                  "commit-approved", "recover-commit"}) {
    CHECK_FALSE(has(text, '"' + asked + '"'));
  }
}

TEST_CASE_METHOD(Installation, "Uninstall takes back exactly what install added") {
  if (GENERATE(false, true)) {
    for (const char* file : {"AGENTS.md", "config.toml", "rules/default.rules", "skills/other/SKILL.md"})
      write(codex_home / file, "someone else's\n");
  }
  const auto before = list_files(root);
  CHECK(ok({"uninstall"}).at("updated") == false);
  CHECK(ok({"install"}).at("updated") == true);
  const auto installed = list_files(root);
  CHECK(std::includes(installed.begin(), installed.end(), before.begin(), before.end()));

  CHECK(ok({"install"}).at("updated") == false);
  CHECK(list_files(root) == installed);
  ok({"uninstall"});
  CHECK(list_files(root) == before);
}

TEST_CASE_METHOD(Installation, "Uninstall leaves files that the user added or edited") {
  ok({"install"});
  write(skill / "notes.md", "mine\n");
  write(rules, "edited\n");
  CHECK(has(run({"uninstall"}).out, rules.string()));
  CHECK(read(rules) == "edited\n");
  CHECK(shell("ls -A", skill) == "notes.md");
}

TEST_CASE_METHOD(Installation, "Installing again keeps a copy of a file that the user edited") {
  ok({"install"});
  const auto original = read(rules);
  write(rules, "edited\n");
  ok({"install"});
  CHECK(read(rules) == original);
  CHECK(shell("cat control-room.rules.*", rules.parent_path()) == "edited");
}

TEST_CASE_METHOD(Installation, "Install refuses to replace what it did not write") {
  SECTION("a skill") { write(skill / "SKILL.md", "another program\n"); }
  SECTION("a rule") { write(rules, "another program\n"); }
  SECTION("a link to a checkout") {
    fs::create_directories(skill.parent_path());
    fs::create_directory_symlink(repo, skill);
  }
  const auto before = list_files(root);
  CHECK(code_of(refused({"install"})) == "NOT_OURS");
  ok({"uninstall"});
  CHECK(list_files(root) == before);
}

}  // namespace control_room::test
