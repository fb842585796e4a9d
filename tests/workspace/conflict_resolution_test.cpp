// Conflicts with the base: blocking, resuming, sync and resolve.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct Clash {
  std::string before;  // committed before the task starts
  std::string task;
  std::string base;
  std::string path;
};

void arrange(Workbench& box, Place place, const Clash& clash) {
  if (!clash.before.empty()) box.shell(clash.before + commit_all);
  box.start(place);
  box.work(clash.task);
  box.on_base(clash.base + commit_all);
}

const Clash same_line{"", "echo task > a.txt; echo new > new.txt", "echo base > a.txt; echo base > b.txt",
                      "a.txt"};
const Clash binary{"printf 'old\\0\\n' > logo.bin", "printf 'task\\0\\n' > logo.bin",
                   "printf 'base\\0\\n' > logo.bin", "logo.bin"};

}  // namespace

TEST_CASE("An approval that conflicts between two that land is resumed and lands under a new subject") {
  Workbench box;
  const auto begin = box.tip();
  Words ids;
  for (const std::string edit : {"echo one > a.txt", "echo two > a.txt", "echo three > c.txt"}) {
    ids.push_back(box.start_isolated());
    box.shell(edit, box.worktree(ids.back()));
  }
  for (const auto& id : ids) box.ok({"review", id});
  for (const auto& id : ids) {
    box.ok({"request-approve", "--task", id, "--event-key", id, "--user-request-id", id, "--commit-message",
            "Land " + id});
  }
  const auto completions = box.ok({"settle"}).at("completions");
  CHECK(completions.at(1).at("integrationConflict") == true);
  CHECK(completions.at(1).at("conflicts") == paths({"a.txt"}));
  box.id = ids[1];
  const auto blocked = box.task(box.id);
  CHECK(blocked.at("state") == "BLOCKED");
  CHECK(blocked.at("blockedFromState") == "RUNNING");
  CHECK(has(blocked.at("blockedReason"), "a.txt"));
  CHECK(box.read(box.workspace() / "a.txt") == "two\n");

  box.ok({"resume", box.id});
  CHECK(box.read(box.workspace() / "c.txt") == "three\n");
  box.work("echo both > a.txt");
  box.land("A new subject");
  CHECK(box.subjects_since(begin) == "A new subject\nLand T0003\nLand T0001");
  CHECK(box.on_main("a.txt") == "both\n");
}

TEST_CASE("Resume leaves markers on the latest base so that the worker only edits") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool commits_by_hand = GENERATE(false, true);
  const bool displaced = GENERATE(false, true);
  CAPTURE(describe(place), commits_by_hand, displaced);
  Workbench box;
  arrange(box, place, same_line);
  if (commits_by_hand) box.work(commit_all);
  CHECK(box.conflicts() == paths({"a.txt"}));
  if (displaced) box.start_shared("Another");
  box.on_base("echo latest > c.txt" + commit_all);
  const auto base = box.tip();

  CHECK(has(box.run({"resume", box.id}).out, "a.txt"));
  REQUIRE(box.state(box.id) == "RUNNING");
  const auto marked = box.read(box.workspace() / "a.txt");
  for (const char* part : {"<<<<<<< ", "base\n=======\ntask\n", ">>>>>>> "}) CHECK(has(marked, part));
  CHECK(box.read(box.workspace() / "c.txt") == "latest\n");
  CHECK(has(box.returned(), "a.txt"));

  box.work("echo both > a.txt");
  box.land();
  CHECK(box.subjects_since(base) == "Do the work");
  CHECK(box.files_since(base) == "M\ta.txt\nA\tnew.txt");
  CHECK(box.changes().empty());
}

TEST_CASE("Markers from a sync never land however they are handled") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto handling = GENERATE(
      as<std::string>(), "git add -A", commit_all, "echo more >> a.txt", "mv a.txt moved.txt",
      "cp a.txt a.txt.orig; echo both > a.txt", "grep -v '^<<<' a.txt > t; mv t a.txt",
      "grep -v '^[<>]' a.txt > t; mv t a.txt", "awk '{ printf \"%s\\r\\n\", $0 }' a.txt > t; mv t a.txt");
  INFO(describe(place) << ": " << handling);
  Workbench box;
  arrange(box, place, same_line);
  box.ok({"sync", box.id});
  box.work(handling);
  CHECK(has(box.returned(), ".txt"));
}

