// Makes the same random edits in a task's workspace and in a twin clone, then compares what an approval
// lands with what `git add --all`, `git commit` and `git merge` give in the twin.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "control_room/sys/text.hpp"
#include "differential_editor.hpp"

namespace control_room::test {
namespace {

using Paths = std::set<std::string>;

enum class BaseMove { None, Elsewhere, Overlapping };

// Any 24 consecutive seeds cover every combination.
struct Plan {
  explicit Plan(unsigned seed)
      : isolated(seed % 2 == 1),
        has_hook(seed / 2 % 2 == 1),
        base_move(std::array{BaseMove::None, BaseMove::Elsewhere, BaseMove::Overlapping,
                             BaseMove::Overlapping, BaseMove::Overlapping, BaseMove::Overlapping}
                      .at(seed / 4 % 6)) {}

  bool isolated;
  bool has_hook;  // a hook makes `git` commit instead of libgit2
  BaseMove base_move;
};

Paths split_paths(const std::string& text) {
  const auto paths = sys::split(text, '\0');
  return {paths.begin(), paths.end()};
}

// Git parks a file that is in a folder's way as PATH~SIDE, and the two programs name their sides differently.
Paths without_side_names(const Paths& paths) {
  Paths plain;
  for (const auto& path : paths) plain.insert(path.substr(0, path.find('~')));
  return plain;
}

std::string describe_file(const fs::path& file) {
  if (sys::type_of(file) == fs::file_type::symlink) return "link to " + fs::read_symlink(file).string();
  if (sys::type_of(file) != fs::file_type::regular) return "no file";
  const bool executable = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return (executable ? "program " : "file ") + sys::find_file_text(file).value_or("");
}

class Comparison {
 public:
  explicit Comparison(unsigned seed) : plan_(seed), random_(seed), twin_(box_.root / "twin") {}

  void run() {
    make_history();
    id_ = plan_.isolated ? box_.start_isolated() : box_.start_shared();
    workspace_ = plan_.isolated ? box_.worktree(id_) : box_.repo;
    if (plan_.base_move != BaseMove::None) move_base();
    base_tip_ = box_.git({"rev-parse", "main"});
    work();
    merge_in_twin();

    const auto approved = box_.run({"approve", "--json", id_, "-m", "Land the edits"});
    INFO(story_ << approved.err);
    // Git itself dies on some tangles of renamed folders, and then there is nothing to compare with.
    if (git_gave_up_) return check_nothing_changed();
    if (has(approved.out, "FILES_IN_THE_WAY")) return check_returned_for_ignored_file();
    CHECK(approved.status == (conflicts_.empty() ? 0 : 1));
    conflicts_.empty() ? check_landed() : check_blocked(parse_json(approved.out));
  }

 private:
  void commit_all(const fs::path& folder) const {
    box_.shell("git add --all; git commit --quiet --allow-empty -m Edits", folder);
  }

  void make_history() {
    for (const char* area : {"near", "far"}) RandomEditor(box_.repo / area, random_()).add_files(8);
    commit_all(box_.repo);
    RandomEditor(box_.repo / "near", random_()).edit(4);
    commit_all(box_.repo);
    box_.shell("git clean -qfdx; git clone --quiet --template= . ../twin; git -C ../twin branch task");
    if (plan_.has_hook) box_.write_hook("pre-commit", "exit 0");
  }

  void move_base() {
    RandomEditor editor(twin_ / (plan_.base_move == BaseMove::Elsewhere ? "far" : "near"), random_());
    editor.edit(1 + static_cast<int>(random_() % 5));
    story_ += "base: " + editor.story() + "\n";
    commit_all(twin_);
    box_.git({"clean", "-qfdx"}, twin_);
    box_.shell(plan_.isolated ? "git pull --quiet --ff-only ../twin main"
                              : "git fetch --quiet ../twin main:main");
  }

  // Two rounds of edits. The first may be staged or committed by hand.
  void work() {
    box_.git({"switch", "--quiet", "task"}, twin_);
    const auto seed = random_();
    const auto count = 1 + static_cast<int>(random_() % 3);
    const std::string between =
        std::array{":", ":", "git add --all", "git add --all; git commit --quiet --allow-empty -m Edits"}.at(
            random_() % 4);
    for (const auto& folder : {twin_, workspace_}) {
      RandomEditor editor(folder / "near", seed);
      editor.edit(count);
      box_.shell(between, folder);
      editor.edit(count);
      if (folder == twin_) story_ += "task: " + editor.story() + "\nhalf way: " + between + "\n";
    }
    commit_all(twin_);
  }

