// Tasks that the Node program left in flight carry on to the base branch.
#include "support/node_state.hpp"

namespace control_room::test {
namespace {

constexpr const char* first = "T0001";
constexpr const char* second = "T0002";

struct NodeProject {
  // Starts T0001 and writes work.txt in its workspace, which it returns.
  fs::path start_work(const NodeTask& task) {
    node.add_started(task);
    auto folder = task.isolated ? box.worktree(first) : box.repo;
    box.write(folder / "work.txt", "work\n");
    return folder;
  }

  void commit_work(const fs::path& folder) {
    box.shell("git add work.txt; git commit --quiet -m 'Land the work'", folder);
    node.database.execute("UPDATE tasks SET approved_commit = ?", box.git({"rev-parse", "HEAD"}, folder));
  }

  void approve(const char* id = first) const { box.ok({"approve", id, "-m", "Land the work"}); }

  void check_landed_once(const std::string& state = "DONE") const {
    INFO(box.run({"log"}).out);
    CHECK(box.state(first) == state);
    CHECK(box.on_main("work.txt") == "work\n");
    CHECK(box.git({"log", "--format=%s", "main", "--", "work.txt"}) == "Land the work");
    CHECK(box.git({"branch", "--list", "control-room/T0001"}).empty());
    CHECK_FALSE(fs::exists(box.worktree(first)));
    CHECK(box.changes().empty());
  }

  Sandbox box{Start::Repository};
  NodeState node{box, GENERATE(14, 17)};
};

}  // namespace

TEST_CASE("A task that was running or in review under the Node program lands") {
  NodeProject project;
  const NodeTask task{.state = GENERATE("RUNNING", "REVIEW"), .isolated = GENERATE(false, true)};
  CAPTURE(task.state, task.isolated);
  project.start_work(task);
  project.approve();
  project.check_landed_once();
}

TEST_CASE("An approval that the Node program left unfinished lands once") {
  enum Progress { Recorded, Committed, BaseAdvanced, BaseMovedMeanwhile, SquashedOntoMovedBase };
  NodeProject project;
  const auto& box = project.box;
  const bool isolated = GENERATE(false, true);
  const auto progress =
      GENERATE(Recorded, Committed, BaseAdvanced, BaseMovedMeanwhile, SquashedOntoMovedBase);
  CAPTURE(isolated, progress);

  const auto folder = project.start_work({.state = "APPROVED", .isolated = isolated});
  project.node.record_approval(first, "Land the work");
  project.node.database.run_script("UPDATE projects SET integration_task_id = 'T0001'");
  if (progress != Recorded) project.commit_work(folder);
  if (progress >= BaseAdvanced) box.git({"switch", "--quiet", "main"});
  if (progress == BaseAdvanced) box.git({"merge", "--quiet", "control-room/T0001"});
  if (progress >= BaseMovedMeanwhile) box.commit("c.txt", "moved\n");
  if (progress == BaseMovedMeanwhile && !isolated) box.git({"switch", "--quiet", "control-room/T0001"});
  if (progress == SquashedOntoMovedBase) {
    box.git({"cherry-pick", "control-room/T0001"});
    project.node.database.execute("UPDATE tasks SET integrated_commit = ?", box.git({"rev-parse", "main"}));
  }
  project.node.add({.state = "QUEUED"});

  box.ok({"settle"});
  project.check_landed_once();
  CHECK(box.state(second) == "RUNNING");
}

TEST_CASE("An approval that the Node program never processed lands and can pause") {
  const bool pause = GENERATE(false, true);
  NodeProject project;
  project.start_work({.state = "REVIEW"});
  project.node.record(first, "APPROVAL_REQUESTED",
                      {{"commitMessage", "Land the work"},
                       {"userRequestId", "m1"},
                       {"approvalTarget", pause ? "PAUSED" : "DONE"}});
  project.box.ok({"settle"});
  project.check_landed_once(pause ? "PAUSED" : "DONE");
}

TEST_CASE("A task that was blocked under the Node program resumes with its work") {
  NodeProject project;
  const auto& box = project.box;
  const bool isolated = GENERATE(false, true);
  CAPTURE(isolated);
  project.start_work({.state = "BLOCKED", .blocked_from = "RUNNING", .isolated = isolated});
  project.node.add({.state = "QUEUED"});

  box.ok({"settle"});
  CHECK(box.state(second) == "RUNNING");
  CHECK(box.changes().empty());
  box.ok({"cancel", second});
  box.ok({"resume", first});
  project.approve();
  project.check_landed_once();
}

TEST_CASE("A blocked Node task does not take the files of the task that now has the checkout") {
  NodeProject project;
  const auto& box = project.box;
  project.commit_work(project.start_work({.state = "BLOCKED", .blocked_from = "RUNNING"}));
  project.node.add_started({.state = "RUNNING"});
  box.write("other.txt", "other\n");

  const bool resumed_first = GENERATE(false, true);
  CAPTURE(resumed_first);
  if (resumed_first) box.ok({"resume", first});
  box.ok({"approve", second, "-m", "Land the other work"});
  CHECK(box.git({"show", "--format=", "--name-only", "main"}) == "other.txt");
  if (!resumed_first) box.ok({"resume", first});
  project.approve();
  project.check_landed_once();
}

TEST_CASE("A task that conflicted under the Node program can be edited and landed") {
  NodeProject project;
  const auto& box = project.box;
  const auto folder = project.start_work({.state = "BLOCKED", .blocked_from = "RUNNING", .isolated = true});
  project.commit_work(folder);
  box.commit("work.txt", "base\n");

  box.ok({"resume", first});
  box.ok({"sync", first});
  CHECK(has(box.read(folder / "work.txt"), "<<<<<<<"));
  box.write(folder / "work.txt", "both\n");
  project.approve();
  CHECK(box.on_main("work.txt") == "both\n");
}

TEST_CASE("Work that was canceled under the Node program is kept and can be reopened") {
  NodeProject project;
  const auto& box = project.box;
  const bool isolated = GENERATE(false, true);
  CAPTURE(isolated);
  project.start_work({.state = "CANCELED", .isolated = isolated});
  project.node.add({.state = "QUEUED"});

  box.ok({"settle"});
  CHECK(box.state(second) == "RUNNING");
  CHECK(box.changes().empty());
  CHECK(box.read(box.worktree(first) / "work.txt") == "work\n");
  box.ok({"cancel", second});
  box.ok({"reopen", first});
  box.ok({"run", first});
  project.approve();
  project.check_landed_once();
}

TEST_CASE("A task that was waiting or paused under the Node program starts and lands") {
  NodeProject project;
  const auto& box = project.box;
  const auto task = GENERATE(NodeTask{.state = "QUEUED"}, NodeTask{.state = "QUEUED", .isolated = true},
                             NodeTask{.state = "PAUSED"});
  CAPTURE(task.state, task.isolated);
  project.node.add(task);
  if (task.state == "PAUSED") {
    box.ok({"resume", first});
    box.ok({"enqueue", first});
  }
  box.ok({"settle"});
  box.write((task.isolated ? box.worktree(first) : box.repo) / "work.txt", "work\n");
  project.approve();
  project.check_landed_once();
}

}  // namespace control_room::test