TEST_CASE("Markers are noticed whatever form the settings give them") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string setting =
      GENERATE("git config merge.conflictStyle diff3", "git config merge.conflictStyle zdiff3",
               "git config core.autocrlf true", "echo 'a.txt conflict-marker-size=12' > .gitattributes",
               "git lfs install --local; git lfs track a.txt; git add --renormalize .",
               "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'\n"
               "echo 'a.txt filter=rot' > .gitattributes; git add --renormalize .");
  INFO(describe(place) << ": " << setting);
  Workbench box;
  auto clash = same_line;
  clash.before = setting + "; echo x > x.txt";
  arrange(box, place, clash);
  box.conflicts();
  box.ok({"resume", box.id});
  INFO(box.read(box.workspace() / "a.txt"));
  CHECK(has(box.returned(), "a.txt"));
  box.work("echo both > a.txt");
  box.land();
  CHECK(box.shell("tr -d '\\r' < a.txt") == "both");
}

TEST_CASE("Markers that were committed by hand and then mended stay out of the history of the base") {
  Workbench box;
  arrange(box, Place::Isolated, same_line);
  box.ok({"sync", box.id});
  box.work(commit_all + "echo both > a.txt");
  box.land();
  CHECK(box.on_main("a.txt") == "both\n");
  CHECK_FALSE(has(box.git({"log", "--patch", "main"}), "<<<<<<<"));
}

TEST_CASE("Lines that only look like markers do not hold up an approval") {
  Workbench box;
  arrange(box, Place::Isolated, same_line);
  box.ok({"sync", box.id});
  box.work("echo both > a.txt; printf '<<<<<<< HEAD\\nx\\n=======\\ny\\n>>>>>>> topic\\n' > guide.md");
  box.land();
  CHECK(has(box.on_main("guide.md"), "<<<<<<< HEAD"));
}

TEST_CASE("A conflict that has no markers is never settled silently") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto clash = GENERATE(values<Clash>({
      binary,
      {"", "echo task > a.txt", "rm a.txt", "a.txt"},
      {"", "rm a.txt", "echo base > a.txt", "a.txt"},
      {"ln -s a.txt link", "rm link; ln -s b.txt link", "rm link; ln -s c.txt link", "link"},
      {"echo 'a.txt -merge' > .gitattributes", "echo task > a.txt", "echo base > a.txt", "a.txt"},
      {"", "mv a.txt task.txt; rm b.txt c.txt", "mv a.txt base.txt; rm b.txt c.txt", "task.txt"},
      {"", "echo task > thing", "mkdir thing; echo base > thing/inner", "thing"},
      {"mkdir old; seq 50 > old/x", "echo task > old/added", "mv old new", "added"},
  }));
  INFO(describe(place) << ": " << clash.task << " against " << clash.base);
  Workbench box;
  arrange(box, place, clash);
  CHECK(has(to_text(box.conflicts()), clash.path));
  box.ok({"resume", box.id});
  CHECK(has(box.returned(), clash.path));
  box.work("echo unrelated > unrelated.txt");
  CHECK(has(box.returned(), clash.path));

  const auto open = box.ok({"review", box.id}).at("result").at("reviewPacket").at("openConflicts");
  for (const auto& path : open) box.ok({"resolve", box.id, path});
  const auto accepted = box.files_in(box.workspace());
  box.land();
  CHECK(box.files_in(box.repo) == accepted);
  CHECK(box.changes().empty());
}

