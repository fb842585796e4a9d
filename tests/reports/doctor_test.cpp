// `doctor` finds each fault, changes nothing, and suggests a command that works.
#include <algorithm>

#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

// SQLite's readers keep their marks in the -shm file.
std::string fingerprint(const Sandbox& box) {
  return box.shell("find . -type d | sort; find . -type f ! -name '*-shm' -exec cksum {} + | sort", box.root);
}

Json examine(const Sandbox& box, bool healthy) {
  const auto before = fingerprint(box);
  const auto report = healthy ? box.ok({"doctor"}) : box.refused({"doctor"});
  CHECK(report.at("healthy") == healthy);
  CHECK(fingerprint(box) == before);
  return report.at("checks");
}

Json require_finding(const Sandbox& box, const std::string& status, const std::string& words) {
  const auto checks = examine(box, status != "fault");
  const auto found = std::find_if(checks.begin(), checks.end(), [&](const Json& check) {
    return check.at("status") == status && has(text_at(check, "message"), words);
  });
  CAPTURE(checks, status, words);
  REQUIRE(found != checks.end());
  return *found;
}

// Runs the first command that the finding quotes.
void follow(const Sandbox& box, const Json& finding, const fs::path& folder = {}) {
  const auto fix = text_at(finding, "fix");
  CAPTURE(fix);
  REQUIRE(has(fix, "`"));
  const auto start = fix.find('`') + 1;
  const auto tools = fs::path(CONTROL_ROOM_BINARY).parent_path().string();
  box.shell("PATH='" + tools + "':$PATH; " + fix.substr(start, fix.find('`', start) - start), folder);
}

void check_mended_by_its_fix(const Sandbox& box, const std::string& words, const fs::path& folder = {}) {
  follow(box, require_finding(box, "fault", words), folder);
  examine(box, true);
}

}  // namespace

TEST_CASE("Doctor passes a busy project in which nothing is wrong") {
  const Sandbox box;
  box.ok({"install"});
  box.start_shared();
  box.start_isolated();
  enqueue_new(box);
  box.write("a.txt", "work\n");
  for (const auto& check : examine(box, true))
    CHECK(check.at("status") == (check.at("check") == "hooks" ? "note" : "ok"));
}

TEST_CASE("Doctor leads from a bare machine to a working project") {
  const Sandbox box(Start::Unborn);
  check_mended_by_its_fix(box, "not a ControlRoom project");
  follow(box, require_finding(box, "note", "not installed"));
  for (const auto& check : examine(box, true))
    CHECK(check.at("status") == (check.at("check") == "hooks" ? "note" : "ok"));
}

TEST_CASE("Doctor says when there is no repository or no Git") {
  const Sandbox box;
  CHECK(has(complaint(box.refused({"doctor"}, {.folder = box.home})), "not in a Git repository"));

  const From bare{.environment = {{"PATH", box.home.string()}}};
  CHECK(has(complaint(box.refused({"doctor"}, bare)), "Git is not on the PATH"));
  box.write(box.home / "git", "#!/bin/sh\necho git version 2.20.1\n");
  fs::permissions(box.home / "git", fs::perms::owner_all);
  CHECK(has(complaint(box.refused({"doctor"}, bare)), "too old"));
}

TEST_CASE("The fix that doctor gives restores a file that was removed or edited") {
  const auto [damage, named] = GENERATE(table<std::string, std::string>({
      {"rm AGENTS.md", "AGENTS.md"},
      {"printf '<!-- control-room:start -->\\nold\\n<!-- control-room:end -->\\n' > AGENTS.md", "AGENTS.md"},
      {"echo mine > AGENTS.override.md", "AGENTS.override.md"},
      {"echo build > .gitignore", ".gitignore"},
      {"find ../codex -name SKILL.md -delete", "SKILL.md"},
      {"find ../codex -name '*.rules' -delete", ".rules"},
  }));
  CAPTURE(damage);
  const Sandbox box;
  box.ok({"install"});
  box.shell(damage);
  check_mended_by_its_fix(box, named);
}

