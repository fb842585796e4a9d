#include "control_room/domain/event.hpp"

namespace control_room {
namespace {

std::optional<TaskId> field_task(const Fields& fields, std::string_view key) {
  return TaskId::parse(field_text(fields, key));
}

}  // namespace

Event::Event(EventKind of_kind, TaskId of_task, Fields stored, std::int64_t at)
    : kind(of_kind),
      task(of_task),
      payload(std::move(stored)),
      sequence(at),
      before(field_task(payload, "beforeTaskId")),
      after(field_task(payload, "afterTaskId")),
      dependency(field_task(payload, "dependencyTaskId")),
      position(parse_positive(field_text(payload, "position"))),
      files{field_list(payload, "include"), field_list(payload, "exclude"),
            payload.contains("includePreexisting")},
      skips_checks(payload.contains("skipChecks")),
      wants_worktree(payload.contains("isolated")),
      revision(parse_positive(field_text(payload, "revision")).value_or(0)),
      tree{field_text(payload, "tree")},
      subject(field_text(payload, "commitMessage")),
      summary(field_text(payload, "summary")),
      question(field_text(payload, "question")),
      reason(field_text(payload, kind == EventKind::Exclude ? "exclusionReason" : "reason")),
      path(field_text(payload, "path")),
      channel(field_text(payload, "channel")),
      user_request(field_text(payload, "userRequestId")) {}

void Event::set_channel(const std::string& name) { payload["channel"] = channel = name; }

void Event::set_user_request(const std::string& id) { payload["userRequestId"] = user_request = id; }

void Event::set_revision(std::int64_t number) {
  revision = number;
  payload["revision"] = std::to_string(number);
}

std::vector<TaskId> Event::other_tasks() const {
  std::vector<TaskId> others;
  for (const auto& other : {before, after, dependency}) {
    if (other) others.push_back(*other);
  }
  return others;
}

}  // namespace control_room
