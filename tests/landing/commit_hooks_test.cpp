// The user's identity, hooks and signing apply to the commit that an approval makes.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct Refusal {
  std::string cause;
  std::string output;
  std::string cure;
};

// Shell that writes an executable script.
std::string program(const std::string& file, const std::string& body) {
  return "mkdir -p \"$(dirname " + file + ")\"; cat > " + file + " <<'END'\n#!/bin/sh\n" + body +
         "\nEND\nchmod +x " + file + "\n";
}

const std::string sign_with_ssh = R"sh(
  ssh-keygen -q -t ed25519 -N '' -f "$HOME/key"
  echo "ada@example.invalid $(cat "$HOME/key.pub")" > "$HOME/signers"
  git config --global gpg.format ssh
  git config --global user.signingKey "$HOME/key"
  git config --global gpg.ssh.allowedSignersFile "$HOME/signers"
)sh";

const std::string capitalize = R"sh(
  for file in $(git diff --cached --name-only --diff-filter=AM); do
    text=$(tr a-z A-Z < "$file"); echo "$text" > "$file"; git add "$file"
  done)sh";

const std::string add_trailer = R"sh(printf '\nReviewed-by: Hook\n' >> "$1")sh";

}  // namespace

TEST_CASE("A refused commit returns with the output and a new approval brings its own subject") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto refusal = GENERATE(values<Refusal>({
      {program(".git/hooks/pre-commit", "echo lint failed; exit 1"), "lint failed", "rm .git/hooks/*"},
      {program(".git/hooks/pre-commit", "echo crashing >&2; kill -9 $$"), "crashing", "rm .git/hooks/*"},
      {program(".git/hooks/prepare-commit-msg", "echo no ticket; exit 1"), "no ticket", "rm .git/hooks/*"},
      {program(".git/hooks/commit-msg", "grep -q ^fix: \"$1\" || { echo bad subject; exit 1; }"),
       "bad subject", "true"},
      {"git config --global --unset user.email; git config user.useConfigOnly true", "user.email",
       "git config user.email ada@example.invalid"},
      {sign_with_ssh + "git config commit.gpgSign true; mv ../home/key ../home/away; rm ../home/key.pub",
       "home/key", "mv ../home/away ../home/key"},
      {program("../signer", "echo card removed >&2; exit 1") +
           "git config commit.gpgSign true; git config gpg.program \"$PWD/../signer\"",
       "sign", "git config commit.gpgSign false"},
  }));
  INFO(describe(place) << ": " << refusal.cause);
  Workbench box;
  const auto base = box.tip();
  box.start(place);
  box.work("echo work > a.txt; echo new > new.txt");
  box.ok({"review", box.id, "-m", "The proposed subject"});
  box.shell(refusal.cause);
  const auto changes = box.changes(box.workspace());

  const auto message = box.returned();
  INFO(message);
  CHECK(has(message, refusal.output));
  CHECK(box.changes(box.workspace()) == changes);

  box.shell(refusal.cure);
  box.work("echo later > later.txt");
  box.land("fix: a new subject");
  CHECK(box.subjects_since(base) == "fix: a new subject");
  CHECK(box.files_since(base) == "M\ta.txt\nA\tlater.txt\nA\tnew.txt");
}

