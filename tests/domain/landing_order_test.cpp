#include "control_room/domain/landing_order.hpp"

#include "support/catch.hpp"

namespace control_room::test {
namespace {

Task in_review(std::int64_t number, std::int64_t since, std::vector<TaskId> stands_on = {}) {
  return {
      .id = {number}, .state = TaskState::Review, .stands_on = std::move(stands_on), .review_event = since};
}

Task approved_at(std::int64_t event, Task task) {
  task.state = TaskState::Approved;
  task.add_git_work(GitWork::Land, event);
  return task;
}

std::vector<std::int64_t> numbers_in_order(const std::vector<Task>& tasks) {
  std::vector<std::int64_t> numbers;
  for (const auto& task : in_landing_order(tasks)) numbers.push_back(task.id.number);
  return numbers;
}

}  // namespace

TEST_CASE("Approvals land first and each task after what it stands on") {
  using Numbers = std::vector<std::int64_t>;
  CHECK(numbers_in_order({in_review(1, 30), in_review(2, 10), approved_at(40, in_review(3, 20))}) ==
        Numbers{3, 2, 1});
  CHECK(numbers_in_order({in_review(1, 30), in_review(2, 10, {{1}}), in_review(3, 20)}) == Numbers{3, 1, 2});
  CHECK(numbers_in_order({in_review(1, 10), in_review(2, 20), approved_at(40, in_review(3, 30, {{1}}))}) ==
        Numbers{1, 3, 2});
  CHECK(numbers_in_order({in_review(1, 10, {{2}}), in_review(2, 20, {{1}}), in_review(3, 30)}) ==
        Numbers{3, 1, 2});
}

TEST_CASE("An approval is free to land only if all below it is approved") {
  const auto free = list_free_to_land(
      {in_review(1, 1), approved_at(10, in_review(2, 2, {{1}})), approved_at(11, in_review(3, 3, {{2}})),
       approved_at(12, in_review(5, 5, {{4}})), approved_at(13, in_review(4, 4))});
  CHECK(to_texts(free) == std::vector<std::string>{"T0004", "T0005"});
}

}  // namespace control_room::test
