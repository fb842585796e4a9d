// A task's card, and how its scope bears on review and approval.
#include "support/sandbox.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Json card_of(const Sandbox& box, const std::string& id) { return box.ok({"card", id}).at("card"); }

Json review(const Sandbox& box, const std::string& id) {
  return box.ok({"review", id}).at("result").at("reviewPacket");
}

Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace

TEST_CASE("Both add and card fill in a card that reaches the brief") {
  const Sandbox box;
  const Words options{"--goal",   "Log it", "--read",      "b.txt",      "--read",      "a, b",
                      "--allow",  "src/**", "--allow",     "docs/",      "--forbid",    "*.lock",
                      "--forbid", "gen",    "--done-when", "Tests pass", "--done-when", "It is logged"};
  const Json expected{{"goal", "Log it"},
                      {"read", Words{"b.txt", "a, b"}},
                      {"allow", Words{"src/**", "docs/"}},
                      {"forbid", Words{"*.lock", "gen"}},
                      {"doneWhen", Words{"Tests pass", "It is logged"}}};
  box.ok(with({"add", "First"}, options));
  box.ok(with({"card", box.add("Second")}, options));
  for (const char* id : {"T1", "T2"}) {
    CHECK(card_of(box, id) == expected);
    box.ok({"run", id, "--isolated"});
    CHECK(box.ok({"brief", id}).at("card") == expected);
    const auto shown = box.run({"brief", id}).out;
    for (const char* words : {"Log it", "a, b", "docs/", "*.lock", "It is logged"})
      CHECK_THAT(shown, ContainsSubstring(words));
  }
}

TEST_CASE("An option replaces only its own field of a card and an empty one clears it") {
  const Sandbox box;
  box.ok({"add", "A task", "--goal", "Log it", "--allow", "a", "--allow", "b", "--forbid", "c"});
  box.ok({"card", "T1", "--allow", "d"});
  CHECK(card_of(box, "T1").at("allow") == Json::array({"d"}));
  box.ok({"card", "T1", "--allow", "", "--goal", ""});
  const auto card = card_of(box, "T1");
  CHECK(card.at("allow").empty());
  CHECK(text_at(card, "goal").empty());
  CHECK(card.at("forbid") == Json::array({"c"}));
  box.ok({"card", "T1", "--allow", "d"});
  CHECK(card_of(box, "T1").at("allow") == Json::array({"d"}));
  box.ok({"card", "T1", "--forbid", "e"});
  CHECK(box.run({"card", "T1", "--goal", "One", "--goal", "Two"}).status == 2);
}

TEST_CASE("A card's globs match the paths that Git would ignore") {
  const Sandbox box;
  const auto id = box.start_shared();
  for (const char* path :
       {"x.lock", "src/x.lock", "src/a.cpp", "src/net/b.cpp", "src/.hidden", "lib/src/c.cpp", "srcs/d.cpp",
        "build/out", "tools/build", "gen", "app/[id]/p.js", "app/i/p.js", "A.CPP"}) {
    box.write(path, "x\n");
  }
  for (const std::string glob :
       {"*.lock", "/x.lock", "src", "/src", "src/", "src/**", "src/*.cpp", "src/**/*.cpp", "**/src/*.cpp",
        "?.cpp", "[a-b].cpp", "[!a].cpp", "*", "build", "build/", "gen/**", "app/[id]/**", "app/\\[id\\]/**",
        "net/b.cpp"}) {
    CAPTURE(glob);
    box.ok({"card", id, "--forbid", glob});
    std::string forbidden;
    const auto packet = review(box, id);
    for (const auto& path : packet.at("forbiddenFiles"))
      forbidden += (forbidden.empty() ? "" : "\n") + path.get<std::string>();
    CHECK(forbidden == box.git({"ls-files", "--others", "--ignored", "--exclude=" + glob}));
    box.ok({"rework", id});
  }
}

TEST_CASE("A bad glob is refused by name and changes nothing") {
  const Sandbox box;
  box.ok({"add", "A task", "--forbid", "kept"});
  const auto before = card_of(box, "T1");
  for (const std::string glob : {"src/[a", "../x", "a/../../b", "!a.txt", "*.{c,h}"}) {
    for (const auto& words : {Words{"card", "T1", "--forbid"}, Words{"add", "Another", "--allow"}}) {
      const auto error = box.refused(with(words, {"fine", words.back(), glob})).at("error");
      CHECK(error.at("code") == "INVALID_ARGUMENT");
      CHECK_THAT(text_at(error, "message"), ContainsSubstring(glob) && ContainsSubstring(words.back()));
    }
  }
  CHECK(card_of(box, "T1") == before);
  CHECK(box.add() == "T0002");
}

