// Seeded, random ordinary use while an approval or a check is under way, held to the product's promises.
#include <random>
#include <set>

#include "support/desk.hpp"

namespace control_room::test {

namespace {

class Story {
 public:
  explicit Story(unsigned seed) : random_(seed) {}

  void run() {
    begin();
    const Held held(box_, is_approval_ ? approval(id_) : Words{"check", id_});
    std::optional<Victim> second;
    bool is_alive = true;
    for (auto count = 1 + below(4); count > 0; --count) {
      const auto choice = below(10);
      if (choice == 0 && is_alive) {
        is_alive = false;
        stop(held);
      } else if (choice == 1 && !second) {
        approve_again(second);
        is_alive = false;
      } else {
        // What a second approval reads must not change under it, or the test could not know what was
        // approved.
        if (!second) use_the_workspace();
      }
    }
    held.let_go();
    held.wait();
    if (second) second->wait();
    told_ += "\n" + held.output() + (second ? second->output() : "");
    box_.ok({"settle"});
    check_promises();
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  void begin() {
    is_approval_ = below(4) != 0;
    const bool is_isolated = below(2) == 0;
    // It passes only on a tree that has some approved version, and never the user's own file.
    const std::string test = "test -e new.txt && test ! -e mine.txt";
    const bool in_hook = is_approval_ && below(3) == 0;
    box_.set_check((in_hook ? "" : pause_here) + test + R"( && git rev-parse HEAD^{tree} >> "$HOME/passed")");
    if (in_hook || below(3) == 0) box_.write_hook("pre-commit", in_hook ? pause_here : "true");
    box_.write("mine.txt", "private\n");
    id_ = box_.work(is_isolated, "new.txt", "approved\n");
    folder_ = box_.workspace(id_);
    box_.write(folder_ / "a.txt", "task\n2\n3\n4\n5\n");
    if (below(2) == 0) box_.review(id_);
    if (below(2) == 0) {
      box_.shell(
          "git worktree add -q --force ../side main; cd ../side; printf '1\\n2\\n3\\n4\\nbase\\n' > b.txt; "
          "git commit -qnam 'By the user'; cd ../repo; "
          "git worktree remove ../side; [ $(git branch --show-current) != main ] || git checkout -q HEAD "
          "b.txt");
    }
    start_ = box_.tip();
    if (is_approval_) approved_.insert("approved\n");
    told_ = std::string(is_isolated ? "isolated" : "shared") + (is_approval_ ? " approval" : " check") +
            (in_hook ? " in a hook" : "");
  }

  void stop(const Held& held) {
    const int signal = below(3) == 0 ? SIGKILL : SIGINT;
    told_ += signal == SIGINT ? "; Ctrl-C" : "; kill";
    REQUIRE(held.kill(Blow::Group, signal));
    if (signal == SIGINT) approved_.clear();
  }

  void approve_again(std::optional<Victim>& second) {
    told_ += "; approve again";
    const auto count = [&] { return box_.ok({"log", "--kind", "APPROVAL_REQUESTED"}).at("events").size(); };
    const auto before = count();
    approved_.insert(box_.read(folder_ / "new.txt"));
    second.emplace(box_, approval(id_));
    REQUIRE(sys::wait_until([&] { return count() > before; }, patience));
  }

  // Git refuses some of these at some moments, as it may.
  void use_the_workspace() {
    const auto mark = "edit-" + std::to_string(++edit_count_);
    const Words scripts{"echo " + mark + " >> new.txt",
                        "echo " + mark + " > " + mark,
                        "echo " + mark + " >> c.txt",
                        "git switch -q main",
                        "git switch -qc mine",
                        "git stash -q",
                        "git gc -q --prune=now",
                        "git add c.txt && git commit -qnm 'By the user' c.txt",
                        "cd " + box_.repo.string() + " && git clean -xffdq"};
    const auto& script = scripts.at(below(scripts.size()));
    told_ += "; " + script;
    if (!fs::exists(folder_) || sys::run(box_.command({"sh", "-c", script}, {.folder = folder_})).status != 0)
      return;
    if (script.starts_with("echo")) edits_.insert(mark);
    if (!has(script, "clean")) return;
    edits_.clear();
    has_own_file_ = false;
  }

  void check_promises() {
    INFO(told_);
    const auto state = box_.state(id_);
    CHECK(state != "APPROVED");
    // Only an approval commits, what lands is what it named, and it lands once.
    const auto landings = box_.git({"log", "--format=%T", "--grep=^Land", start_ + "..main"});
    CHECK((state == "DONE") == !landings.empty());
    CHECK_FALSE(has(landings, "\n"));
    if (state == "DONE") {
      CHECK(approved_.contains(box_.on_main("new.txt")));
      CHECK(has(box_.read(box_.home / "passed"), landings));
    }
    // An approval that nobody took back or replaced lands, whatever happens in the workspace.
    if (is_approval_ && !approved_.empty() && !has(told_, "again") && !has(told_, "hook"))
      CHECK(state == "DONE");
    box_.git({"merge-base", "--is-ancestor", start_, "main"});

    // Nothing is lost.
    const auto files = box_.shell("grep -rhs --exclude-dir=.git '' . || :");
    const auto history = box_.git({"log", "--all", "--reflog", "--patch", "-m", "--format="});
    for (const auto& edit : edits_)
      CHECK((has(files, edit) || (has(history, edit) && (has(told_, "git stash") || has(told_, "git add")))));
    CHECK(has(files + history, "approved"));
    if (has_own_file_) CHECK(box_.read("mine.txt") == "private\n");
    CHECK_FALSE(box_.git_holds("private"));
    CHECK(box_.shell("find .git -name '*.lock'").empty());
    CHECK(box_.git({"fsck", "--strict", "--no-dangling"}).empty());

    // No checkout of the base shows the landing undone, and every state has a way out.
    if (state == "DONE" && box_.git({"branch", "--show-current"}) == "main") {
      CHECK(box_.read("a.txt") == box_.on_main("a.txt"));
      CHECK(box_.git({"diff", "--cached", "--name-only", "--", "a.txt", "b.txt", "new.txt"}).empty());
    }
    if (state != "DONE") box_.ok({"cancel", id_});
    box_.shell("git checkout -qf main");
    CHECK(box_.state(box_.start_shared()) == "RUNNING");
  }

  Desk box_;
  std::mt19937 random_;
  std::string id_;
  fs::path folder_;
  std::string start_;
  bool is_approval_ = false;
  bool has_own_file_ = true;
  std::set<std::string> approved_;  // the versions of new.txt that may land
  std::set<std::string> edits_;
  int edit_count_ = 0;
  std::string told_;
};

}  // namespace

TEST_CASE("Ordinary use during an approval or a check keeps every promise") {
  for (const auto seed : list_seeds(1, 60)) {
    CAPTURE(seed);
    Story(seed).run();
  }
}

}  // namespace control_room::test
