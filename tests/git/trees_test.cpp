// Trees, merges and refs, compared with what the `git` program says.
#include "control_room/git/trees.hpp"

#include "control_room/git/commits.hpp"
#include "control_room/git/merge.hpp"
#include "control_room/git/refs.hpp"
#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenRepository, "Applying changes gives the tree that Git would write") {
  const auto tree = tree_with({{"a.txt", "new\n"}, {"b.txt", ""}, {"deep/er/d.txt", "d\n"}});
  shell("echo new >a.txt; rm b.txt; mkdir -p deep/er; echo d >deep/er/d.txt; git add --all");
  CHECK(tree.hex == git({"write-tree"}));
  CHECK(git::paths_of(git::diff_trees(repository, head_tree(), tree)) ==
        Words{"a.txt", "b.txt", "deep/er/d.txt"});
  CHECK(git::read_blob(repository, git::file_at(repository, tree, "deep/er/d.txt").id) == "d\n");
  CHECK(git::entry_at(repository, tree, "deep").is_tree());
  CHECK_FALSE(git::file_at(repository, tree, "deep").exists());
}

TEST_CASE_METHOD(OpenRepository, "A file and a folder can take each other's name") {
  const auto nested = tree_with({{"a.txt", ""}, {"a.txt/inner", "x\n"}});
  CHECK(git({"ls-tree", "-r", "--name-only", nested.hex}) == "a.txt/inner\nb.txt\nc.txt");
  CHECK(git::apply_changes(repository, nested, git::diff_trees(repository, nested, head_tree())) ==
        head_tree());
}

TEST_CASE_METHOD(OpenRepository, "A tree with no file is the empty ID") {
  const auto empty = tree_with({{"a.txt", ""}, {"b.txt", ""}, {"c.txt", ""}});
  CHECK(empty.empty());
  CHECK(git::stored_tree(repository, empty).hex == git({"hash-object", "-t", "tree", "/dev/null"}));
}

TEST_CASE_METHOD(OpenRepository, "Edits to different lines merge, and edits to one line conflict") {
  const auto first = tree_with({{"a.txt", "one\n2\n3\n4\n5\n"}});
  const auto clean = git::merge_trees(repository, checkout, head_tree(), first,
                                      tree_with({{"a.txt", "1\n2\n3\n4\nfive\n"}}));
  CHECK(clean.conflicts.empty());
  CHECK(clean.tree == tree_with({{"a.txt", "one\n2\n3\n4\nfive\n"}}));

  const auto clash =
      git::merge_trees(repository, checkout, head_tree(), first, tree_with({{"a.txt", "uno\n2\n3\n4\n5\n"}}));
  CHECK(clash.conflicts == Words{"a.txt"});
  CHECK(
      git::count_markers(git::read_blob(repository, git::file_at(repository, clash.tree, "a.txt").id)).ours ==
      2);
  CHECK(changes() == "");
}

TEST_CASE_METHOD(OpenRepository, "A ref moves only from where it is expected") {
  const auto head = git::head_commit(repository, checkout);
  const auto next = git::write_private_commit(repository, tree_with({{"a.txt", "x\n"}}), {head}, "Next");
  CHECK(git::try_update_ref(repository, {"refs/heads/topic", {}, head}, "make"));
  CHECK_FALSE(git::try_update_ref(repository, {"refs/heads/topic", {}, next}, "make again"));
  CHECK_FALSE(git::try_update_ref(repository, {"refs/heads/topic", next, head}, "from elsewhere"));
  CHECK(git({"rev-parse", "topic"}) == head.hex);

  CHECK(git::try_update_ref(repository, {"refs/heads/topic", head, next}, "advance"));
  CHECK(git({"rev-parse", "topic"}) == next.hex);
  CHECK(git::read_reflog(repository, "refs/heads/topic").front().reason == "advance");
  CHECK(git::contains(repository, next, head));
  CHECK_FALSE(git::contains(repository, head, next));
}

}  // namespace control_room::test
