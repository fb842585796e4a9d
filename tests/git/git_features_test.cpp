// Under each Git feature, an approval must give what plain Git gives for the same edits.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct Feature {
  std::string name;
  std::string set_up;  // committed before the task starts
  std::string task = "echo task > a.txt; echo new > new.txt; rm c.txt";
  std::string base = "echo base > b.txt";
};

const std::string edit_top = "printf 'top\\n2\\n3\\n4\\n5\\n' > a.txt";
const std::string edit_end = "printf '1\\n2\\n3\\n4\\nend\\n' > a.txt";
const std::string rot13 =
    "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'\n"
    "git config filter.rot.required true\n";
const std::string two_folders = "mkdir in out; seq 9 > in/x; seq 20 > out/y" + commit_all;
const std::string outside_sparse =
    "echo base > b.txt; git sparse-checkout add out; echo base > out/y; echo base > out/z" + commit_all +
    "git sparse-checkout set in; echo more >> b.txt";

std::string clone(const std::string& options) {
  return two_folders + "echo newer >> a.txt; echo newer >> out/y" + commit_all +
         "git config uploadpack.allowFilter true; cd ..; mv repo origin\n"
         "git clone -q " +
         options + " \"file://$PWD/origin\" repo; cd repo";
}

std::vector<Feature> contents() {
  return {
      {"LFS", "git lfs install --local; git lfs track '*.bin'; echo old > old.bin; echo x > x.bin",
       "grep -q old old.bin; echo changed > old.bin; echo new > new.bin", "echo base > x.bin"},
      {"LFS that the task turns on", "git lfs install --local", "git lfs track '*.bin'; echo new > new.bin"},
      {"a required filter", rot13 + "echo '*.key filter=rot' > .gitattributes; echo old > old.key",
       "echo plain >> old.key; echo new > new.key", "echo base > base.key"},
      {"a filter that the base turns on", rot13, "echo task > a.txt",
       "echo '*.key filter=rot' > .gitattributes; echo base > base.key"},
      {"autocrlf", "git config core.autocrlf true; rm ?.txt; git checkout -q .",
       R"(printf 'top\r\n2\r\n3\r\n4\r\n5\r\n' > a.txt; printf 'new\r\n' > new.txt)",
       R"(printf '1\r\n2\r\n3\r\n4\r\nend\r\n' > a.txt)"},
      {"autocrlf over a file committed with CRLF",
       R"(printf 'x\r\n' > dos.txt)" + commit_all + "git config core.autocrlf input",
       R"(printf 'y\r\n' >> dos.txt)"},
      {"eol", "echo '*.bat text eol=crlf' > .gitattributes", R"(printf 'new\r\n' > new.bat)",
       R"(printf 'base\r\n' > base.bat)"},
      {"working-tree-encoding", "echo '*.rc text working-tree-encoding=UTF-16LE' > .gitattributes",
       R"(printf 'h\0i\0\n\0' > new.rc)", R"(printf 'b\0\n\0' > base.rc)"},
      {"modes", "", "chmod +x a.txt; echo run > run.sh; chmod +x run.sh", edit_end},
      {"no file modes", "chmod +x c.txt" + commit_all + "git config core.fileMode false",
       "chmod +x a.txt; chmod -x c.txt; echo task >> c.txt"},
      {"links", "ln -s a.txt link", "rm link c.txt; echo file > link; ln -s nowhere c.txt; ln -s .. up"},
      {"no links",
       "ln -s a.txt link" + commit_all + "git config core.symlinks false; rm link; git checkout -q .",
       "printf c.txt > link"},
      {"files and folders that swap", two_folders,
       "rm -r in a.txt; echo file > in; mkdir a.txt; echo inner > a.txt/inner", "rm -r out; ln -s in out"},
      {"a folder that becomes a link", two_folders, "mv in real; ln -s real in"},
      {"odd names", "", R"(for name in '-n' ':(top)x' '*' 'a b' 'é' 'q"\' 'two
lines'; do echo x > "./$name"; done)"},
  };
}

std::vector<Feature> layouts() {
  return {
      {"a sparse checkout", two_folders + "git sparse-checkout set in", "echo task > in/x", outside_sparse},
      {"a sparse index", two_folders + "git sparse-checkout set --sparse-index in", "echo task > in/new",
       outside_sparse},
      {"sparse patterns", two_folders + "git sparse-checkout set --no-cone '/*' '!/out/'"},
      {"a shallow clone", clone("--depth 1"), edit_top + "; echo newer >> a.txt", "echo base >> a.txt"},
      {"a blobless clone", clone("--filter=blob:none --sparse")},
      {"a treeless clone", clone("--filter=tree:0")},
      {"borrowed objects", clone("--reference origin")},
      {"a split index", "git config core.splitIndex true; git update-index --split-index"},
      {"many files", "git config feature.manyFiles true; git update-index --index-version 4"},
      {"packed refs", "git gc -q", "echo task > a.txt; git pack-refs --all", "echo base > b.txt; git gc -q"},
      {"no reflogs", "git config core.logAllRefUpdates false; rm -r .git/logs"},
      {"a grafted base", two_folders + "git replace --graft HEAD"},
      {"a tag named like the base", "git tag main; echo later > later.txt"},
  };
}

std::vector<Feature> listings() {
  return {
      {"nested exceptions", "echo '*.log' >> .gitignore; mkdir sub; echo '!keep.log' > sub/.gitignore",
       "echo keep > sub/keep.log"},
      {"an allow list", R"(printf '*\n!*/\n!*.txt\n' >> .gitignore)", "mkdir d; echo x > d/x.txt"},
      {"hidden untracked files", "git config status.showUntrackedFiles no"},
      {"a talkative status",
       "git config status.branch true; git config status.showStash true; git config color.ui always\n"
       "git config status.renames copies; echo x > a.txt; git stash -q",
       "git mv a.txt moved.txt"},
      {"an untracked cache", "git config core.untrackedCache true; git status"},
  };
}

std::vector<Feature> merges() {
  const std::string driver = "echo 'a.txt merge=own' > .gitattributes; git config merge.own.driver ";
  const std::string folder = "mkdir old; seq 50 > old/x";
  return {
      {"edits to one file", "", edit_top, edit_end},
      {"a merge driver", driver + "'sort %A %B -o %A'", "echo task > a.txt", "echo base > a.txt"},
      {"a merge driver that refuses", driver + "false", edit_top, edit_end},
      {"a union merge", "echo 'a.txt merge=union' > .gitattributes", "echo same >> a.txt; echo x > x",
       "echo same >> a.txt"},
      {"a file renamed on the base", folder, "echo task >> old/x", "mv old/x old/y"},
      {"a file renamed by the task", folder, "mv old/x y", "echo base >> old/x"},
      {"an edit in a renamed folder", folder, "echo task >> old/x", "mv old new"},
      {"a new file in a renamed folder", folder, "echo task > old/added", "mv old new"},
      {"a new file in a folder that the task renamed", folder, "mv old new", "echo base > old/added"},
      {"followed folder renames", folder + "; git config merge.directoryRenames true",
       "echo task > old/added", "mv old new"},
      {"a new file in a deleted folder", folder, "echo task > old/added", "rm -r old"},
      {"one name added twice", "", "echo task > new.txt", "echo base > new.txt"},
  };
}

void prepare(const Workbench& box, const Feature& feature) {
  box.ok({"init"});
  box.shell(commit_all + feature.set_up + "\ngit add -A; git commit -q --allow-empty -m 'Set up'");
}

std::string tree(const Workbench& box) { return box.git({"ls-tree", "-r", "refs/heads/main"}); }

void compare_with_git(const Feature& feature) {
  INFO(feature.name);
  const Workbench plain(Start::Repository);
  prepare(plain, feature);
  plain.shell("git switch -qc task\n" + feature.task + commit_all + "git switch -q main\n" + feature.base +
              commit_all);
  const bool merges_cleanly = sys::run(plain.command({"git", "merge", "--no-edit", "task"})).status == 0;

  // Between them these take both ways of committing and both ways of advancing the base.
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool hooked = GENERATE(false, true);
  CAPTURE(describe(place), hooked);
  Workbench box(Start::Repository);
  prepare(box, feature);
  box.start(place);
  box.work(feature.task);
  box.on_base(feature.base + commit_all);
  if (hooked) box.write_hook("pre-commit", "exit 0");

  if (!merges_cleanly) {
    CHECK(box.conflicts() == paths({plain.git({"diff", "--name-only", "--diff-filter=U"})}));
    return;
  }
  box.land();
  CHECK(tree(box) == tree(plain));
  CHECK(box.files_in(box.repo) == plain.files_in(plain.repo));
  CHECK(box.changes() == plain.changes());
  CHECK(box.git({"ls-files", "-v"}) == plain.git({"ls-files", "-v"}));
  CHECK_FALSE(fs::exists(box.worktree(box.id)));
  box.git({"fsck", "--no-dangling"});
}

}  // namespace

