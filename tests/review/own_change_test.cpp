// A task's own change, read from its workspace.
#include "control_room/records/review_record.hpp"
#include "control_room/review/overlaps.hpp"
#include "control_room/review/task_change.hpp"
#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenProject, "A task's change leaves out what the user had changed before it") {
  write("a.txt", "the user's\n");
  write("notes.txt", "the user's\n");
  const auto id = create();
  request(EventKind::Run, id);
  write("b.txt", "the task's\n");
  CHECK(diff_task(project, load(id), DiffForm::Summary).files == Words{"b.txt"});

  request(EventKind::Review, id, {{"include", "notes.txt"}});
  const auto review = find_review(project, id).value();
  CHECK(review.changed_files == Words{"b.txt", "notes.txt"});
  CHECK(review.preexisting_files == Words{"a.txt", "notes.txt"});
  CHECK(review.tree == read_current_tree(project, load(id)));
}

TEST_CASE_METHOD(OpenProject, "Tasks that meet in a file conflict only if they meet in a line") {
  const auto first = start_task();
  const auto second = start_task();
  write(worktree(first.text()) / "a.txt", "one\n2\n3\n4\n5\n");
  CHECK(find_overlaps(project, std::nullopt).empty());

  write(worktree(second.text()) / "a.txt", "1\n2\n3\n4\nfive\n");
  const auto overlap = find_overlaps(project, std::nullopt).at(0);
  CHECK(overlap.tasks == std::vector{first, second});
  CHECK(overlap.conflicts.empty());

  write(worktree(second.text()) / "a.txt", "uno\n2\n3\n4\n5\n");
  CHECK(find_overlaps(project, second).at(0).conflicts == Words{"a.txt"});
}

}  // namespace control_room::test