TEST_CASE("A path outside the allowed ones is listed in review but may land") {
  const Sandbox box;
  const auto id = box.start_shared();
  box.ok({"card", id, "--allow", "a.txt"});
  box.write("a.txt", "new\n");
  box.write("b.txt", "new\n");
  const auto packet = review(box, id);
  CHECK(packet.at("outOfScopeFiles") == Json::array({"b.txt"}));
  CHECK(packet.at("forbiddenFiles").empty());
  box.ok({"approve", id, "-m", "Change two files"});
  CHECK(box.on_main("b.txt") == "new\n");
}

TEST_CASE("An approval returns until a forbidden path is put back") {
  const bool isolated = GENERATE(false, true);
  const std::string change = GENERATE("echo 6 >> b.txt", "mv b.txt moved.txt", "chmod +x b.txt",
                                      "echo 6 >> b.txt && git commit -qm 'By hand' b.txt");
  CAPTURE(isolated, change);
  const Sandbox box;
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  const auto folder = isolated ? box.worktree(id) : box.repo;
  const auto base = box.git({"rev-parse", "main"});
  box.ok({"card", id, "--allow", "*.txt", "--forbid", "b.txt"});
  box.shell("echo new > a.txt && " + change, folder);
  CHECK(review(box, id).at("forbiddenFiles") == Json::array({"b.txt"}));

  const auto error = box.refused({"approve", id, "-m", "Change the first file"}).at("error");
  CHECK(error.at("code") == "FORBIDDEN_PATHS");
  CHECK_THAT(text_at(error, "message"), ContainsSubstring("b.txt"));
  CHECK(box.state(id) == "REVIEW");
  CHECK(box.git({"rev-parse", "main"}) == base);

  box.git({"checkout", "main", "--", "b.txt"}, folder);
  if (has(change, "commit")) {
    // The commit would still land as it is.
    CHECK(has(box.refused({"approve", id, "-m", "Change the first file"}).at("error").at("message"),
              "By hand"));
    box.git({"reset", "--soft", base}, folder);
  }
  box.ok({"approve", id, "-m", "Change the first file"});
  CHECK(box.on_main("a.txt") == "new\n");
}

TEST_CASE("A forbidden path that somebody else changed does not hold a task back") {
  const Sandbox box;
  const bool isolated = GENERATE(false, true);
  if (!isolated) box.write("b.txt", "the user's\n");
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  if (isolated) box.commit("b.txt", "the user's\n");
  box.ok({"card", id, "--forbid", "b.txt"});
  box.write((isolated ? box.worktree(id) : box.repo) / "a.txt", "new\n");
  CHECK(review(box, id).at("outOfScopeFiles").empty());
  box.ok({"approve", id, "-m", "Change the first file"});
  CHECK(box.on_main("a.txt") == "new\n");
  CHECK(box.read("b.txt") == "the user's\n");
}

TEST_CASE("A thread can narrow a scope but only a terminal can widen it") {
  const Sandbox box;
  const From thread{"worker"};
  box.ok({"join", "A task"}, thread);
  box.ok({"card", "--allow", "src/**", "--allow", "docs/**", "--forbid", "*.lock"}, thread);
  const auto before = card_of(box, "T1");
  for (const auto& wider :
       {Words{"--allow", ""}, Words{"--allow", "**"}, Words{"--allow", "src/**", "--allow", "x"},
        Words{"--allow", "src*/**"}, Words{"--forbid", ""}, Words{"--forbid", "a.lock"}}) {
    CAPTURE(wider);
    for (const auto& from : {thread, From{"another"}})
      CHECK(box.refused(with({"card", "T1"}, wider), from).at("error").at("code") == "NOT_PERMITTED");
  }
  CHECK(card_of(box, "T1") == before);

  box.ok({"card", "--allow", "src/**", "--forbid", "gen", "--forbid", "*.lock", "--goal", "Less"}, thread);
  CHECK(card_of(box, "T1").at("allow") == Json::array({"src/**"}));
  CHECK(box.run({"card", "--allow", "src/net/**"}, thread).status == 0);
  box.ok({"card", "T1", "--forbid", ""});
  CHECK(card_of(box, "T1").at("forbid").empty());
}

}  // namespace control_room::test
