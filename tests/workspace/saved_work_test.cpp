// `clean` deletes only what it is told to, and `config` decides what is never worth keeping.
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

void ignore_local_files(const Sandbox& box) {
  box.commit(".gitignore", box.read(".gitignore") + ".env\ntarget\n.venv\n");
}

// Lands a task that leaves both an ignored file and a saved ref, and returns its completion.
Json land_with_remains(const Sandbox& box) {
  const auto id = box.start_isolated();
  box.write(box.worktree(id) / ".env", id);
  box.commit(id + ".txt", "work\n", box.worktree(id));
  box.commit("a.txt", id);
  return box.ok({"approve", id, "-m", "Land " + id}).at("completions").at(0);
}

std::string saved_refs(const Sandbox& box) {
  return box.git({"for-each-ref", "--format=%(refname)", "refs/control-room"});
}

}  // namespace

TEST_CASE("Clean lists what is kept and deletes only when told to") {
  const Sandbox box;
  ignore_local_files(box);
  const auto first = land_with_remains(box);
  const auto second = land_with_remains(box);
  if (GENERATE(false, true)) box.git({"pack-refs", "--all"});

  const auto listed = box.run({"clean"}).out;
  for (const auto& completion : {first, second}) {
    CHECK(has(listed, completion.at("leftovers")));
    CHECK(has(listed, completion.at("savedCommits")));
    CHECK(fs::exists(text_at(completion, "leftovers")));
  }

  CHECK(box.ok({"clean", "T1", "--delete"}).at("leftovers").at(0).at("deleted") == true);
  CHECK_FALSE(fs::exists(text_at(first, "leftovers")));
  CHECK(box.read(fs::path(text_at(second, "leftovers")) / ".env") == "T0002");
  CHECK(saved_refs(box) == text_at(second, "savedCommits"));

  box.ok({"clean", "--delete"});
  CHECK(saved_refs(box).empty());
  CHECK(box.ok({"clean"}).at("leftovers").empty());
  CHECK(box.on_main("T0002.txt") == "work\n");
}

TEST_CASE("Clean spares what an unfinished task still needs") {
  const Sandbox box;
  const auto canceled = box.start_isolated();
  box.write(box.worktree(canceled) / "b.txt", "kept\n");
  box.ok({"cancel", canceled});
  box.write("a.txt", "mine\n");
  const auto running = box.start_shared();
  box.write("a.txt", "mine and the task's\n");
  const auto needed = saved_refs(box);
  REQUIRE_FALSE(needed.empty());

  CHECK(box.ok({"clean", "--delete"}).at("refs").at(0).at("deleted") == false);
  CHECK(saved_refs(box) == needed);
  CHECK(box.read(box.worktree(canceled) / "b.txt") == "kept\n");
  box.ok({"cancel", running});
  CHECK(box.read("a.txt") == "mine\n");
}

TEST_CASE("Clean does not follow a link out of the leftovers") {
  const Sandbox box;
  ignore_local_files(box);
  const auto id = box.start_isolated();
  box.write(box.home / "shared/file", "precious\n");
  fs::create_directory_symlink(box.home / "shared", box.worktree(id) / ".venv");
  box.ok({"cancel", id});
  CHECK(box.ok({"clean", "--delete"}).at("leftovers").size() == 1);
  CHECK(box.read(box.home / "shared/file") == "precious\n");
}

TEST_CASE("Clean refuses a task that does not exist") {
  const Sandbox box;
  CHECK(has(complaint(box.refused({"clean", "T9", "--delete"})), "T0009"));
}

TEST_CASE("A setting can be set and read and unset without touching the repository") {
  const Sandbox box;
  CHECK(box.ok({"config", "get", "caches"}).at("value").is_null());
  box.ok({"config", "set", "caches", "target,.venv"});
  CHECK(box.ok({"config", "get", "caches"}).at("value") == "target,.venv");
  CHECK(box.ok({"config", "list"}).at("settings").at("caches") == "target,.venv");
  CHECK(box.changes().empty());
  box.ok({"config", "unset", "caches"});
  CHECK(box.ok({"config", "get", "caches"}).at("value").is_null());
}

TEST_CASE("Config refuses unknown settings and malformed commands") {
  const Sandbox box;
  const auto before = box.ok({"config", "list"});
  CHECK(has(complaint(box.refused({"config", "set", "cache", "target"})), "caches"));
  box.refused({"config", "set", "caches", "two\nlines"});
  for (const auto& words : {Words{"config", "get"}, Words{"config", "set", "caches"}, Words{"config", "put"},
                            Words{"config", "unset", "caches", "target"}}) {
    CAPTURE(words);
    CHECK(box.run(words).status == 2);
  }
  CHECK(box.ok({"config", "list"}) == before);
}

TEST_CASE("Folders named as caches are deleted with a worktree and other ignored files are kept") {
  const std::string caches = GENERATE(as<std::string>{}, "target", "build, target", "target/");
  CAPTURE(caches);
  const Sandbox box;
  ignore_local_files(box);
  box.ok({"config", "set", "caches", caches});
  const auto id = box.start_isolated();
  for (const char* file : {"target/out", "deep/target/out", ".venv/lib", "other/target"})
    box.write(box.worktree(id) / file, "text\n");
  const auto leftovers = text_at(box.ok({"cancel", id}).at("isolatedCancellations").at(0), "leftovers");
  CHECK(box.shell("find . -type f | sort", leftovers) == "./.venv/lib\n./other/target");
}

}  // namespace control_room::test
