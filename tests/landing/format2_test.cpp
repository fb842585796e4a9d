// A project that the release with state format 2 left with a task in every state. See format2/make.sh.
#include "control_room/store/database.hpp"
#include "support/desk.hpp"

namespace control_room::test {
namespace {

void unpack(const Desk& box) {
  box.shell(R"(
    rm -r repo codex; tar -xzf ')" CONTROL_ROOM_SOURCE_DIR
            R"(/tests/landing/format2/project.tar.gz' --no-same-owner
    for file in repo/.control-room/worktrees/*/.git repo/.git/worktrees/*/gitdir repo/.git/control-room/project-root; do
      text=$(sed "s|/tmp/format2|$PWD|" $file); printf %s "$text" > $file
    done
    mv codex/control-room/projects/* ')" +
                box.database().parent_path().string() + "'",
            box.root);
  store::Database database(box.database(), Access::Write);
  REQUIRE(database.integer("PRAGMA user_version") == 2);
  database.execute("UPDATE project SET root = ?", box.repo.string());
}

}  // namespace

TEST_CASE("Tasks in every state of format 2 carry on") {
  const Desk box;
  unpack(box);
  const auto start = box.tip();
  CHECK(code_of(box.refused({"status"})) == "STATE_NEEDS_CONVERSION");
  box.write(box.worktree("T0007") / "killed.txt", "edited since\n");
  CHECK(box.ok({"settle"}).at("settled") == true);
  const Words states{"DONE", "PAUSED", "CANCELED", "BLOCKED", "REVIEW",   "REVIEW",
                     "DONE", "DONE",   "RUNNING",  "QUEUED",  "PLANNING", "REVIEW"};
  for (std::size_t at = 0; at < states.size(); ++at) CHECK(box.state(std::to_string(at + 1)) == states[at]);
  CHECK(box.git({"log", "--reverse", "--format=%s", start + "..main"}) ==
        "Land after a kill\nLand when settled");
  CHECK(box.on_main("killed.txt") == "work\n");
  CHECK(box.read(box.worktree("T0007") / "killed.txt") == "edited since\n");
  CHECK(box.ok({"status", "T1"}).at("landings").size() == 1);
  CHECK(box.ok({"config", "get", "check.jobs-check"}).at("value") == "true");

  // An agent's review still stands, for the files that it showed.
  box.write(box.worktree("T0012") / "unseen.txt", "x\n");
  CHECK(code_of(box.returned("T12")) == "NOT_REVIEWED");
  for (const char* id : {"T5", "T6"}) box.ok({"approve", id});

  box.ok({"resume", "T4"});
  box.write(box.worktree("T0004") / "a.txt", "settled\n");
  box.approve("T4");
  box.ok({"reopen", "T3"});
  box.ok({"run", "T3"});
  box.approve("T3");

  // The shared task began beside an untracked file, an ignored one and an edit of the user's.
  box.write("notes.txt", "edited\n");
  box.write(".gitignore", ".control-room/\n");
  CHECK(has(message_of(box.returned("T9")), ".env, notes.txt"));
  box.approve("T9", {"--exclude", ".env", "--exclude", "notes.txt"});
  CHECK(box.state("T10") == "RUNNING");
  CHECK(box.changes() == " M b.txt\n?? .env\n?? notes.txt");
  CHECK(box.touched_since(start) ==
        ".gitignore\nT0006.txt\na.txt\ncanceled.txt\nkilled.txt\nreviewed.txt\nshared.txt\nwaiting.txt");
  CHECK(box.git({"fsck", "--strict", "--no-dangling"}).empty());
}

}  // namespace control_room::test