TEST_CASE("An open binary conflict") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  INFO(describe(place));
  Workbench box;
  arrange(box, place, binary);
  box.ok({"sync", box.id});

  SECTION("is settled by editing the file") {
    box.work("echo merged > logo.bin");
    box.land();
    CHECK(box.on_main("logo.bin") == "merged\n");
  }
  SECTION("keeps the version that the task made") {
    box.ok({"cancel", box.id});
    box.shell("git log --all --patch --text | grep -aq '^+task'");
  }
  SECTION("outlives a further move of the base") {
    box.on_base("echo later > c.txt" + commit_all);
    CHECK(has(box.run({"sync", box.id}).err, "logo.bin"));
    CHECK(has(box.returned(), "logo.bin"));
  }
  SECTION("outlives being blocked and displaced") {
    box.ok({"block", box.id, "--reason", "Later"});
    box.start_shared("Another");
    box.ok({"resume", box.id});
    CHECK(has(box.returned(), "logo.bin"));
  }
  SECTION("is not settled by naming another file") {
    CHECK(has(to_text(box.refused({"resolve", box.id, "a.txt"})), "a.txt"));
    CHECK(has(box.returned(), "logo.bin"));
  }
  SECTION("can be named from a subfolder of the workspace") {
    box.work("mkdir sub");
    box.ok({"resolve", "../logo.bin"}, {.folder = box.workspace() / "sub"});
    box.land();
  }
}

TEST_CASE("Resolve refuses a file that still has markers") {
  Workbench box;
  arrange(box, Place::Isolated, same_line);
  box.ok({"sync", box.id});
  CHECK(has(to_text(box.refused({"resolve", box.id, "a.txt"})), "markers"));
  CHECK(has(box.returned(), "a.txt"));
}

TEST_CASE("Sync brings the workspace onto the base and commits nothing") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  INFO(describe(place));
  Workbench box;
  arrange(box, place, {"", "echo task > a.txt; echo new > new.txt; rm c.txt", "echo base > b.txt", ""});
  const auto base = box.tip();

  // The second has nothing to do.
  for (int round = 0; round < 2; ++round) {
    CHECK(box.ok({"sync", box.id}).at("result").at("action") == "SYNCED");
    CHECK(box.tip() == base);
    CHECK(box.task(box.id).at("baseCommit") == base);
    CHECK(box.git({"rev-parse", "HEAD"}, box.workspace()) == base);
    CHECK(box.shell("git status --porcelain | cut -c4-", box.workspace()) == "a.txt\nc.txt\nnew.txt");
    CHECK(box.read(box.workspace() / "b.txt") == "base\n");
  }
}

TEST_CASE("Sync refuses to overwrite an ignored file in the workspace") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  arrange(box, place,
          {"echo .env >> .gitignore", "echo mine > .env; echo task > a.txt",
           "echo base > .env; git add -f .env", ""});
  CHECK(has(to_text(box.refused({"sync", box.id})), ".env"));
  CHECK(box.read(box.workspace() / ".env") == "mine\n");
  if (place == Place::Shared) {
    CHECK(has(box.returned(), ".env"));
  } else {
    CHECK(box.read(fs::path(text_at(box.land(), "leftovers")) / ".env") == "mine\n");
  }
}

TEST_CASE("A new file still lands after a sync brings in a rule that ignores it") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  arrange(box, place, {"", "echo task > table.gen", "echo '*.gen' >> .gitignore", ""});
  box.ok({"sync", box.id});
  box.land();
  CHECK(box.on_main("table.gen") == "task\n");
}

TEST_CASE("Markers of a canceled task reach neither the next task nor its own second round") {
  Workbench box;
  arrange(box, Place::Shared, same_line);
  box.ok({"sync", box.id});
  box.ok({"cancel", box.id});
  CHECK(box.changes().empty());
  box.ok({"reopen", box.id});
  box.ok({"run", box.id});
  CHECK(has(box.returned(), "a.txt"));
}

TEST_CASE("A resolution holds when the base moves again") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  arrange(box, place, same_line);
  box.ok({"sync", box.id});
  box.work("echo both > a.txt");

  SECTION("in another file") { box.on_base("echo later > c.txt" + commit_all); }
  SECTION("until the same line changes") {
    box.on_base("echo later > a.txt" + commit_all);
    CHECK(box.conflicts() == paths({"a.txt"}));
    box.ok({"resume", box.id});
    CHECK(has(box.read(box.workspace() / "a.txt"), "later\n=======\nboth\n"));
    box.work("echo both > a.txt");
  }
  box.land();
  CHECK(box.files_since("main^") == "M\ta.txt\nA\tnew.txt");
  CHECK(box.on_main("a.txt") == "both\n");
}

}  // namespace control_room::test
