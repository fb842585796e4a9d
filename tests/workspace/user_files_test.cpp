// A file that was untracked or ignored before a shared task began stays the user's.
#include "support/desk.hpp"

namespace control_room::test {

TEST_CASE("The untracked files of the user never reach Git") {
  const Desk box;
  box.shell("echo hush-1 > .env; mkdir notes; echo hush-2 > notes/todo; echo hush-3 > in-the-way");
  box.set_check("true");
  box.write_hook("pre-commit", "true");
  const auto id = box.work(false, "a.txt", "new\n");
  box.write(".env", "hush-4\n");
  box.review(id);
  box.ok({"check", id});
  box.on_base("echo base > b.txt");
  box.ok({"sync", id});
  box.on_base("echo base > in-the-way");
  box.returned(id, {"--exclude", ".env"});
  box.shell("mv in-the-way ../moved");
  box.ok(GENERATE_COPY(approval(id), Words{"cancel", id}));
  CHECK_FALSE(box.git_holds("hush"));
  CHECK_FALSE(fs::exists(box.repo / ".git/control-room/user-files" / id));
}

TEST_CASE("A file of the user that would land returns the approval until it is named") {
  const std::string work =
      GENERATE("echo edited > mine/file", "echo edited > mine/new; mv mine/new mine/file",
               "echo edited > mine/file; git add -A", "git add -A; git commit -qm All",
               "echo .control-room/ > .gitignore");
  const bool includes = GENERATE(false, true);
  const std::string name = GENERATE("mine/file", "mine/");
  CAPTURE(work, includes, name);
  const Desk box;
  if (has(work, ".gitignore")) box.on_base("echo mine >> .gitignore");
  const auto start = box.tip();
  box.write("mine/file", "secret\n");
  const auto id = box.work(false, "a.txt", "new\n");
  box.shell(work);
  const auto text = box.read("mine/file");
  CHECK(box.review(id).at("undecidedFiles") == list({"mine/file"}));
  CHECK(code_of(box.returned(id)) == "UNDECIDED_FILES");

  box.approve(id, {includes ? "--include" : "--exclude", name});
  CHECK(has(box.touched_since(start), "mine/file") == includes);
  CHECK(box.on_main("a.txt") == "new\n");
  CHECK(box.read("mine/file") == text);
}

TEST_CASE("A file of the user that is renamed or only touched does not land") {
  const Desk box;
  box.shell(
      "echo secret > .env; echo notes > notes.txt; head -c 2000000 /dev/zero > dump; mkdir data; cd data; "
      "seq 600 | xargs touch");
  const auto id = box.work(false, "a.txt", "new\n");
  box.shell("touch notes.txt; mv .env env.old; mkdir new; mv dump data new");
  const auto packet = box.review(id);
  CHECK(packet.at("undecidedFiles") == list({"env.old", "new/dump"}));
  CHECK(packet.at("changedFiles") == list({"a.txt"}));
}

TEST_CASE("A new file of the task beside those of the user lands unless the folder was too large to list") {
  const Desk box;
  box.shell("mkdir small large; touch small/mine; cd large; seq 600 | xargs touch");
  const auto id = box.work(false, "small/new", "new\n");
  box.shell("echo new > large/new; echo edited > large/7");
  const auto packet = box.review(id);
  CHECK(packet.at("changedFiles") == list({"small/new"}));
  CHECK(packet.at("undecidedFiles") == list({"large/7", "large/new"}));
  box.approve(id, {"--exclude", "large", "--include", "large/new"});
  CHECK(box.touched_since("main^") == "large/new\nsmall/new");
}

TEST_CASE("Exclude leaves any change out and in its place") {
  const auto [work, path] =
      GENERATE(table<std::string, std::string>({{"echo x > 'new file'", "new file"},
                                                {"echo x > b.txt", "b.txt"},
                                                {"rm b.txt", "b.txt"},
                                                {"echo x > b.txt; git commit -qm B b.txt", "b.txt"},
                                                {"mkdir d; touch d/1 d/2; git add d", "./d/"},
                                                {"git init -q tool; touch tool/x", "tool"}}));
  const bool isolated = GENERATE(true, false);
  CAPTURE(work, isolated);
  const Desk box;
  const auto start = box.tip();
  const auto id = box.work(isolated, "a.txt", "new\n");
  const auto folder = box.workspace(id);
  box.shell(work, folder);
  const auto files = [&] {
    return box.shell("find . -name .git -prune -o -type f -exec cksum {} + | sort", folder);
  };
  const auto before = files();
  box.approve(id, {"--exclude", path});
  CHECK(box.touched_since(start) == "a.txt");
  CHECK(files() == before);
  CHECK_FALSE(has(box.changes(folder), "a.txt"));
}

TEST_CASE("An exclusion holds until the task lands") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "new\n");
  box.shell("touch one two", box.worktree(id));
  box.review(id, {"--exclude", "one"});
  box.ok({"rework", id});
  CHECK(box.review(id).at("excludedFiles") == list({"one"}));
  box.write_hook("pre-commit", "exit 1");
  box.returned(id, {"--exclude", "two", "--tree", box.ok({"diff", id}).at("tree")});
  box.write_hook("pre-commit", "git add -A");
  CHECK(code_of(box.returned(id)) == "HOOK_ADDED_FILES");
  box.write_hook("pre-commit", "true");
  box.approve(id);
  CHECK(box.touched_since("main^") == "a.txt");
}