TEST_CASE("The landed commit is formatted and signed and has the trailer") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool commits_by_hand = GENERATE(false, true);
  CAPTURE(describe(place), commits_by_hand);
  Workbench box;
  box.start(place);
  box.work("echo work > a.txt");
  if (commits_by_hand) box.work(commit_all);
  box.on_base("echo base > b.txt" + commit_all);
  box.shell(sign_with_ssh + "git config commit.gpgSign true");
  box.write_hook("commit-msg", add_trailer);

  SECTION("when the base moved before the approval") { box.write_hook("pre-commit", capitalize); }
  SECTION("when the base moves again while the hook runs") {
    box.git({"branch", "next", box.git({"commit-tree", "main^{tree}", "-p", "main", "-m", "Meanwhile"})});
    box.write_hook("pre-commit", capitalize + "\ngit update-ref refs/heads/main next");
    box.land();
    CHECK(box.git({"rev-parse", "main^"}) == box.git({"rev-parse", "next"}));
  }
  if (box.state(box.id) != "DONE") box.land();
  CHECK(box.files_since("main^") == "M\ta.txt");
  CHECK(box.on_main("a.txt") == "WORK\n");
  CHECK(box.on_main("b.txt") == "base\n");
  CHECK(box.git({"log", "-1", "--format=%G? %B", "main"}) == "G Do the work\n\nReviewed-by: Hook\n");
  CHECK(box.changes().empty());
  CHECK_FALSE(fs::exists(box.worktree(box.id)));
}

TEST_CASE("Signing is honoured wherever it is switched on") {
  Workbench box;
  box.shell(sign_with_ssh + "git config --file ../home/signing commit.gpgSign true");
  box.start(Place::Isolated);
  box.work("echo work > a.txt");
  const auto included = (box.home / "signing").string();
  From from;
  SECTION("for a folder") {
    box.git({"config", "includeIf.gitdir:" + box.repo.string() + "/.path", included});
  }
  SECTION("for a remote") {
    box.git({"remote", "add", "origin", "file:///nowhere/work.git"});
    box.git({"config", "--global", "includeIf.hasconfig:remote.*.url:file:///nowhere/**.path", included});
  }
  SECTION("for one worktree") {
    box.work("git config extensions.worktreeConfig true; git config --worktree commit.gpgSign yes");
  }
  SECTION("in the environment") {
    from.environment = {
        {"GIT_CONFIG_COUNT", "1"}, {"GIT_CONFIG_KEY_0", "commit.gpgSign"}, {"GIT_CONFIG_VALUE_0", "on"}};
  }
  box.land("Do the work", from);
  CHECK(box.git({"log", "-1", "--format=%G?", "main"}) == "G");
}

TEST_CASE("The commit has the identity and the subject that the user gave") {
  const bool hooked = GENERATE(false, true);
  CAPTURE(hooked);
  Workbench box;
  if (hooked) box.write_hook("pre-commit", "exit 0");
  box.git({"config", "commit.cleanup", "strip"});
  box.git({"config", "committer.name", "Zoë Committer"});
  box.start(Place::Isolated);
  box.work("echo work > a.txt");
  box.land("#12 is mended", {.environment = {{"GIT_AUTHOR_NAME", "Grace"},
                                             {"GIT_AUTHOR_EMAIL", "grace@example.invalid"},
                                             {"GIT_AUTHOR_DATE", "2020-02-03T04:05:06-03:30"}}});
  CHECK(box.git({"log", "-1", "--format=%an %ae %aI, %cn %ce, %B", "main"}) ==
        "Grace grace@example.invalid 2020-02-03T04:05:06-03:30, Zoë Committer ada@example.invalid, "
        "#12 is mended\n");
}

TEST_CASE("Hooks run in the workspace wherever they are installed") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string check = "grep work a.txt; exit 1";
  const auto install = GENERATE_COPY(
      as<std::string>(),
      program(".hooks/pre-commit", check) + "echo .hooks >> .gitignore; git config core.hooksPath .hooks",
      program(".hooks/pre-commit", check) + "git config core.hooksPath .hooks",
      program("../home/hooks/pre-commit", check) + "git config --global core.hooksPath '~/hooks'",
      program("tools/check", check) + "mkdir .git/hooks; ln -s ../../tools/check .git/hooks/pre-commit",
      // Husky's layout: ignored stubs that call tracked scripts.
      program(".husky/_/pre-commit", "sh \"$(dirname \"$0\")/../pre-commit\"") +
          program(".husky/pre-commit", check) +
          "echo '*' > .husky/_/.gitignore; git config core.hooksPath .husky/_");
  INFO(describe(place) << ": " << install);
  Workbench box;
  box.shell(install + "; git add -A; git commit -qn --allow-empty -m Hooks");
  box.start(place);
  box.work("echo work-in-progress > a.txt");
  CHECK(has(box.returned(), "work-in-progress"));
}

