// What reaches the base when the user commits, rewrites history or leaves Git half way through something.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct Variant {
  std::string script;
  std::string expected;
};

// Leaves a.txt changed one way on the worker branch and another way on `other`.
const std::string diverge = "worker=$(git branch --show-current); git switch -qc other; echo theirs > a.txt" +
                            commit_all + "git switch -q $worker; echo ours > a.txt" + commit_all;

}  // namespace

TEST_CASE("Commits made by hand on the worker branch") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  INFO(describe(place));
  Workbench box;
  const auto begin = box.tip();
  box.start(place);
  box.commit("one.txt", "one\n", box.workspace());
  box.commit("two.txt", "two\n", box.workspace());
  const auto by_hand = box.git({"rev-parse", "HEAD"}, box.workspace());

  SECTION("land as they are") {
    box.land();
    CHECK(box.tip() == by_hand);
  }
  SECTION("need no subject") {
    box.ok({"approve", box.id});
    CHECK(box.tip() == by_hand);
  }
  SECTION("stay below a commit of the remaining edits") {
    box.work("echo three > three.txt");
    box.land();
    CHECK(box.git({"rev-parse", "main^"}) == by_hand);
    CHECK(box.files_since(by_hand) == "A\tthree.txt");
  }
  SECTION("land as one commit on a base that has moved") {
    box.on_base("echo base > b.txt" + commit_all);
    const auto moved = box.tip();
    const auto completion = box.land();
    CHECK(box.subjects_since(moved) == "Do the work");
    CHECK(box.files_since(moved) == "A\tone.txt\nA\ttwo.txt");
    CHECK(box.git({"rev-parse", completion.at("savedCommits")}) == by_hand);
  }
  SECTION("land as they are after the user has rebased them") {
    box.on_base("echo base > b.txt" + commit_all);
    box.work("git rebase -q main");
    const auto rebased = box.git({"rev-parse", "HEAD"}, box.workspace());
    CHECK(box.ok({"diff", box.id}).at("files") == paths({"one.txt", "two.txt"}));
    box.land();
    CHECK(box.tip() == rebased);
  }
  SECTION("keep the user's own resolution of a merge") {
    box.on_base("echo base > one.txt" + commit_all);
    box.work("git merge main || true; echo both > one.txt" + commit_all);
    box.on_base("echo later > b.txt" + commit_all);
    box.land();
    CHECK(box.on_main("one.txt") == "both\n");
    CHECK(box.on_main("b.txt") == "later\n");
  }
  SECTION("are given back when the squashed commit is refused") {
    box.on_base("echo base > b.txt" + commit_all);
    box.write_hook("pre-commit", "exit 1");
    box.returned();
    CHECK(box.git({"rev-parse", "HEAD"}, box.workspace()) == by_hand);
    CHECK(box.changes(box.workspace()).empty());
    fs::remove(box.repo / ".git/hooks/pre-commit");
    box.land();
  }
  SECTION("do not land twice when the user has already merged them") {
    box.on_base("git merge -q --ff-only control-room/" + box.id);
    CHECK(box.land().at("committed") == false);
    CHECK(box.tip() == by_hand);
  }
  CHECK(box.git({"rev-list", "--merges", begin + "..main"}).empty());
  CHECK(box.branch() == "main");
  CHECK(box.changes().empty());
  CHECK(box.git({"branch", "--list", "control-room/*"}).empty());
}

TEST_CASE("An approval returns while Git is half way through something") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto variant = GENERATE(values<Variant>({
      {diverge + "git merge other || true", "merge"},
      {diverge + "git merge other || git add -A", "merge"},
      {diverge + "git merge --squash other || true", "a.txt"},
      {diverge + "git rebase other || true", "rebase"},
      {diverge + "git rebase --apply other || true", "rebase"},
      {diverge + "git cherry-pick other || git add -A", "cherry-pick"},
      {diverge + "git format-patch -1 --stdout other | git am || true", "git am"},
      {diverge + "git revert --no-commit HEAD", "revert"},
      {"echo stashed > a.txt; git stash -q; echo ours > a.txt" + commit_all + "git stash pop || true",
       "a.txt"},
      {"git switch -q --detach; echo work > a.txt", "detached"},
      {"git switch -qc experiment; echo work > a.txt", "experiment"},
  }));
  INFO(describe(place) << ": " << variant.script);
  Workbench box;
  box.start(place);
  box.work(variant.script);
  const auto status = box.git({"status"}, box.workspace());

  const auto message = box.returned();
  INFO(message);
  CHECK(has(message, variant.expected));
  CHECK(box.git({"status"}, box.workspace()) == status);
}

TEST_CASE("A commit that the user drops from the base stays dropped") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string drop = GENERATE("git reset -q --hard HEAD^", "git revert --no-edit HEAD",
                                    "git rm -q secret.txt; git commit -q --amend -m Amended");
  const bool commits_by_hand = GENERATE(false, true);
  INFO(describe(place) << ": " << drop << (commits_by_hand ? ", with commits" : ""));
  const auto mistake = "echo secret > secret.txt; echo more >> b.txt" + commit_all;
  Workbench box;

  SECTION("when the task started from it") {
    box.on_base(mistake);
    box.start(place);
    box.work("echo work > a.txt");
  }
  SECTION("when a sync brought it in") {
    box.start(place);
    box.work("echo work > a.txt");
    box.on_base(mistake);
    box.ok({"sync", box.id});
    REQUIRE(box.read(box.workspace() / "secret.txt") == "secret\n");
  }
  if (commits_by_hand) box.work(commit_all);
  box.on_base(drop);
  const auto dropped = box.tip();

  CHECK(box.ok({"diff", box.id}).at("files") == paths({"a.txt"}));
  box.land();
  CHECK(box.subjects_since(dropped) == "Do the work");
  CHECK(box.files_since(dropped) == "M\ta.txt");
  CHECK(box.read("secret.txt") == "<missing>");
  CHECK(box.changes().empty());
}

