#include "support/replies.hpp"

namespace control_room::test {
namespace {

struct Repository : Sandbox {
  Repository() : Sandbox(Start::Repository) {}

  std::string block = read(fs::path(CONTROL_ROOM_SOURCE_DIR) / "AGENTS.block.md");
};

}  // namespace

TEST_CASE_METHOD(Repository, "Init writes the block and the ignore line and commits nothing") {
  fs::create_directory(repo / "sub");
  const auto reply = ok({"init"}, {.folder = "sub"});
  check_members(reply, {{"created", true},
                        {"projectRoot", repo.string()},
                        {"controlRoomThreadId", nullptr},
                        {"controlRoomTitle", "\u26AB\uFE0F Control Room"},
                        {"baseBranch", "main"},
                        {"baseCommit", git({"rev-parse", "main"})},
                        {"gitMode", "local-approval-commit"},
                        {"databasePath", database().string()}});
  check_members(reply.at("routing"),
                {{"installed", true}, {"updated", true}, {"agentsPath", (repo / "AGENTS.md").string()}});
  check_members(reply.at("worktreeIgnore"), {{"installed", true},
                                             {"updated", true},
                                             {"ignorePath", (repo / ".gitignore").string()},
                                             {"pattern", ".control-room/"}});
  CHECK(has(to_text(reply.at("userCommands")), "Run isolated now"));
  CHECK(read("AGENTS.md") == block);
  CHECK(read(".gitignore") == ".control-room/\n");
  CHECK(changes() == "?? .gitignore\n?? AGENTS.md");
  CHECK(git({"branch"}) == "* main");
  CHECK_FALSE(fs::exists(codex_home / "AGENTS.md"));
}

TEST_CASE_METHOD(Repository, "Init again changes nothing and repairs what is missing") {
  write("AGENTS.md", "Mine\n");
  write(".gitignore", "build\n");
  ok({"init"});
  start_shared();
  const auto again = ok({"init"});
  check_members(again, {{"created", false}, {"baseBranch", "main"}});
  CHECK(at(again, "/routing/updated") == false);
  CHECK(at(again, "/worktreeIgnore/updated") == false);

  write("AGENTS.md", "<!-- control-room:start -->\nOlder\n<!-- control-room:end -->\n\nMine\n");
  write(".gitignore", "build\n");
  ok({GENERATE("init", "install-routing")});
  CHECK(read("AGENTS.md") == block + "\nMine\n");
  CHECK(read(".gitignore") == "build\n.control-room/\n");
  CHECK(state("T1") == "RUNNING");
}

TEST_CASE_METHOD(Repository, "A later init attaches a console and a plain one keeps it") {
  ok({"init"});
  check_members(ok({"init", "--control-room-thread", "console"}),
                {{"created", false}, {"controlRoomThreadId", "console"}});
  CHECK(ok({"init"}).at("controlRoomThreadId") == "console");
}

TEST_CASE_METHOD(Repository, "A file that cannot be updated is a partial failure") {
  fs::create_directory(repo / "AGENTS.md");
  const auto reply = ok({"init"});
  CHECK(at(reply, "/routing/installed") == false);
  CHECK(has(at(reply, "/routing/error"), "AGENTS.md"));
  CHECK(at(reply, "/worktreeIgnore/installed") == true);
  CHECK(ok({"status"}).at("initialized") == true);
  CHECK(refused({"install-routing"}).at("installed") == false);

  fs::remove(repo / "AGENTS.md");
  const auto repaired = ok({"install-routing"});
  check_members(repaired, {{"installed", true}, {"updated", true}});
  check_keys(repaired, "agentsPath worktreeIgnore");
}

TEST_CASE_METHOD(Repository, "Work lands on the branch that was the base at init") {
  const auto begin = git({"rev-parse", "main"});
  git({"switch", "--quiet", "--create", "trunk"});
  refused({"init", "--base-branch", "missing"});
  CHECK(ok({"status"}).at("initialized") == false);
  CHECK(ok(GENERATE(Words{"init"}, Words{"init", "--base-branch", "trunk"})).at("baseBranch") == "trunk");

  const auto id = start_shared();
  write("a.txt", "new\n");
  ok({"approve", id, "-m", "Renew a"});
  // The edits that init made go in with the first task.
  CHECK(git({"diff", "--name-only", "main", "trunk"}) == ".gitignore\nAGENTS.md\na.txt");
  CHECK(git({"rev-parse", "main"}) == begin);
}

TEST_CASE_METHOD(Repository, "Init outside a repository or on a detached HEAD creates nothing") {
  git({"switch", "--quiet", "--detach"});
  const auto before = list_files(root);
  refused({"init"}, {.folder = home});
  CHECK(has(at(refused({"init"}), "/error/hint"), "--base-branch"));
  CHECK(list_files(root) == before);
}

TEST_CASE_METHOD(Repository, "State is private to the user whatever the umask") {
  const auto finished = sys::run(
      command({"sh", "-ec", R"(umask 0; "$0" init; "$0" add Log; "$0" run T1; "$0" approve -m Begin)",
               CONTROL_ROOM_BINARY}));
  REQUIRE(finished.status == 0);
  REQUIRE(fs::exists(database()));
  for (const auto& entry : fs::recursive_directory_iterator(codex_home)) {
    CAPTURE(entry.path().string());
    CHECK(static_cast<int>(entry.status().permissions()) == (entry.is_directory() ? 0700 : 0600));
  }
}

TEST_CASE_METHOD(Repository, "Without CODEX_HOME state is kept under the home folder") {
  CHECK(ok({"init"}, {.environment = {{"CODEX_HOME", std::nullopt}}}).at("databasePath") ==
        (home / ".codex" / database().lexically_relative(codex_home)).string());
}

}  // namespace control_room::test
