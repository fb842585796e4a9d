// What a new worktree is given, and that none of it lands.
#include "support/sandbox.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void include_secret(const Sandbox& box) {
  box.commit(".gitignore", box.read(".gitignore") + "\n.env\n*.local\nvendor/\n");
  box.commit(".worktreeinclude", ".env\n");
  box.write(".env", "TOKEN=1\n");
}

// Returns the paths that landed.
std::string land_with_own_file(const Sandbox& box, const std::string& id) {
  const auto before = box.git({"rev-parse", "main"});
  box.write(box.worktree(id) / "own.txt", "own\n");
  box.ok({"review", id});
  box.ok({"approve", id, "-m", "Add a file of its own"});
  return box.git({"diff", "--name-only", before, "main"});
}

}  // namespace

TEST_CASE("A worktree gets the files that are both ignored and named in worktreeinclude") {
  const Sandbox box;
  include_secret(box);
  box.commit(".worktreeinclude",
             "# Ours\r\n/.env\r\n*.local\r\n!big.local\r\nvendor/\r\nnotes.txt\r\na.txt\r\n");
  const Words copied{"deep/er/x.local", "caf\u00e9 b.local", "-n.local", ":x.local", "vendor/lib/a.js"};
  const Words left{"big.local", "sub/.env", "notes.txt"};
  for (const auto& path : copied) box.write(path, path);
  for (const auto& path : left) box.write(path, path);
  box.write("a.txt", "uncommitted\n");

  const auto folder = box.worktree(box.start_isolated());
  CHECK(box.read(folder / ".env") == "TOKEN=1\n");
  for (const auto& path : copied) CHECK(box.read(folder / path) == path);
  for (const auto& path : left) CHECK(box.read(folder / path) == "<missing>");
  CHECK(box.read(folder / "a.txt") == box.on_main("a.txt"));
  CHECK(box.changes(folder).empty());
}

TEST_CASE("An included file is a copy that keeps its mode and an included link stays a link") {
  const Sandbox box;
  include_secret(box);
  box.commit(".worktreeinclude", ".env\n*.local\n");
  box.shell("chmod 600 .env && ln -s nowhere link.local");
  const auto folder = box.worktree(box.start_isolated());
  CHECK(fs::status(folder / ".env").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(fs::read_symlink(folder / "link.local") == "nowhere");
  box.shell("echo MORE=1 >> .env", folder);
  CHECK(box.read(".env") == "TOKEN=1\n");
}

TEST_CASE("Including everything does not copy one worktree into another") {
  const Sandbox box;
  include_secret(box);
  box.commit(".worktreeinclude", "*\n");
  box.start_isolated("First");
  const auto folder = box.worktree(box.start_isolated("Second"));
  CHECK(fs::exists(folder / ".env"));
  CHECK_FALSE(fs::exists(folder / ".control-room"));
}

TEST_CASE("An unchanged copy goes with its worktree and an edited one is kept") {
  const Sandbox box;
  include_secret(box);
  const auto plain = box.start_isolated("Plain");
  const auto edited = box.start_isolated("Edited");
  box.write(box.worktree(edited) / ".env", "TOKEN=2\n");
  CHECK(land_with_own_file(box, plain) == "own.txt");
  CHECK_FALSE(fs::exists(box.worktree(plain)));
  box.ok({"cancel", edited});
  CHECK(box.shell("cat .git/control-room/leftovers/*/.env") == "TOKEN=2");
  CHECK(box.read(".env") == "TOKEN=1\n");
}

TEST_CASE("A copied secret does not land when the task stops ignoring it") {
  const Sandbox box;
  include_secret(box);
  const auto id = box.start_isolated();
  box.shell("sed -i '/^.env$/d' .gitignore", box.worktree(id));
  CHECK(land_with_own_file(box, id) == ".gitignore\nown.txt");
}

TEST_CASE("Setup runs once in each new worktree after the copies and never in the checkout") {
  const Sandbox box;
  include_secret(box);
  box.ok({"config", "set", "setup",
          R"sh(echo "$(pwd -P) $(cat .env)" >> "$CONTROL_ROOM_PROJECT_ROOT/../ran")sh"});
  box.start_shared();
  const auto id = box.start_isolated();
  box.ok({"review", id});
  box.ok({"rework", id});
  CHECK(box.read(box.root / "ran") == box.worktree(id).string() + " TOKEN=1\n");
  CHECK(box.ok({"brief", id}).at("setupFailure").is_null());
}

TEST_CASE("Nothing that setup does to a worktree is committed") {
  const std::string script = GENERATE("mkdir gen && echo x > gen/x", "echo 6 >> a.txt && rm b.txt",
                                      "echo x > staged && git add staged", "git init -q tool && touch tool/x",
                                      "echo x > half && exit 1");
  CAPTURE(script);
  const Sandbox box;
  box.ok({"config", "set", "setup", script});
  const auto id = box.add();
  box.ok({"card", id, "--forbid", "a.txt", "--forbid", "gen"});
  box.ok({"run", id, "--isolated"});
  CHECK(land_with_own_file(box, id) == "own.txt");
  CHECK(box.changes().empty());
}

TEST_CASE("A task starts although setup fails and its brief says why") {
  const auto [script, words] =
      GENERATE(table<std::string, std::string>({{"echo 'no compiler' >&2; exit 3", "no compiler"},
                                                {"no-such-program", "127"},
                                                {"seq 100000; printf 'last \\377 words'; exit 1", "words"},
                                                {"echo waiting; sleep 600", "waiting"}}));
  CAPTURE(script);
  const Sandbox box;
  box.ok({"config", "set", "setup", script});
  if (words == "waiting") box.ok({"config", "set", "timeout", "1"});
  box.ok({"remember", "--kind", "requirement", "Keep the old format"});
  const auto id = box.start_isolated();
  CHECK(box.state(id) == "RUNNING");
  const auto brief = box.ok({"brief", id});
  for (const char* key : {"setupFailure", "instruction", "context"})
    CHECK_THAT(text_at(brief, key), ContainsSubstring(words));
  CHECK_THAT(text_at(brief, "context"), ContainsSubstring("Keep the old format"));
}

TEST_CASE("A failure of setup is forgotten when a later worktree is set up") {
  const Sandbox box;
  box.ok({"config", "set", "setup", "false"});
  const auto id = box.start_isolated();
  box.ok({"cancel", id});
  box.ok({"reopen", id});
  box.ok({"config", "unset", "setup"});
  box.ok({"run", id, "--isolated"});
  CHECK(box.ok({"brief", id}).at("setupFailure").is_null());
}

}  // namespace control_room::test
