#include "control_room/protocol/request_results.hpp"

#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenProject, "A stored result is read back as what happened") {
  const auto needed = create();
  const auto waiting = create();
  request(EventKind::AddDependency, waiting, {{"dependencyTaskId", needed.text()}});

  const auto refused = read_result(request(EventKind::Run, waiting).applied.at(0));
  CHECK(refused.effect == Effect::Rejected);
  CHECK(refused.rejection.value().code() == ErrorCode::DependenciesPending);

  const auto canceled = read_result(request(EventKind::Cancel, needed).applied.at(0));
  CHECK(canceled.effect == Effect::Canceled);
  CHECK(canceled.waiting_tasks == std::vector{waiting});
}

TEST_CASE("The Node program's results are read, and passed on unchanged") {
  const LogEntry entry{.sequence = 4,
                       .kind = "CANCEL_REQUESTED",
                       .result = R"({"action":"REJECTED","error":"No.","extra":[1]})"};
  CHECK(read_result(entry).rejection.value().message_and_hint() == "No.");
  CHECK(to_text(stored_result_json(entry)) == entry.result);
  CHECK(original_request(entry) == 4);
  CHECK_FALSE(read_result({.result = R"({"action":"SOMETHING_OLD"})"}).effect.has_value());
}

}  // namespace control_room::test
