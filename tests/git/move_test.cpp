// Moving and scanning working files.
#include "control_room/git/move.hpp"

#include "control_room/git/commits.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/sys/error.hpp"
#include "support/in_process.hpp"

namespace control_room::test {
namespace {

struct Mover : OpenRepository {
  git::Move move_to(const std::map<std::string, std::string>& files) {
    const auto tree = tree_with(files);
    return {.checkout = checkout, .files_from = head_tree(), .files_to = tree, .index_to = tree};
  }
};

}  // namespace

TEST_CASE_METHOD(Mover, "A move changes its own files and the ref, and no other file") {
  write("c.txt", "mine\n");
  auto move = move_to({{"a.txt", "new\n"}, {"b.txt", ""}, {"sub/d.txt", "d\n"}});
  const auto head = git::head_commit(repository, checkout);
  move.ref = {"refs/heads/main", head, git::write_private_commit(repository, move.files_to, {head}, "Next")};
  git::perform_move(repository, move);
  CHECK(read("a.txt") == "new\n");
  CHECK(read("b.txt") == "<missing>");
  CHECK(on_main("sub/d.txt") == "d\n");
  CHECK(changes() == " M c.txt");
}

TEST_CASE_METHOD(Mover, "A file in the way stops the whole move") {
  const std::string obstacle = GENERATE("b.txt", "new.txt");
  write(obstacle, "mine\n");
  const auto before = changes();
  const auto move = move_to({{"a.txt", "new\n"}, {"b.txt", "new\n"}, {"new.txt", "new\n"}});
  CHECK_THROWS_WITH(git::perform_move(repository, move), Catch::Matchers::ContainsSubstring(obstacle));
  CHECK(changes() == before);
  CHECK(read(obstacle) == "mine\n");
}

TEST_CASE_METHOD(Mover, "A move can skip what is in its way") {
  write("b.txt", "mine\n");
  auto move = move_to({{"a.txt", "new\n"}, {"b.txt", "new\n"}});
  move.obstacles = git::Obstacles::Skip;
  git::perform_move(repository, move);
  CHECK(read("a.txt") == "new\n");
  CHECK(read("b.txt") == "mine\n");
}

TEST_CASE_METHOD(Mover, "A move whose ref has moved on changes nothing") {
  auto move = move_to({{"a.txt", "new\n"}});
  const auto elsewhere = git::write_private_commit(repository, move.files_to, {}, "Elsewhere");
  move.ref = {"refs/heads/main", elsewhere,
              git::write_private_commit(repository, move.files_to, {elsewhere}, "Next")};
  CHECK_FALSE(git::try_move(repository, move));
  CHECK(changes() == "");
}

TEST_CASE_METHOD(OpenRepository, "A scan finds what `git add --all` would, and stages nothing") {
  shell(
      "echo x >a.txt; rm b.txt; echo n >new.txt; echo '*.log' >.gitignore; echo l >run.log; git init -q "
      "nested");
  const auto before = changes();
  const auto scan = git::scan(repository, checkout);
  CHECK(git::paths_of(scan.changes) == Words{".gitignore", "a.txt", "b.txt", "new.txt"});
  CHECK(scan.nested_repositories == Words{"nested"});
  CHECK(changes() == before);
  shell("rm -rf nested; git add --all");
  CHECK(git::apply_changes(repository, head_tree(), scan.changes).hex == git({"write-tree"}));
}

TEST_CASE_METHOD(OpenRepository, "A file that a scan withholds never reaches Git's objects") {
  write("secret.txt", "hush\n");
  CHECK(git::scan(repository, checkout, {[](const std::string& path) { return path == "secret.txt"; }})
            .changes.empty());
  CHECK_FALSE(git::has_object(repository, {git({"hash-object", "secret.txt"})}));
}

}  // namespace control_room::test