TEST_CASE("The fix that doctor gives makes a broken worktree usable") {
  const auto [damage, named] = GENERATE(table<std::string, std::string>({
      {"rm -rf \"$PWD\"", "missing"},
      {"rm .git", ".git file"},
      {"echo 'gitdir: /nowhere' > .git", ".git file"},
      {"rm -rf ../../../.git/worktrees", "T0001"},
      {"git switch -qc mine", "mine"},
      {"git switch -q --detach", "detached"},
      {"git switch -qc side; git commit -q --allow-empty -m Side; git switch -q -; "
       "git merge -q --no-ff --no-commit side",
       "merge"},
  }));
  CAPTURE(damage);
  const Sandbox box;
  const auto id = box.start_isolated();
  box.shell(damage, box.worktree(id));
  // A fix that says "there" means the worktree.
  const bool there = has(text_at(require_finding(box, "fault", named), "fix"), "` there");
  check_mended_by_its_fix(box, named, there ? box.worktree(id) : box.repo);
  check_lands(box, id);
}

TEST_CASE("The fix that doctor gives gets a stalled queue going") {
  const Sandbox box;
  const auto id = box.add();
  SECTION("a canceled dependency") {
    const auto needed = box.add();
    box.ok({"depend", id, "--on", needed});
    box.ok({"enqueue", id});
    box.ok({"cancel", needed});
    check_mended_by_its_fix(box, "canceled");
  }
  SECTION("a request that nobody settled") {
    request(box, "enqueue", id);
    follow(box, require_finding(box, "note", "waiting to be applied"));
  }
  SECTION("a checkout that has come free") {
    box.git({"switch", "-qc", "mine"});
    box.ok({"enqueue", id});
    require_finding(box, "fault", "mine");
    box.git({"switch", "-q", "main"});
    follow(box, require_finding(box, "note", "is ready"));
  }
  SECTION("a branch that was in the way") {
    box.git({"branch", "control-room/T0001"});
    box.ok({"enqueue", id});
    const auto finding = require_finding(box, "fault", "control-room/T0001");
    box.git({"branch", "-m", "control-room/T0001", "theirs"});
    follow(box, finding);
  }
  SECTION("an approval that nobody landed") {
    const auto first = box.start_shared();
    box.ok({"enqueue", id});
    request(box, "approve", first, {"--user-request-id", "u", "--commit-message", "Land it"});
    box.ok({"process"});
    check_mended_by_its_fix(box, first);
  }
  SECTION("a blocked task") {
    box.ok({"run", id});
    box.ok({"block", id, "--reason", "Needs a key"});
    follow(box, require_finding(box, "note", "Needs a key"));
  }
  CHECK(box.state(id) == "RUNNING");
  examine(box, true);
}

TEST_CASE("An obstacle that is gone is no longer reported while another task has the checkout") {
  const Sandbox box;
  box.git({"branch", "control-room/T0001"});
  const auto id = enqueue_new(box);
  const auto other = enqueue_new(box);
  box.git({"branch", "-m", "control-room/T0001", "theirs"});
  box.ok({"settle"});
  CHECK(has(waiting_on(box, id), other));
  examine(box, true);
}

TEST_CASE("Doctor notes what is kept without calling it a fault") {
  const Sandbox box;
  box.commit(".gitignore", box.read(".gitignore") + ".env\n");
  const auto id = box.start_isolated();
  SECTION("the work of a canceled task") {
    box.write(box.worktree(id) / "a.txt", "work\n");
    box.ok({"cancel", id});
    follow(box, require_finding(box, "note", box.worktree(id).string()));
    CHECK(box.state(id) == "PLANNING");
  }
  SECTION("leftovers") {
    box.write(box.worktree(id) / ".env", "secret\n");
    box.ok({"cancel", id});
    require_finding(box, "note", "leftovers");
  }
  SECTION("a lock of another program") {
    box.write(".git/index.lock", "");
    require_finding(box, "note", "index.lock");
  }
}

}  // namespace control_room::test
