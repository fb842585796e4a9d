// Why a task waits, and what may be done with it.
#include "control_room/notify/channels.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/reports/task_view.hpp"
#include "control_room/settlement/requests.hpp"
#include "control_room/tasks/registry.hpp"
#include "support/in_process.hpp"

namespace control_room::test {
namespace {

struct Viewer : OpenProject {
  TaskView view(TaskId id) { return view_task(project, load(id)); }

  Words reasons(TaskId id) {
    Words names;
    for (const auto& wait : view(id).waits) names.emplace_back(name_of(wait.reason));
    return names;
  }

  Words actions(TaskId id) {
    const auto names = view(id).actions;
    return {names.begin(), names.end()};
  }
};

}  // namespace

TEST_CASE_METHOD(Viewer, "A waiting task names the tasks that it waits for") {
  const auto first = create();
  const auto second = create();
  const auto third = create();
  request(EventKind::AddDependency, third, {{"dependencyTaskId", second.text()}});
  CHECK(reasons(third) == Words{"dependencies"});
  CHECK(view(third).waiting_on() == "");
  for (const auto id : {first, second, third}) request(EventKind::Enqueue, id);

  CHECK(reasons(first).empty());
  CHECK(reasons(second) == Words{"checkout"});
  CHECK(view(second).waits.at(0).tasks == std::vector{first});
  CHECK(view(third).waits.at(0).tasks == std::vector{second});
  CHECK(view(third).waiting_on() == "depends on T0002 (queued)");
}

TEST_CASE_METHOD(Viewer, "The most pressing wait comes first") {
  const auto id = start_task();
  request(EventKind::Ask, id);
  CHECK(reasons(id) == Words{"answer"});
  request(EventKind::Review, id);
  CHECK(reasons(id) == Words{"approval"});
  request(EventKind::Block, id, {{"reason", "No key"}});
  fs::remove_all(worktree(id.text()));
  CHECK(reasons(id) == Words{"worktree", "blocked"});
  CHECK(view(id).waits.back().text == "No key");
}

TEST_CASE_METHOD(Viewer, "An agent's task waits for a runner, and then for a slot") {
  const auto id =
      register_task(project, {.name = "Night", .agent = "codex"}, Exclusions::Adopt, Titles::StayDue).task.id;
  request(EventKind::Enqueue, id);
  CHECK(reasons(id) == Words{"runner"});
  const auto runner = try_runner_lock(project);
  CHECK(reasons(id) == Words{"slot"});
}

TEST_CASE_METHOD(Viewer, "A task's actions leave out repeats, and what its history rules out") {
  CHECK(actions(create()) == Words{"enqueue", "run", "depend", "cancel"});
  const auto id = start_task();
  CHECK(actions(id) == Words{"review", "rework", "approve", "cancel", "block", "sync"});
  change_setting(project, "check.test", "true");
  request(EventKind::Ask, id);
  CHECK(actions(id) == Words{"answered", "review", "rework", "approve", "cancel", "block", "sync", "check"});
  request(EventKind::Block, id, {{"reason", "No key"}});
  CHECK(actions(id) == Words{"rework", "cancel", "resume"});
  request(EventKind::Cancel, id);
  CHECK(actions(id) == Words{"reopen"});
}

TEST_CASE_METHOD(Viewer, "A task's actions leave out what its waits rule out") {
  const auto first = start_task();
  const auto second = create();
  request(EventKind::AddDependency, second, {{"dependencyTaskId", first.text()}});
  CHECK(actions(second) == Words{"enqueue", "depend", "cancel"});
  fs::remove_all(worktree(first.text()));
  CHECK(actions(first) == Words{"review", "rework", "cancel", "block", "sync"});
}

TEST_CASE_METHOD(Viewer, "An approval that no process is landing says so") {
  const auto id = TaskId::require(start_isolated());
  submit(project, {EventKind::Approve, id}, "", "");
  apply_pending(project);
  CHECK(reasons(id) == Words{"landing"});
  const auto lease = try_lease(project, id, Lease::Landing);
  CHECK(reasons(id).empty());
}

}  // namespace control_room::test
