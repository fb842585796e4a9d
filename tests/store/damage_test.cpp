// When the disk, the permissions or the database fail, the error is clear and the same command works later.
#include <unistd.h>

#include <algorithm>

#include "control_room/store/database.hpp"
#include "control_room/sys/text.hpp"
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

sys::Finished run_under(const Sandbox& box, Words wrapper, const Words& words) {
  wrapper.emplace_back(CONTROL_ROOM_BINARY);
  wrapper.insert(wrapper.end(), words.begin(), words.end());
  wrapper.emplace_back("--json");
  return sys::run(box.command(std::move(wrapper)));
}

// Root ignores permissions until it gives up its capabilities.
sys::Finished run_with_read_only(const Sandbox& box, const fs::path& folder, const Words& words) {
  const auto wrapper = geteuid() == 0 ? Words{"setpriv", "--bounding-set=-all", "--inh-caps=-all"} : Words{};
  box.shell("chmod -R a-w .", folder);
  auto finished = run_under(box, wrapper, words);
  box.shell("chmod -R u+w .", folder);
  return finished;
}

// A limit on the size of each file, in blocks of 512 bytes, stands in for a full disk.
sys::Finished run_with_room_for(const Sandbox& box, int blocks, const Words& words) {
  const auto script = "trap '' XFSZ; ulimit -f " + std::to_string(blocks) + R"(; exec "$@")";
  return run_under(box, {"sh", "-c", script, "sh"}, words);
}

void check_clear_failure(const sys::Finished& finished, const Words& any_of_these) {
  CAPTURE(finished.err, any_of_these);
  REQUIRE(finished.status == 1);
  const auto error = parse_json(finished.out).at("error");
  CHECK(error.at("code") != "INTERNAL");
  CHECK_FALSE(text_at(error, "hint").empty());
  CHECK(std::any_of(any_of_these.begin(), any_of_these.end(),
                    [&](const std::string& word) { return has(sys::ascii_lower(finished.err), word); }));
}

void change_database(const Sandbox& box, const std::string& sql) {
  // Without the limit, the change would linger in the WAL and outlive a restored file.
  store::Database(box.database(), Access::Write).run_script("PRAGMA journal_size_limit = 0; " + sql);
}

}  // namespace

TEST_CASE("An approval that cannot write says so and lands once it can") {
  const bool isolated = GENERATE(false, true);
  const std::string folder =
      GENERATE(as<std::string>{}, "../codex", ".git", ".git/objects", ".git/refs", ".git/logs");
  CAPTURE(isolated, folder);
  const Sandbox box;
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  const auto file = (isolated ? box.worktree(id) : box.repo) / "a.txt";
  box.write(file, "work\n");
  const auto before = git_state(box);
  const Words approve{"approve", id, "-m", "Rewrite a"};

  check_clear_failure(run_with_read_only(box, folder, approve), {"permission"});
  CHECK(git_state(box) == before);
  CHECK(box.read(file) == "work\n");
  CHECK(box.state(id) == "RUNNING");

  box.ok(approve);
  CHECK(box.git({"log", "--format=%s", "main"}) == "Rewrite a\nBegin");
  CHECK(box.changes().empty());
  CHECK(branches(box) == "main");
}

TEST_CASE("An approval that can write only some of the files of the base checkout changes none") {
  const Sandbox box;
  box.commit("locked/z.txt", "old\n");
  const auto id = box.start_isolated();
  for (const char* file : {"a.txt", "locked/z.txt"}) box.write(box.worktree(id) / file, "new\n");
  const auto before = git_state(box);
  const Words approve{"approve", id, "-m", "Rewrite two files"};

  check_clear_failure(run_with_read_only(box, "locked", approve), {"permission"});
  CHECK(git_state(box) == before);
  box.ok(approve);
  CHECK(box.read("locked/z.txt") == "new\n");
  CHECK(box.changes().empty());
}