TEST_CASE("A path is given from the current folder and one that names nothing is refused") {
  const Desk box;
  const auto id = box.work(false, "sub/secret", "x\n");
  box.write("a.txt", "new\n");
  for (const char* path : {"sub/secrte", "*.txt", "../elsewhere", "/etc/hosts", ""}) {
    CAPTURE(path);
    CHECK(box.run({"approve", id, "-m", "Try", "--exclude", path}).status != 0);
  }
  CHECK(box.run({"approve", id, "-m", "Try", "--exclude", "a.txt", "--include", "a.txt"}).status == 2);
  box.ok({"approve", id, "-m", "Renew a", "--exclude", "secret"}, {.folder = "sub"});
  CHECK(box.touched_since("main^") == "a.txt");
}

TEST_CASE("Cancel puts back the small files of the user and keeps the versions of the task") {
  const Desk box;
  box.on_base("printf '.env\\n*.db\\n' >> .gitignore");
  box.shell(
      "echo mine > .env; chmod 600 .env; echo mine > notes.txt; printf 'old\\0' > dev.db; head -c 2000000 "
      "/dev/zero > large");
  const auto id = box.start_shared();
  box.shell("for each in .env notes.txt dev.db large; do echo task > $each; done");
  CHECK(has(to_text(box.ok({"cancel", id}).at("warnings")), "no copy was kept: large"));
  for (const char* file : {".env", "notes.txt"}) {
    CHECK(box.read(file) == "mine\n");
    CHECK(box.read(box.worktree(id) / file) == "task\n");
  }
  CHECK(fs::status(box.repo / ".env").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  for (const char* file : {"dev.db", "large"}) CHECK(box.read(file) == "task\n");

  // In its worktree they are still the user's.
  for (const char* command : {"reopen", "run"}) box.ok({command, id});
  CHECK(code_of(box.returned(id)) == "UNDECIDED_FILES");
}

TEST_CASE("A landing keeps the earlier version of an ignored file that was overwritten") {
  const Desk box;
  box.on_base("echo .env >> .gitignore");
  box.write(".env", "mine\n");
  const auto id = box.work(false, ".env", "task\n");
  CHECK(box.read(fs::path(text_at(box.approve(id), "savedUserFiles")) / ".env") == "mine\n");
  CHECK(box.read(".env") == "task\n");
}

}  // namespace control_room::test