  void merge_in_twin() {
    ignored_ = split_paths(box_.git({"ls-files", "-z", "--others"}, twin_));
    for (const auto& path : split_paths(box_.git({"ls-files", "-z", "--cached", "--others"}, twin_)))
      work_[path] = describe_file(twin_ / path);
    // Git would overwrite ignored files, or trip over them.
    box_.git({"clean", "-qfdx"}, twin_);
    const auto merged = sys::run(box_.command({"git", "merge", "--no-edit", "main"}, {.folder = twin_}));
    story_ += merged.out + merged.err;
    git_gave_up_ = merged.status > 1;
    conflicts_ = split_paths(box_.git({"diff", "-z", "--name-only", "--diff-filter=U"}, twin_));
    merged_paths_ = split_paths(box_.git({"ls-files", "-z"}, twin_));
    // A folder that was split in two leaves no file unmerged.
    if (merged.status != 0 && conflicts_.empty()) conflicts_.insert("");
    // In the other direction Git may write a tree with a null ID, which says only that there is a conflict.
    if (merged.status != 1) return;
    const auto tree =
        box_.shell("git ls-tree -r $(git merge-tree --write-tree main task | head -n 1)", twin_);
    git_result_is_broken_ = has(tree, std::string(40, '0'));
  }

  [[nodiscard]] bool is_ignored_file_in_the_way() const {
    return std::any_of(ignored_.begin(), ignored_.end(), [&](const fs::path& ignored) {
      return std::any_of(merged_paths_.begin(), merged_paths_.end(), [&](const fs::path& merged) {
        return sys::is_within(ignored, merged) || sys::is_within(merged, ignored);
      });
    });
  }

  void check_nothing_changed() const {
    CHECK(box_.git({"rev-parse", "main"}) == base_tip_);
    for (const auto& [path, description] : work_) {
      CAPTURE(path);
      CHECK(describe_file(workspace_ / path) == description);
    }
  }

  void check_returned_for_ignored_file() const {
    CHECK(is_ignored_file_in_the_way());
    CHECK(box_.state(id_) == "RUNNING");
    check_nothing_changed();
  }

  void check_landed() const {
    CHECK(box_.state(id_) == "DONE");
    CHECK(box_.git({"ls-tree", "-r", "main"}) == box_.git({"ls-tree", "-r", "HEAD"}, twin_));
    CHECK(box_.git({"rev-list", "--merges", "main"}).empty());
    box_.git({"merge-base", "--is-ancestor", base_tip_, "main"});
    CHECK(box_.git({"branch", "--show-current"}) == "main");
    const auto tracked_changes = box_.git({"status", "--porcelain", "--untracked-files=no"});
    CAPTURE(tracked_changes);
    CHECK(tracked_changes.empty());
    // The files themselves, in case the index vouches for one wrongly.
    for (const auto& path : merged_paths_) {
      CAPTURE(path);
      CHECK(describe_file(box_.repo / path) == describe_file(twin_ / path));
    }
    auto untracked = split_paths(box_.git({"ls-files", "-z", "--others", "--", "near", "far"}));
    CHECK(untracked == (plan_.isolated ? Paths{} : ignored_));
    if (ignored_.empty()) CHECK_FALSE(fs::exists(box_.worktree(id_)));
  }

  void check_blocked(const Json& approved) const {
    REQUIRE(box_.state(id_) == "BLOCKED");
    const auto reported = approved.at("completions").at(0).at("conflicts").get<Paths>();
    if (!conflicts_.contains("") && !git_result_is_broken_)
      CHECK(without_side_names(reported) == without_side_names(conflicts_));
    check_nothing_changed();
    if (is_ignored_file_in_the_way()) return;

    box_.ok({"resume", id_});
    for (const auto& path : merged_paths_) {
      CAPTURE(path);
      if (!conflicts_.contains(path) && !git_result_is_broken_)
        CHECK(describe_file(workspace_ / path) == describe_file(twin_ / path));
    }
    // No conflict is settled silently.
    CHECK(box_.run({"approve", id_, "-m", "Land the edits"}).status == 1);
    CHECK(box_.git({"rev-parse", "main"}) == base_tip_);
  }

  Plan plan_;
  std::mt19937 random_;
  Sandbox box_;
  fs::path twin_;
  fs::path workspace_;
  std::string id_;
  std::string base_tip_;
  std::string story_;
  std::map<std::string, std::string> work_;
  Paths ignored_;
  Paths conflicts_;
  Paths merged_paths_;
  bool git_gave_up_ = false;
  bool git_result_is_broken_ = false;
};

}  // namespace

TEST_CASE("Random edits that once went wrong now agree with plain Git") {
  // A conflict on an ignored path, a null ID in Git's merged tree, and five staged files that then moved.
  const auto seed = GENERATE(45U, 324U, 144U, 725U, 785U, 1456U, 1599U);
  CAPTURE(seed);
  Comparison(seed).run();
}

TEST_CASE("Random edits land the tree or report the conflict that plain Git gives") {
  const auto seed = GENERATE(from_range(list_seeds(0, 24)));
  CAPTURE(seed);
  Comparison(seed).run();
}

}  // namespace control_room::test