TEST_CASE("A start that cannot write says so and works once it can") {
  const auto run = GENERATE(Words{"run", "T1"}, Words{"run", "T1", "--isolated"});
  const std::string folder = GENERATE(as<std::string>{}, "../codex", ".git", ".git/refs", ".");
  CAPTURE(run, folder);
  const Sandbox box;
  const auto id = box.add();
  const auto before = git_state(box);

  check_clear_failure(run_with_read_only(box, folder, run), {"permission"});
  CHECK(git_state(box) == before);
  box.ok(run);
  check_lands(box, id);
}

TEST_CASE("A cancel that cannot write keeps the work and finishes once it can") {
  const std::string folder = GENERATE(as<std::string>{}, ".git", ".git/objects", "locked");
  CAPTURE(folder);
  const Sandbox box;
  box.commit("locked/z.txt", "old\n");
  const auto id = box.start_shared();
  const auto next = enqueue_new(box);
  for (const char* file : {"a.txt", "locked/z.txt"}) box.write(file, "work\n");

  const auto finished = run_with_read_only(box, folder, {"cancel", id});
  CAPTURE(finished.out);
  CHECK(has(sys::ascii_lower(finished.out), "permission"));
  box.ok({"cancel", id});
  CHECK(box.changes().empty());
  check_lands(box, next);
  for (const char* file : {"a.txt", "locked/z.txt"}) CHECK(box.read(box.worktree(id) / file) == "work\n");
}

TEST_CASE("An init that cannot write says so and works once it can") {
  const Sandbox box(Start::Repository);
  check_clear_failure(run_with_read_only(box, GENERATE(as<std::string>{}, "../codex", ".git"), {"init"}),
                      {"permission"});
  CHECK(box.changes().empty());
  CHECK(box.ok({"init"}).at("created") == true);
  check_lands(box, box.start_shared());
}

TEST_CASE("Reads work when nothing at all can be written") {
  const Sandbox box;
  box.start_shared();
  box.write("a.txt", "work\n");
  for (const char* command : {"status", "queue", "log", "titles", "brief", "diff", "doctor", "clean"}) {
    const auto finished = run_with_read_only(box, box.root, {command});
    CAPTURE(command, finished.err);
    CHECK(finished.status == 0);
    CHECK(parse_json(finished.out) == box.ok({command}));
  }
}

TEST_CASE("An approval on a full disk lands once however far it got") {
  const bool isolated = GENERATE(false, true);
  const int blocks = GENERATE(0, 8, 64, 80, 112, 144, 176, 1024);
  CAPTURE(isolated, blocks);
  const Sandbox box;
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  const std::string work(std::size_t{1} << 20, 'x');
  box.write((isolated ? box.worktree(id) : box.repo) / "a.txt", work);
  const Words approve{"approve", id, "-m", "Rewrite a"};

  // A shared task's large file is in place already, so there may be room enough.
  if (const auto finished = run_with_room_for(box, blocks, approve); isolated || finished.status != 0)
    check_clear_failure(finished, {"space", "too large"});
  box.ok(approve);
  CHECK(box.git({"log", "--format=%s", "main"}) == "Rewrite a\nBegin");
  CHECK((box.read("a.txt") == work));
  CHECK(box.changes().empty());
  CHECK(branches(box) == "main");
}

TEST_CASE("A worktree that does not fit on the disk is made whole on the next try") {
  const Sandbox box;
  box.commit("large.txt", std::string(std::size_t{1} << 20, 'x'));
  const auto id = box.add();
  const Words run{"run", id, "--isolated"};
  check_clear_failure(run_with_room_for(box, 1024, run), {"space", "too large"});
  box.ok(run);
  CHECK(box.changes(box.worktree(id)).empty());
  check_lands(box, id);
}

TEST_CASE("An init on a full disk leaves the files whole and works on the next try") {
  const int blocks = GENERATE(0, 8, 64, 1024);
  CAPTURE(blocks);
  const Sandbox box(Start::Repository);
  const std::string instructions(std::size_t{1} << 20, 'x');
  box.commit("AGENTS.md", instructions);
  const auto finished = run_with_room_for(box, blocks, {"init"});
  CAPTURE(finished.out);
  CHECK(has(finished.out, "space"));
  CHECK((box.read("AGENTS.md") == instructions));

  CHECK(box.ok({"init"}).at("routing").at("updated") == true);
  CHECK(box.changes() == " M AGENTS.md\n?? .gitignore");
}

