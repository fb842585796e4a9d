// What is said about a change belongs to one revision, and so does an approval.
#include "support/desk.hpp"

namespace control_room::test {

TEST_CASE("Review and check record a revision unless nothing has changed") {
  const Desk box;
  box.set_check("true");
  const auto id = box.work(GENERATE(true, false), "a.txt", "first\n");
  CHECK(box.review(id).at("revision") == 1);
  CHECK(box.ok({"check", id}).at("revision") == 1);
  box.write(box.workspace(id) / "a.txt", "later\n");
  CHECK(box.ok({"check", id}).at("revision") == 2);
  CHECK(box.review(id).at("revision") == 2);
  box.git({"gc", "-q", "--prune=now"});
  CHECK(box.shell("git for-each-ref --format='%(refname):a.txt' refs/control-room | xargs git show | sort") ==
        "first\nlater");
  box.approve(id);
  CHECK(box.git({"for-each-ref", "refs/control-room"}).empty());
}

TEST_CASE("A file that is rewritten with its size and time unchanged is read again") {
  const Desk box;
  const auto id = box.work(GENERATE(true, false), "a.txt", "aaaa\n");
  box.review(id);
  box.review(id);
  box.shell("cp -p a.txt \"$HOME/was\"; echo bbbb > a.txt; touch -r \"$HOME/was\" a.txt", box.workspace(id));
  CHECK(box.approve(id).at("changedSinceReview") == list({"a.txt"}));
  CHECK(box.on_main("a.txt") == "bbbb\n");
}

TEST_CASE("Attributes that are added after a review apply to the files that were reviewed") {
  const Desk box;
  const auto id = box.work(true, "dos.txt", "line\r\n");
  box.review(id);
  box.review(id);
  box.write(box.workspace(id) / ".gitattributes", "* text\n");
  box.approve(id);
  CHECK(box.on_main("dos.txt") == "line\n");
}

TEST_CASE("The result of a check is shown only with the revision that was checked") {
  const Desk box;
  box.set_check("grep -q good a.txt");
  const auto id = box.work(true, "a.txt", "good\n");
  const auto shown = [&] { return member(box.ok({"inbox"}).at("inbox").at(0).at("task"), "checks"); };
  box.ok({"check", id});
  box.review(id);
  CHECK(shown().at(0).at("passed") == true);
  box.write(box.workspace(id) / "a.txt", "bad\n");
  SECTION("not with a later review") {
    box.review(id);
    CHECK(shown().is_null());
    CHECK(box.ok({"status", id}).at("checks").is_null());
  }
  SECTION("not with an earlier one") {
    box.refused({"check", id});
    CHECK(shown().at(0).at("passed") == true);
    box.review(id);
    CHECK(shown().at(0).at("passed") == false);
  }
}

TEST_CASE("The diff since the last review leaves out what the base brought") {
  const Desk box;
  const auto id = box.work(GENERATE(true, false), "a.txt", "task\n2\n3\n4\n5\n");
  const auto folder = box.workspace(id);
  CHECK(code_of(box.refused({"diff", id, "--since-review"})) == "NOT_REVIEWED");
  box.write(folder / "kept.txt", "kept\n");
  box.review(id);
  box.on_base("printf '1\\n2\\n3\\n4\\nbase\\n' > a.txt; echo base > b.txt");
  box.ok({"sync", id});
  box.write(folder / "new.txt", "new\n");
  CHECK(box.ok({"diff", id, "--since-review"}).at("files") == list({"new.txt"}));
  box.write(folder / "a.txt", "again\n2\n3\n4\nbase\n");
  CHECK(box.review(id).at("changedSinceLastReview") == list({"a.txt", "new.txt"}));
  box.write(folder / "unreviewed.txt", "x\n");

  const auto diff = box.ok({"diff", id, "--since-review"});
  CHECK(diff.at("files") == list({"a.txt", "new.txt"}));
  CHECK(has(diff.at("diff"), "-task\n+again\n"));
  CHECK_FALSE(has(diff.at("diff"), "+base"));
}

TEST_CASE("A deleted worktree comes back with its latest revision") {
  const Desk box;
  box.ok({"config", "set", "setup", "echo made > made.txt"});
  const auto id = box.work(true, "new.txt", "work\n");
  box.shell("rm b.txt; echo edit > a.txt", box.worktree(id));
  const bool has_commit = GENERATE(false, true);
  if (has_commit) box.commit("part.txt", "part\n", box.worktree(id));
  box.review(id);
  const std::string way = GENERATE("sync", "sync after a sync", "sync with no branch", "cancel");
  CAPTURE(has_commit, way);
  if (way == "sync after a sync") {
    box.on_base("echo base > c.txt");
    box.ok({"sync", id});
  }
  const auto start = box.tip();
  box.shell("git clean -xffdq; git worktree prune; git gc -q --prune=now");
  if (way == "sync with no branch") box.git({"branch", "-D", "control-room/" + id});
  CHECK(code_of(box.returned(id)) == "WORKSPACE_MISSING");
  if (way == "cancel") {
    for (const char* command : {"cancel", "reopen"}) box.ok({command, id});
    box.ok({"run", id, "--isolated"});
  } else {
    box.ok({"sync", id});
  }
  CHECK_FALSE(box.approve(id).contains("changedSinceReview"));
  CHECK(box.touched_since(start) ==
        (has_commit ? "a.txt\nb.txt\nnew.txt\npart.txt" : "a.txt\nb.txt\nnew.txt"));
}

TEST_CASE("A workspace that has been emptied does not pass for finished work") {
  const Desk box;
  const auto id = box.work(GENERATE(true, false), "new.txt", "work\n");
  const auto folder = box.workspace(id);
  box.review(id);
  box.shell(GENERATE("git clean -fq", "git stash -qu"), folder);
  box.set_check("true");
  if (GENERATE(false, true)) box.ok({"check", id});
  const auto refusal = box.returned(id);
  CHECK(code_of(refusal) == "WORK_MISSING");
  SECTION("until its work is brought back as advised") {
    box.follow(advised_command(refusal.at("error").at("hint"), "git"), folder);
    box.approve(id);
    CHECK(box.on_main("new.txt") == "work\n");
  }
  SECTION("until it has been reviewed as empty") {
    box.review(id);
    CHECK(box.approve(id).at("committed") == false);
    CHECK(has(box.git({"log", "--all", "--patch"}), "+work"));
  }
}

TEST_CASE("The empty replacement of a worktree that had no revision does not pass either") {
  const Desk box;
  const auto id = box.work(true, "new.txt", "work\n");
  fs::remove_all(box.worktree(id));
  box.ok({"sync", id});
  CHECK(code_of(box.returned(id)) == "WORK_MISSING");
}

TEST_CASE("The end of an agent's turn records a revision even if the agent fails") {
  const Desk box;
  box.ok({"config", "set", "agent.sh", "echo half > half.txt; exit 1"});
  box.ok({"add", "Work", "--agent", "sh", "--goal", "Work"});
  box.ok({"enqueue", "T1"});
  REQUIRE(box.run({"work", "--until-idle"}).status == 0);
  fs::remove_all(box.worktree("T0001"));
  for (const char* command : {"resume", "sync"}) box.ok({command, "T1"});
  CHECK(box.read(box.worktree("T0001") / "half.txt") == "half\n");
}

TEST_CASE("An agent's task lands only as it was reviewed") {
  const Desk box;
  const auto start = box.tip();
  const auto id = box.agent_work("echo f > feature.txt");
  box.write(box.worktree(id) / ".env.local", "KEY=1\n");
  const auto refusal = box.returned(id);
  CHECK(code_of(refusal) == "CHANGED_SINCE_REVIEW");
  CHECK(has(message_of(refusal), ".env.local"));
  CHECK(box.state(id) == "REVIEW");

  std::string landed = ".env.local\nfeature.txt";
  SECTION("so review presents the new files") {
    CHECK(box.review(id).at("changedSinceLastReview") == list({".env.local"}));
    box.approve(id);
  }
  SECTION("unless the approval names their tree") {
    box.approve(id, {"--tree", box.ok({"diff", id}).at("tree")});
  }
  SECTION("unless the approval leaves them out") {
    CHECK(box.approve(id, {"--exclude", ".env.local"}).at("preserved") == true);
    CHECK(box.read(box.worktree(id) / ".env.local") == "KEY=1\n");
    landed = "feature.txt";
  }
  CHECK(box.touched_since(start) == landed);
}

TEST_CASE("Including a folder does not approve what has changed there since the review") {
  const Desk box;
  const auto id = box.agent_work("mkdir src; echo f > src/feature.txt");
  box.write(box.worktree(id) / "src/.env.local", "KEY=1\n");
  CHECK(code_of(box.returned(id, {"--include", GENERATE("src", ".")})) == "CHANGED_SINCE_REVIEW");
  box.approve(id, {"--include", "src/.env.local"});
}

TEST_CASE("Commits made after the review are named or else folded") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "new\n");
  const std::string tree = box.review(id).at("tree");
  box.shell("echo password > key; git add key; git commit -qm Add; git rm -q key; git commit -qm Drop",
            box.worktree(id));
  if (GENERATE(false, true)) {
    box.approve(id, {"--tree", tree});
    CHECK_FALSE(has(box.git({"log", "--patch", "main"}), "password"));
  } else {
    CHECK(box.approve(id).at("unreviewedCommits") == list({"Add", "Drop"}));
  }
}

