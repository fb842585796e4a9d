// What an approval comes to, as the layers above it see that.
#include "control_room/landing/approval_guards.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/review/task_change.hpp"
#include "support/in_process.hpp"

namespace control_room::test {
namespace {

struct Lander : OpenProject {
  TaskId task_that_writes(const std::string& file, const std::string& text, const Card& card = {}) {
    const auto id = start_task(card);
    write(worktree(id.text()) / file, text);
    return id;
  }

  Outcome approve(TaskId id) {
    return request(EventKind::Approve, id, {{"commitMessage", "Change it"}}).outcomes.at(0);
  }
};

}  // namespace

TEST_CASE_METHOD(Lander, "A landing's outcome names its commit, its files and its checks") {
  change_setting(project, "check.words", "grep -q new a.txt");
  const auto landed = std::get<outcome::Landed>(approve(task_that_writes("a.txt", "new\n")).result);
  CHECK(landed.commit.hex == git({"rev-parse", "main"}));
  CHECK(landed.files == Words{"a.txt"});
  CHECK(landed.record.value().checks.at(0).name == "words");
  CHECK(read("a.txt") == "new\n");
}

TEST_CASE_METHOD(Lander, "A failed check returns the approval, and its output is kept apart") {
  change_setting(project, "check.words", "echo 'first:'; echo second; exit 3");
  const auto id = task_that_writes("a.txt", "new\n");
  const auto error = std::get<outcome::Returned>(approve(id).result).error;
  CHECK(error.category() == ErrorCategory::FixableWork);
  CHECK(has(error.what(), "first:\nsecond"));
  CHECK(find_check_run(project, load(id)).value().results.at(0).failure.text() == "exited with status 3");
  CHECK(on_main("a.txt") == "1\n2\n3\n4\n5\n");
}

TEST_CASE_METHOD(Lander, "The second of two approvals that meet in a line conflicts") {
  const auto first = task_that_writes("a.txt", "one\n");
  const auto second = task_that_writes("a.txt", "uno\n");
  approve(first);
  CHECK(std::get<outcome::Conflicted>(approve(second).result).conflicts == Words{"a.txt"});
  CHECK(load(second).state == TaskState::Blocked);
}

TEST_CASE_METHOD(Lander, "The guards give their refusals as values") {
  const auto id = task_that_writes("a.txt", "new\n", {.forbid = {"b.txt"}});
  const Event approval(EventKind::Approve, id, {{"tree", read_current_tree(project, load(id)).hex}});
  CHECK_FALSE(refuse_if_stale(project, load(id), approval).has_value());

  write(worktree(id.text()) / "b.txt", "new\n");
  CHECK(refuse_if_stale(project, load(id), approval).value().code() == ErrorCode::StaleApproval);
  CHECK(std::get<outcome::Returned>(approve(id).result).error.code() == ErrorCode::ForbiddenPaths);
}

}  // namespace control_room::test
