#include "operations.hpp"

#include <algorithm>

#include "support/node_state.hpp"

namespace control_room::test {
namespace {

constexpr const char* first = "T0001";
constexpr const char* second = "T0002";
constexpr const char* first_branch = "control-room/T0001";
constexpr const char* second_branch = "control-room/T0002";
constexpr const char* first_worktree = ".control-room/worktrees/T0001";
constexpr const char* subject = "Land the work";

constexpr const char* original = "1\n2\n3\n4\n5\n";
constexpr const char* edited = "task\n2\n3\n4\n5\n";
constexpr const char* merged = "task\n2\n3\n4\nbase\n";
constexpr const char* work_paths = "a.txt b.txt dir/new.txt";

enum class Mode { Shared, Isolated };

// One edit, one deletion and one new file.
Texts work_in(const fs::path& folder, const char* a_text = edited) {
  return {{folder / "a.txt", a_text}, {folder / "b.txt", "<missing>"}, {folder / "dir/new.txt", "new\n"}};
}

Texts with(Texts texts, const Texts& more) {
  for (const auto& [name, text] : more) texts[name] = text;
  return texts;
}

fs::path start_and_work(const Sandbox& box, Mode mode) {
  mode == Mode::Shared ? box.start_shared() : box.start_isolated();
  fs::path folder = mode == Mode::Shared ? "" : first_worktree;
  box.write(folder / "a.txt", edited);
  fs::remove(box.repo / folder / "b.txt");
  box.write(folder / "dir/new.txt", "new\n");
  return folder;
}

// The dependency keeps the base checked out until an isolated task has landed.
void queue_next(const Sandbox& box, Mode mode) {
  box.add("The next task");
  if (mode == Mode::Isolated) box.ok({"depend", second, "--on", first});
  box.ok({"enqueue", second});
}

void move_base(const Sandbox& box) {
  commit_to_main(box, "a.txt", "1\n2\n3\n4\nbase\n");
  commit_to_main(box, "base.txt", "base\n");
}

void commit_twice(const Sandbox& box, const fs::path& folder) {
  box.git({"commit", "--quiet", "--all", "-m", "First step"}, folder);
  box.commit("dir/new.txt", "new\n", folder);
}

Outcome landed(const Texts& files, Words subjects = {subject}) {
  return {.states = {{first, "DONE"}, {second, "RUNNING"}},
          .landed = std::move(subjects),
          .on_main = files,
          .files = files,
          .checkouts = {{"", ""}},
          .branches = {second_branch},
          .head = second_branch};
}

Outcome landed_on_moved_base() { return landed(with(work_in("", merged), {{"base.txt", "base\n"}})); }

// The first task's work is still uncommitted in its workspace, on top of the moved base.
Outcome synced(Mode mode) {
  const bool shared = mode == Mode::Shared;
  const fs::path folder = shared ? "" : first_worktree;
  return {.states = {{first, "RUNNING"}},
          .files = with(work_in(folder, merged), {{folder / "base.txt", "base\n"}}),
          .checkouts = with({{"", ""}}, {{folder, work_paths}}),
          .branches = {first_branch},
          .head = shared ? first_branch : "main"};
}

// The markers appear once, and still stop an approval.
Outcome conflicted(Mode mode) {
  const fs::path folder = mode == Mode::Shared ? "" : first_worktree;
  auto outcome = synced(mode);
  outcome.files.erase(folder / "base.txt");
  outcome.files[folder / "a.txt"] =
      "<<<<<<< control-room/base\nbase\n=======\ntask\n>>>>>>> control-room/task\n2\n3\n4\n5\n";
  outcome.also = [](const Sandbox& box) {
    CHECK(has(to_text(box.refused({"approve", first, "-m", subject})), "UNRESOLVED_CONFLICTS"));
  };
  return outcome;
}

Outcome moved_aside(const std::string& state) {
  return {.states = {{first, state}, {second, "RUNNING"}},
          .on_main = {{"a.txt", original}, {"dir/new.txt", "<missing>"}},
          .files = with(work_in(first_worktree),
                        {{"a.txt", original}, {"b.txt", original}, {"dir/new.txt", "<missing>"}}),
          .checkouts = {{"", ""}, {first_worktree, work_paths}},
          .branches = {first_branch, second_branch},
          .head = second_branch};
}

void check_secret_is_kept_once(const Sandbox& box) {
  CHECK(box.shell("cat .git/control-room/leftovers/*/secret.env*") == "KEY=1");
}

void write_ignored_secret(const Sandbox& box) {
  box.write(".git/info/exclude", "*.env\n");
  box.write(box.worktree(first) / "secret.env", "KEY=1\n");
}

using Step = std::function<void(const Sandbox&, const fs::path& workspace)>;

Operation approval(std::string name, Mode mode, const Step& step, Outcome outcome) {
  return {.name = "approval: " + std::move(name),
          .prepare =
              [=](const Sandbox& box) {
                const auto workspace = start_and_work(box, mode);
                if (step) step(box, workspace);
                queue_next(box, mode);
              },
          .command = {"approve", first, "-m", subject},
          .outcome = std::move(outcome)};
}

std::vector<Operation> activations() {
  const auto add = [](const Sandbox& box) { box.add(); };
  return {{.name = "activation: shared",
           .prepare = add,
           .command = {"enqueue", first},
           .outcome = {.states = {{first, "RUNNING"}},
                       .files = {{"a.txt", original}},
                       .checkouts = {{"", ""}},
                       .branches = {first_branch},
                       .head = first_branch}},
          {.name = "activation: isolated",
           .prepare = add,
           .command = {"run", first, "--isolated"},
           .outcome = {.states = {{first, "RUNNING"}},
                       .files = {{fs::path(first_worktree) / "a.txt", original}},
                       .checkouts = {{"", ""}, {first_worktree, ""}},
                       .branches = {first_branch},
                       .head = "main"}}};
}

std::vector<Operation> landing_approvals() {
  const Step moved = [](const Sandbox& box, const fs::path&) { move_base(box); };
  auto with_secret = landed(work_in(""));
  with_secret.also = check_secret_is_kept_once;
  auto formatted = landed(with(work_in(""), {{"dir/new.txt", "NEW\n"}}));
  auto first_commit = landed({{"a.txt", edited}, {"dir/new.txt", "new\n"}});

  auto unborn = approval("unborn", Mode::Shared, {}, std::move(first_commit));
  unborn.start = Start::Unborn;
  unborn.prepare = [work = unborn.prepare](const Sandbox& box) {
    box.ok({"init"});
    work(box);
  };
  return {approval("shared", Mode::Shared, {}, landed(work_in(""))),
          approval(
              "isolated", Mode::Isolated,
              [](const Sandbox& box, const fs::path&) { write_ignored_secret(box); }, std::move(with_secret)),
          approval("shared on a moved base", Mode::Shared, moved, landed_on_moved_base()),
          approval("isolated on a moved base", Mode::Isolated, moved, landed_on_moved_base()),
          approval(
              "manual commits on a moved base", Mode::Isolated,
              [](const Sandbox& box, const fs::path& workspace) {
                commit_twice(box, workspace);
                move_base(box);
              },
              landed_on_moved_base()),
          approval(
              "with a formatting hook", Mode::Shared,
              [](const Sandbox& box, const fs::path&) {
                box.write_hook("pre-commit", "echo NEW > dir/new.txt && git add dir/new.txt");
              },
              std::move(formatted)),
          approval(
              "made on the base", Mode::Shared,
              [](const Sandbox& box, const fs::path&) {
                box.git({"switch", "--quiet", "main"});
              },
              landed(work_in(""))),
          std::move(unborn)};
}

std::vector<Operation> failing_approvals() {
  auto blocked = moved_aside("BLOCKED");
  blocked.on_main["a.txt"] = blocked.files["a.txt"] = "base\n2\n3\n4\n5\n";
  return {approval("refused after a squash", Mode::Isolated,
                   [](const Sandbox& box, const fs::path& workspace) {
                     commit_twice(box, workspace);
                     move_base(box);
                     box.write_hook("pre-commit", "exit 1");
                   },
                   {.states = {{first, "RUNNING"}, {second, "QUEUED"}},
                    .on_main = {{"dir/new.txt", "<missing>"}},
                    .files = work_in(first_worktree),
                    .checkouts = {{"", ""}, {first_worktree, ""}},
                    .branches = {first_branch},
                    .head = "main",
                    .also =
                        [](const Sandbox& box) {
                          CHECK(box.git({"log", "--format=%s", "main..HEAD"}, first_worktree) ==
                                "Edit dir/new.txt by hand\nFirst step");
                        }}),
          approval(
              "in conflict", Mode::Shared,
              [](const Sandbox& box, const fs::path&) { commit_to_main(box, "a.txt", "base\n2\n3\n4\n5\n"); },
              std::move(blocked))};
}

std::vector<Operation> releases() {
  // The task edited one of the user's two dirty files.
  auto canceled = moved_aside("CANCELED");
  canceled.files = with(canceled.files, {{"a.txt", "mine\n"}, {"notes.txt", "notes\n"}});
  canceled.checkouts[""] = "a.txt notes.txt";
  return {{.name = "cancel: shared among files of the user",
           .prepare =
               [](const Sandbox& box) {
                 box.write("a.txt", "mine\n");
                 box.write("notes.txt", "notes\n");
                 start_and_work(box, Mode::Shared);
                 queue_next(box, Mode::Shared);
               },
           .command = {"cancel", first},
           .outcome = std::move(canceled)},
          {.name = "cancel: isolated with leftovers",
           .prepare =
               [](const Sandbox& box) {
                 box.start_isolated();
                 write_ignored_secret(box);
               },
           .command = {"cancel", first},
           .outcome = {.states = {{first, "CANCELED"}},
                       .checkouts = {{"", ""}},
                       .head = "main",
                       .also = check_secret_is_kept_once}},
          {.name = "block: moved aside",
           .prepare =
               [](const Sandbox& box) {
                 start_and_work(box, Mode::Shared);
                 queue_next(box, Mode::Shared);
               },
           .command = {"block", first, "--reason", "Waiting for a key"},
           .outcome = moved_aside("BLOCKED")}};
}

std::vector<Operation> syncs() {
  const auto work_in_conflict = [](const Sandbox& box) {
    start_and_work(box, Mode::Isolated);
    commit_to_main(box, "a.txt", "base\n2\n3\n4\n5\n");
  };
  return {{.name = "sync: clean",
           .prepare =
               [](const Sandbox& box) {
                 start_and_work(box, Mode::Shared);
                 move_base(box);
               },
           .command = {"sync", first},
           .outcome = synced(Mode::Shared)},
          {.name = "sync: in conflict",
           .prepare = work_in_conflict,
           .command = {"sync", first},
           .outcome = conflicted(Mode::Isolated)},
          {.name = "resume: after a conflict",
           .prepare =
               [=](const Sandbox& box) {
                 work_in_conflict(box);
                 box.refused({"approve", first, "-m", subject});
               },
           .command = {"resume", first},
           .outcome = conflicted(Mode::Isolated)}};
}

std::vector<Operation> conversions() {
  auto outcome = landed({{"a.txt", edited}});
  outcome.also = [](const Sandbox& box) {
    store::Database backup(box.database().string() + ".node-backup", Access::Read);
    CHECK(backup.integer("SELECT count(*) FROM tasks") == 2);
  };
  return {{.name = "conversion: with an approval due",
           .start = Start::Repository,
           .prepare =
               [](const Sandbox& box) {
                 NodeState node(box);
                 node.record_approval(node.add_started({.state = "APPROVED"}), subject);
                 box.write("a.txt", edited);
                 node.record(node.add({.state = "PLANNING"}), "ENQUEUE_REQUESTED", Json::object());
               },
           .command = {"settle"},
           .snapshot_step = 6,
           .outcome = std::move(outcome)}};
}

}  // namespace

const std::vector<Operation>& all_operations() {
  static const auto operations = [] {
    std::vector<Operation> all;
    for (const auto& group :
         {activations(), landing_approvals(), failing_approvals(), releases(), syncs(), conversions()})
      all.insert(all.end(), group.begin(), group.end());
    return all;
  }();
  return operations;
}

const Operation& operation_named(const std::string& name) {
  const auto& all = all_operations();
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.name == name; });
  REQUIRE(found != all.end());
  return *found;
}

void commit_to_main(const Sandbox& box, const std::string& file, const std::string& text) {
  const auto commit = " commit --quiet -m 'By the user' -- " + file;
  const std::string git = "git -c core.hooksPath=/dev/null";
  if (box.git({"branch", "--show-current"}) == "main") {
    box.write(file, text);
    box.shell("git add " + file + "; " + git + commit);
    return;
  }
  // As a pull into a branch that is not checked out would.
  box.write(box.root / "incoming", text);
  box.shell(
      "export GIT_INDEX_FILE=../incoming-index; rm -f $GIT_INDEX_FILE\n"
      "parent=$(git rev-parse --quiet --verify main) && git read-tree main\n"
      "git update-index --add --cacheinfo 100644,$(git hash-object -w ../incoming)," +
      file + "\n" + git +
      " update-ref refs/heads/main "
      "$(git commit-tree -m 'By the user' ${parent:+-p $parent} $(git write-tree))");
}

}  // namespace control_room::test
