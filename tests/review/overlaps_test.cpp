// Early warning of tasks that meet each other or the base.
#include "support/sandbox.hpp"

namespace control_room::test {
namespace {

constexpr const char* edit_top = R"(printf 'top\n2\n3\n4\n5\n' > a.txt)";
constexpr const char* edit_bottom = R"(printf '1\n2\n3\n4\nbottom\n' > a.txt)";
constexpr const char* rewrite = "echo other > a.txt";

Json overlap(const Words& tasks, const std::string& file, bool conflict) {
  return {{"taskIds", tasks},
          {"files", Words{file}},
          {"conflict", conflict},
          {"conflicts", conflict ? Words{file} : Words{}}};
}

Json only(const Json& entry) { return Json::array({entry}); }

Json list_overlaps(const Sandbox& box) { return box.ok({"overlaps"}).at("overlaps"); }

std::string start_with(const Sandbox& box, const std::string& script) {
  auto id = box.start_isolated();
  box.shell(script, box.worktree(id));
  return id;
}

}  // namespace

TEST_CASE("Tasks overlap where their paths meet and conflict where the merge would") {
  struct Case {
    std::string left;
    std::string right;
    std::string file;  // none if they do not meet
    bool conflict;
  };
  const std::vector<Case> cases{
      {edit_top, "echo other > b.txt", "", false},
      {edit_top, edit_bottom, "a.txt", false},
      {edit_top, edit_top, "a.txt", false},
      {edit_top, rewrite, "a.txt", true},
      {edit_top, "rm a.txt", "a.txt", true},
      {edit_top, "mv a.txt moved.txt", "a.txt", false},
      {edit_top, "echo other > a.txt; git commit -qam Edit", "a.txt", true},
      {edit_top, "echo x > a.txt; git commit -qam Edit; git show main:a.txt > a.txt", "", false},
      {"echo 1 > 'new é.txt'", "echo 2 > 'new é.txt'", "new é.txt", true},
      {"mkdir d; echo 1 > d/x", "mkdir d; echo 2 > d/y", "", false},
      {"mkdir d; echo 1 > d/x", "mkdir d; echo 2 > d/x", "d/x", true},
      {"echo 1 > d", "mkdir d; echo 2 > d/x", "d", true}};
  const Sandbox box;
  const Words ids{box.start_isolated(), box.start_isolated()};
  for (const auto& each : cases) {
    CAPTURE(each.left, each.right);
    const std::string reset = "git reset -q --hard main; git clean -qfd; ";
    box.shell(reset + each.left, box.worktree(ids[0]));
    box.shell(reset + each.right, box.worktree(ids[1]));
    CHECK(list_overlaps(box) ==
          (each.file.empty() ? Json::array() : only(overlap(ids, each.file, each.conflict))));
  }
}

TEST_CASE("A task overlaps the base where that has moved under it") {
  const Sandbox box;
  const bool conflict = GENERATE(true, false);
  const auto id = start_with(box, edit_top);
  box.commit("b.txt", "elsewhere\n");
  box.shell(conflict ? rewrite : edit_bottom);
  CHECK(list_overlaps(box) == Json::array());
  box.git({"commit", "-qam", "Edit"});
  CHECK(list_overlaps(box) == only(overlap({id}, "a.txt", conflict)));
  if (conflict) return;
  box.ok({"sync", id});
  CHECK(list_overlaps(box) == Json::array());
}

TEST_CASE("Tasks that began at different commits are compared by their own changes") {
  const Sandbox box;
  const auto early = start_with(box, edit_top);
  box.commit("b.txt", "base\n");
  const auto late = start_with(box, "echo late > b.txt");
  CHECK(list_overlaps(box) == Json::array());
  for (const bool conflict : {false, true}) {
    box.shell(conflict ? rewrite : edit_bottom, box.worktree(late));
    CHECK(list_overlaps(box) == only(overlap({early, late}, "a.txt", conflict)));
  }
}

TEST_CASE("Overlaps leave out the dirty files of the user and tasks that have ended") {
  const Sandbox box;
  box.write("b.txt", "mine\n");
  const auto shared = box.start_shared();
  const auto isolated = start_with(box, "echo task > a.txt; echo task > b.txt");
  CHECK(list_overlaps(box) == Json::array());
  box.shell(rewrite);
  CHECK(list_overlaps(box) == only(overlap({shared, isolated}, "a.txt", true)));
  box.ok({"cancel", isolated});
  CHECK(list_overlaps(box) == Json::array());
}

TEST_CASE("A review shows only the overlaps of its own task") {
  const Sandbox box;
  const auto first = start_with(box, edit_top);
  const auto second = start_with(box, "echo second > a.txt; echo second > b.txt");
  start_with(box, "echo third > b.txt");
  CHECK(list_overlaps(box).size() == 2);
  CHECK(box.ok({"review", first}).at("result").at("reviewPacket").at("overlaps") ==
        only(overlap({first, second}, "a.txt", true)));
  CHECK(has(box.run({"review", first}).out, second));
}

TEST_CASE("Looking for overlaps changes no file or index or ref") {
  const Sandbox box;
  start_with(box, "echo staged > a.txt; git add a.txt; echo more >> a.txt; echo new > new.txt");
  box.commit("a.txt", "base\n");
  box.start_shared();
  box.shell(rewrite);
  const auto fingerprint = [&] {
    return box.shell("find . -path ./.git/objects -prune -o -type f -exec cksum {} + | sort") +
           to_text(box.ok({"log"}));
  };
  const auto before = fingerprint();
  CHECK(list_overlaps(box).size() == 2);
  CHECK(fingerprint() == before);
}

}  // namespace control_room::test