TEST_CASE("Filters and modes and links land as with plain Git") {
  compare_with_git(GENERATE(from_range(contents())));
}

TEST_CASE("Unusual clones and indexes land as with plain Git") {
  compare_with_git(GENERATE(from_range(layouts())));
}

TEST_CASE("Ignore rules and status settings select the same files as with plain Git") {
  compare_with_git(GENERATE(from_range(listings())));
}

TEST_CASE("Merges give the same tree or the same conflict as plain Git") {
  compare_with_git(GENERATE(from_range(merges())));
}

TEST_CASE("A required filter that fails returns the approval") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  box.commit(".gitattributes", "*.key filter=rot\n");
  box.shell(rot13 + "git config filter.rot.clean 'echo vault is locked >&2; false'");
  box.start(place);
  box.work("echo plain > new.key");
  CHECK(has(box.returned(), "vault is locked"));
  box.shell(rot13);
  box.land();
  CHECK(box.on_main("new.key") == "cynva\n");
}

TEST_CASE("A required filter that cannot write files leaves the checkout of the base whole") {
  Workbench box;
  box.shell(rot13 + "echo '*.key filter=rot' > .gitattributes; echo old > old.key" + commit_all);
  box.start(Place::Isolated);
  box.work("echo new > old.key; echo work > a.txt; rm b.txt");
  box.git({"config", "filter.rot.smudge", "grep -v arj | tr a-z n-za-m | grep ."});
  const auto files = box.files_in(box.repo);
  CHECK(has(box.returned(), "old.key"));
  CHECK(box.files_in(box.repo) == files);
  CHECK(box.changes().empty());
}