TEST_CASE("A dropped commit stays dropped after the user brought it into the task by hand") {
  const std::string bring = GENERATE("git rebase -q main", "git merge -q --no-edit main");
  INFO(bring);
  Workbench box;
  box.start(Place::Isolated);
  box.work("echo work > a.txt" + commit_all);
  box.on_base("echo secret > secret.txt" + commit_all);
  box.work(bring);
  box.on_base("git reset -q --hard HEAD^");
  const auto dropped = box.tip();

  box.land();
  CHECK(box.files_since(dropped) == "M\ta.txt");
}

TEST_CASE("A task with no work does not bring back a dropped commit") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  const auto begin = box.tip();
  box.commit("secret.txt", "secret\n");
  box.start(place);
  box.on_base("git reset -q --hard HEAD^");

  box.land();
  CHECK(box.tip() == begin);
  CHECK(box.read("secret.txt") == "<missing>");
  CHECK(box.changes().empty());
}

TEST_CASE("A task shows and lands only its own change after another has landed") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool syncs = GENERATE(false, true);
  INFO(describe(place) << (syncs ? ", synced" : ""));
  Workbench box;
  const auto first = box.start_isolated("First");
  box.start(place);
  box.shell("echo first > first.txt; rm c.txt; printf 'top\\n2\\n3\\n4\\n5\\n' > a.txt", box.worktree(first));
  box.work("echo second > second.txt; printf '1\\n2\\n3\\n4\\nend\\n' > a.txt");
  box.ok({"approve", first, "-m", "Land first"});
  const auto landed = box.tip();
  if (syncs) box.ok({"sync", box.id});

  const auto own = paths({"a.txt", "second.txt"});
  CHECK(box.ok({"review", box.id}).at("result").at("reviewPacket").at("changedFiles") == own);
  const auto patch = box.run({"diff", box.id}).out;
  CHECK(has(patch, "+second"));
  CHECK_FALSE(has(patch, "first.txt"));
  CHECK_FALSE(has(patch, "+top"));
  CHECK(box.land().at("files") == own);
  CHECK(box.files_since(landed) == "M\ta.txt\nA\tsecond.txt");
  CHECK(box.read("a.txt") == "top\n2\n3\n4\nend\n");
  CHECK(box.changes().empty());
}

TEST_CASE("A change that the base already has makes no empty commit") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string change = "echo same > a.txt; echo new > new.txt; rm b.txt";
  const auto work = change + (GENERATE(false, true) ? commit_all : "");
  INFO(describe(place) << ": " << work);
  Workbench box;
  box.start(place);
  box.work(work);
  box.on_base(change + "; echo more > c.txt" + commit_all);
  const auto base = box.tip();

  const auto completion = box.land();
  CHECK(completion.at("committed") == false);
  CHECK(completion.at("alreadyCommitted") == true);
  CHECK(box.tip() == base);
  CHECK(box.changes().empty());
  CHECK_FALSE(fs::exists(box.worktree(box.id)));
}

TEST_CASE("Sixteen thousand new files land whole and are reported in brief") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  box.start(place);
  // Few distinct contents keep this quick.
  box.work("mkdir many; cd many; yes line | head -n 16000 | split -l 1 -a 4");
  box.on_base("echo base > b.txt" + commit_all);

  constexpr std::size_t brief = 50'000;
  const auto review = box.ok({"review", box.id});
  CHECK(review.at("result").at("reviewPacket").at("changedFileCount") == 16000);
  CHECK(to_text(review).size() < brief);
  const auto completion = box.land();
  CHECK(completion.at("fileCount") == 16000);
  CHECK(to_text(completion).size() < brief);
  CHECK(std::stoi(box.shell("git ls-tree main:many | wc -l")) == 16000);
  CHECK(box.changes().empty());
}

TEST_CASE("Rewriting a commit of the base on the worker branch never rewrites the base") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string rewrite = GENERATE("git commit -qa --amend --no-edit", "git reset -q --soft HEAD^");
  CAPTURE(describe(place), rewrite);
  Workbench box;
  box.commit("b.txt", "base\n");
  const auto base = box.tip();
  box.start(place);
  box.work("echo work > a.txt; " + rewrite);
  box.land();
  CHECK(box.git({"rev-parse", "main^"}) == base);
  CHECK(box.files_since(base) == "M\ta.txt");
}

TEST_CASE("A workspace that was switched to the base") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  INFO(describe(place));
  Workbench box;
  const auto base = box.tip();
  box.start(place);
  if (place == Place::Isolated) box.git({"switch", "--quiet", "-c", "mine"});

  SECTION("lands its edits with no merge") {
    box.work("git switch -q main; echo work > a.txt");
    box.write_hook("pre-commit", "exit 1");
    box.returned();
    box.write_hook("pre-commit", "exit 0");
    CHECK(box.land().at("merged") == false);
    CHECK(box.files_since(base) == "M\ta.txt");
  }
  SECTION("does not pass over commits left on the worker branch") {
    box.work("echo work > a.txt" + commit_all + "git switch -q main");
    CHECK(has(box.returned(), "control-room/" + box.id));
  }
  SECTION("keeps both its edits and those commits on cancel") {
    box.work("echo committed > a.txt" + commit_all + "git switch -q main; echo loose > b.txt");
    box.ok({"cancel", box.id});
    CHECK(box.is_saved("committed"));
    CHECK(box.read(box.worktree(box.id) / "b.txt") == "loose\n");
  }
}

}  // namespace control_room::test