TEST_CASE("A database that cannot be trusted is refused and left as it is") {
  const Sandbox box;
  const auto id = box.start_shared();
  box.write("a.txt", "work\n");
  const auto sound = box.read(box.database());
  std::string cause = "damaged";
  SECTION("not a database") { box.write(box.database(), std::string(sound.size(), 'x')); }
  SECTION("cut short") { box.write(box.database(), sound.substr(0, sound.size() / 2)); }
  SECTION("all but the first page zeroed") {
    constexpr std::size_t page = 4096;
    box.write(box.database(), sound.substr(0, page) + std::string(sound.size() - page, '\0'));
  }
  SECTION("without a table") { change_database(box, "DROP TABLE task"); }
  SECTION("without its project") { change_database(box, "DELETE FROM project"); }
  SECTION("from a newer version") {
    change_database(box, "PRAGMA user_version = 999");
    cause = "newer";
  }
  SECTION("from another program") {
    change_database(box, "PRAGMA application_id = 7");
    cause = "unknown format";
  }
  const auto unsound = box.read(box.database());
  const auto before = git_state(box);

  const Words approve{"approve", id, "-m", "Rewrite a"};
  for (const auto& words :
       {Words{"status"}, Words{"settle"}, Words{"add", "More"}, Words{"doctor"}, approve}) {
    const auto refusal = complaint(box.refused(words));
    CAPTURE(words, refusal);
    CHECK(has(refusal, cause));
    CHECK(has(refusal, box.database().string()));
  }
  CHECK((box.read(box.database()) == unsound));
  CHECK(git_state(box) == before);

  box.write(box.database(), sound);
  box.ok(approve);
  CHECK(box.on_main("a.txt") == "work\n");
}

TEST_CASE("A damaged record is reported as damage by the command and by doctor") {
  const Sandbox box;
  const auto id = box.start_isolated();
  change_database(box, "UPDATE document SET body = '{'");
  for (const auto& words : {Words{"doctor"}, Words{"sync", id}})
    CHECK(has(complaint(box.refused(words)), "damaged"));
}

TEST_CASE("Starting afresh after the state is lost takes over none of the old work") {
  const Sandbox box;
  const auto old = box.start_isolated();
  box.write(box.worktree(old) / "a.txt", "old work\n");
  fs::rename(box.database().parent_path(), box.root / "set aside");

  CHECK(box.ok({"init"}).at("created") == true);
  check_lands(box, box.start_isolated());
  CHECK(box.read(box.worktree(old) / "a.txt") == "old work\n");
  CHECK(box.on_main("a.txt") != "old work\n");
}

TEST_CASE("Tasks can be canceled after the repository is replaced by a new one at the same path") {
  const Sandbox box;
  const Words old{box.start_shared(), box.start_isolated()};
  box.shell("rm -rf .git .control-room; git init -q; git add --all; git commit -qm 'Begin again'");
  box.ok({"init"});
  for (const auto& id : old) box.ok({"cancel", id});
  check_lands(box, box.start_shared());
  CHECK(box.ok({"doctor"}).at("healthy") == true);
}

TEST_CASE("A repository in a format that cannot be read is refused before anything changes") {
  const auto [option, named] = GENERATE(table<std::string, std::string>(
      {{"--object-format=sha256", "SHA-256"}, {"--ref-format=reftable", "reftable"}}));
  const Sandbox box(Start::Unborn);
  // An older Git cannot make every format.
  if (sys::run(box.command({"git", "init", option, "../other"})).status != 0) return;
  const auto listing = box.shell("find . | sort", box.root);
  CHECK(has(complaint(box.refused({"init"}, {.folder = "../other"})), named));
  CHECK(box.shell("find . | sort", box.root) == listing);
}

}  // namespace control_room::test