TEST_CASE("A hook that prints megabytes") {
  Workbench box;
  box.start(Place::Isolated);
  box.work("echo work > a.txt");
  const std::string flood = "yes chatter | head -c 5000000; yes noise | head -c 5000000 >&2; echo verdict\n";
  constexpr std::size_t brief = 20'000;

  SECTION("does not stop the landing") {
    box.write_hook("pre-commit", flood);
    CHECK(to_text(box.land()).size() < brief);
    CHECK(box.on_main("a.txt") == "work\n");
  }
  SECTION("is reported by its last words when it fails") {
    box.write_hook("pre-commit", flood + "exit 1");
    const auto message = box.returned();
    CHECK(message.size() < brief);
    CHECK(has(message, "verdict"));
  }
}

TEST_CASE("A hook that stages everything never commits the files of the user") {
  const std::string stage = GENERATE("git add -A", "git add -u");
  Workbench box;
  box.write("c.txt", "private\n");
  box.start(Place::Shared);
  box.work("echo work > a.txt");
  box.write_hook("pre-commit", stage);
  CHECK(has(box.returned(), "c.txt"));
  CHECK(box.changes() == " M a.txt\n M c.txt");
}

TEST_CASE("Hooks that do more than check") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  INFO(describe(place));
  Workbench box;
  const auto base = box.tip();
  box.start(place);
  box.work("echo work > a.txt");

  SECTION("may add a generated file") {
    box.write_hook("pre-commit", "echo made > made.txt; git add -A");
    CHECK(box.land().at("files") == paths({"a.txt", "made.txt"}));
    CHECK(box.read("made.txt") == "made\n");
  }
  SECTION("may mend a file and fail once") {
    box.write_hook("pre-commit", "grep -q WORK a.txt || { echo WORK > a.txt; exit 1; }");
    box.refused({"approve", box.id, "-m", "Try the work"});
    box.land();
    CHECK(box.on_main("a.txt") == "WORK\n");
  }
  SECTION("may stash and restore around their check") {
    box.write_hook("pre-commit", "git stash -q --keep-index && grep -q work a.txt && git stash pop -q");
    box.land();
    CHECK(box.on_main("a.txt") == "work\n");
    CHECK(box.git({"stash", "list"}).empty());
  }
  SECTION("may amend the commit afterwards") {
    box.write_hook("post-commit", "[ -n \"$AGAIN\" ] || AGAIN=1 git commit -q --amend -m Reworded");
    box.land();
    CHECK(box.subjects_since(base) == "Reworded");
  }
  SECTION("may fail after the commit") {
    box.write_hook("post-commit", "exit 1");
    box.land();
    CHECK(box.subjects_since(base) == "Do the work");
  }
  SECTION("leave no empty commit when they undo the whole change") {
    box.write_hook("pre-commit", "git checkout -q HEAD -- a.txt");
    box.land();
    CHECK(box.subjects_since(base).empty());
  }
  CHECK(box.changes().empty());
  CHECK_FALSE(fs::exists(box.worktree(box.id)));
}

TEST_CASE("An edit made while the hook runs stays uncommitted") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  box.start(place);
  const auto workspace = box.workspace();
  box.work("echo work > a.txt");
  box.write_hook("pre-commit", "echo late > a.txt; echo late > late.txt");
  box.land();
  CHECK(box.files_since("main^") == "M\ta.txt");
  CHECK(box.on_main("a.txt") == "work\n");
  CHECK(box.changes(workspace) == " M a.txt\n?? late.txt");
}

}  // namespace control_room::test