TEST_CASE("A review stays good when its change is carried cleanly onto a newer base") {
  const Desk box;
  const auto id = box.agent_work("printf 'task\\n2\\n3\\n4\\n5\\n' > a.txt");
  box.on_base("printf '1\\n2\\n3\\n4\\nbase\\n' > a.txt");
  if (GENERATE(false, true)) box.ok({"sync", id});
  box.approve(id);
  CHECK(box.on_main("a.txt") == "task\n2\n3\n4\nbase\n");
}

TEST_CASE("An approval from the board or Telegram lands only what was reviewed") {
  const Desk box;
  const From remote{.environment = {{"CONTROL_ROOM_CHANNEL", GENERATE("board", "telegram")}}};
  const auto id = box.work(true, "a.txt", "new\n");
  box.review(id, {"-m", "Renew a", "--summary", "It works"});
  box.write(box.worktree(id) / "dump.sql", "rows\n");
  const Words approve{"approve", id, "--tree", box.ok({"diff", id}).at("tree")};
  CHECK(has(message_of(box.refused(approve, remote)), "dump.sql"));
  CHECK(box.review(id).at("summary") == "It works");
  box.ok(approve, remote);
  CHECK(box.on_main("dump.sql") == "rows\n");
}

TEST_CASE("A person's task lands as it is and the reply names what the review did not show") {
  const Desk box;
  const auto id = box.work(GENERATE(true, false), "a.txt", "new\n");
  box.review(id);
  box.write(box.workspace(id) / "late.txt", "late\n");
  CHECK(has(box.run(approval(id)).out, "Different from what was reviewed: late.txt"));
  CHECK(box.on_main("late.txt") == "late\n");
}

