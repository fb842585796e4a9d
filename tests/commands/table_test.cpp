#include <set>

#include "control_room/dispatch/command.hpp"
#include "control_room/domain/admission.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/reports/task_view.hpp"
#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE("Commands and their options have names of their own") {
  std::set<std::string_view> names;
  for (const auto& command : command_table()) {
    CAPTURE(command.name);
    CHECK(names.insert(command.name).second);
    CHECK(require_command(command.name).summary == command.summary);
    std::set<std::string_view> options;
    for (const auto& option : command.all_options()) CHECK(options.insert(option.name).second);
  }
}

TEST_CASE("A command is found only as it is spelled") {
  CHECK(find_command("review-packet") != nullptr);
  CHECK(find_command("review_packet") == nullptr);
  CHECK(find_command("") == nullptr);
}

TEST_CASE("The tables of states and events are in the order of their enums") {
  for (const auto& spec : state_specs()) CHECK(&spec_of(spec.state) == &spec);
  for (const auto& spec : event_specs()) {
    CHECK(&spec_of(spec.kind) == &spec);
    CHECK(require_command(spec.everyday).requests(spec.kind));
  }
}

TEST_CASE_METHOD(OpenProject, "Completion offers a task to each of its actions") {
  for (const auto& spec : state_specs()) {
    const auto task = view_task(project, {.state = spec.state});
    for (const auto action : task.actions) CHECK(require_command(action).completes_task(task));
  }
}

TEST_CASE_METHOD(OpenProject, "One reply gives the JSON, the terminal's text and the chat's") {
  create("Audit log");
  const auto reply = execute_in(project, require_command("status"), {{{"TASK", "1"}}});
  CHECK(parse_json(as_json(reply)).at("task").at("state") == "PLANNING");
  CHECK(as_text(reply).starts_with("T0001 Audit log\nState  PLANNING\n"));
  CHECK(as_text(reply, {.chat = true}) == "T0001 Audit log: PLANNING. Say Enqueue when the plan is ready.\n");
}

TEST_CASE_METHOD(OpenProject, "A refused command is a reply with a failure") {
  const auto reply = execute_in(project, require_command("approve"), {{{"TASK", "9"}}});
  CHECK(reply.failure.value().category() == ErrorCategory::NotFound);
  CHECK(parse_json(as_json(reply)).at("error").at("code") == "UNKNOWN_TASK");
  CHECK(as_text(reply) == "");
}

}  // namespace control_room::test