TEST_CASE("A new file outside the sparse patterns is not left out") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  box.shell(two_folders + "git sparse-checkout set --sparse-index in");
  box.start(place);
  box.work("mkdir out; echo new > out/new");
  box.land();
  CHECK(box.files_since("main^") == "A\tout/new");
  CHECK(box.changes().empty());
}

TEST_CASE("Variables that a Git hook or alias exports do not misdirect an approval") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool hooked = GENERATE(false, true);
  CAPTURE(describe(place), hooked);
  Workbench box;
  const auto other = box.root / "other";
  box.git({"clone", "--quiet", ".", other.string()});
  const auto untouched = box.files_in(other / ".git/objects") + box.read(other / ".git/index");
  const From from{.environment = {{"GIT_DIR", (other / ".git").string()},
                                  {"GIT_WORK_TREE", other.string()},
                                  {"GIT_INDEX_FILE", (other / ".git/index").string()},
                                  {"GIT_OBJECT_DIRECTORY", (other / ".git/objects").string()},
                                  {"GIT_ICASE_PATHSPECS", "1"},
                                  {"GIT_REFLOG_ACTION", "pull"}}};
  box.id = box.add();
  box.ok(place == Place::Shared ? Words{"run", box.id} : Words{"run", box.id, "--isolated"}, from);
  box.work(edit_top);
  box.on_base(edit_end + commit_all);
  if (hooked) box.write_hook("pre-commit", "exit 0");

  box.land("Do the work", from);
  CHECK(box.on_main("a.txt") == "top\n2\n3\n4\nend\n");
  CHECK(box.changes().empty());
  CHECK(box.files_in(other / ".git/objects") + box.read(other / ".git/index") == untouched);
}

TEST_CASE("A base that was fetched without its objects or its history can be landed on") {
  const std::string option = GENERATE("--filter=blob:none", "--filter=tree:0", "--depth=1");
  const bool commits_by_hand = GENERATE(false, true);
  CAPTURE(option, commits_by_hand);
  Workbench box;
  box.shell(clone(option));
  box.start(Place::Shared);
  box.work("echo task >> in/x" + (commits_by_hand ? commit_all : ""));
  box.shell("echo one > out/y" + commit_all + "seq 0 9 > in/x" + commit_all, box.root / "origin");
  box.git({"fetch", "--quiet", option, "origin", "+main:main"});
  const auto fetched = box.tip();

  box.land();
  CHECK(box.files_since(fetched) == "M\tin/x");
  CHECK(box.read("in/x") == "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\ntask\n");
  CHECK(box.read("out/y") == "one\n");
  CHECK(box.changes().empty());
}

}  // namespace control_room::test