TEST_CASE("Approving a tree other than the one that has landed is refused") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "first\n");
  const std::string first = box.ok({"diff", id}).at("tree");
  box.write(box.worktree(id) / "a.txt", "second\n");
  const std::string second = box.ok({"diff", id}).at("tree");
  box.approve(id);
  box.ok({"approve", id, "--tree", second});
  CHECK(code_of(box.refused({"approve", id, "--tree", first})) == "STALE_APPROVAL");
}

TEST_CASE("An agent's own commits are folded into one that the hooks see whole") {
  const Desk box;
  const auto start = box.tip();
  const auto id = box.agent_work(
      "echo password > secret; echo f > feature.txt; git add -A; git commit -qm wip; "
      "git rm -q secret; git commit -qm oops; echo more > more.txt",
      {"--forbid", "secret"});
  box.write_hook("pre-commit", R"(git diff --cached --name-only > "$HOME/seen"; [ -e "$HOME/fine" ])");
  const auto commits = box.git({"log", "--format=%H"}, box.worktree(id));
  box.returned(id);
  CHECK(box.git({"log", "--format=%H"}, box.worktree(id)) == commits);
  CHECK(box.changes(box.worktree(id)) == "?? more.txt");

  box.write(box.home / "fine", "");
  box.approve(id);
  CHECK(box.read(box.home / "seen") == "feature.txt\nmore.txt\n");
  CHECK(box.git({"log", "--format=%s", start + "..main"}) == "Land " + id);
  CHECK_FALSE(has(box.git({"log", "--patch", "main"}), "password"));
  CHECK_FALSE(fs::exists(box.worktree(id)));
}

TEST_CASE("A person's commits are listed at review and each is held to the card") {
  const Desk box;
  const auto start = box.tip();
  const auto id = box.start_isolated();
  const auto folder = box.worktree(id);
  box.ok({"card", id, "--forbid", "secret"});
  box.shell(
      "echo password > secret; echo f > f.txt; git add -A; git commit -qm Begin; git rm -q secret; git "
      "commit -qm Tidy",
      folder);
  const auto packet = box.review(id);
  CHECK(packet.at("commits").size() == 2);
  CHECK(packet.at("commits").at(0).at("files") == list({"f.txt", "secret"}));
  CHECK(packet.at("forbiddenFiles") == list({"secret"}));
  CHECK(has(box.run({"status", id}).out, "Tidy: secret"));

  const auto refusal = box.returned(id);
  CHECK(code_of(refusal) == "FORBIDDEN_PATHS");
  box.follow(advised_command(refusal.at("error").at("hint"), "git"), folder);
  box.approve(id);
  CHECK(box.touched_since(start) == "f.txt");
}

TEST_CASE("A review names new ignored files that look like source") {
  const Desk box;
  box.on_base("printf 'lib/\\nnode_modules/\\n*.log\\n' >> .gitignore");
  box.write("lib/old.sh", "mine\n");
  const auto id = box.work(GENERATE(true, false), "src/lib/util.sh", "true\n");
  box.shell("mkdir -p node_modules/x; touch node_modules/x/index.js run.log src/lib/cache.bin",
            box.workspace(id));
  CHECK(box.review(id).at("ignoredSourceFiles") == list({"src/lib/util.sh"}));
  CHECK(box.review(id, {"--include", "src/lib/util.sh"}).at("changedFiles") == list({"src/lib/util.sh"}));
  box.approve(id);
  CHECK(box.touched_since("main^") == "src/lib/util.sh");
  CHECK(box.changes().empty());
}

}  // namespace control_room::test
