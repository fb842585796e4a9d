#include "control_room/protocol/request_results.hpp"

#include "control_room/protocol/shapes.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room {
namespace {

void add_details(Project& project, const Event& event, const Task& task, Json& result) {
  switch (event.kind) {
    case EventKind::Review:
      result["summary"] = or_null(event.summary);
      result["commitMessage"] = or_null(task.proposed_subject);
      [[fallthrough]];
    case EventKind::Enqueue:
      result["reviewPacket"] = load_review_packet(project, task);
      break;
    case EventKind::Card:
      result["card"] = project.load_notes(task.id).card;
      break;
    case EventKind::Rework:
      result["summary"] = or_null(event.summary);
      break;
    case EventKind::AddDependency:
    case EventKind::RemoveDependency:
      result["dependencies"] = task.dependencies;
      break;
    case EventKind::Decide:
      result["decisionId"] = decision_id(project.load_notes(task.id).decisions.size() - 1);
      break;
    case EventKind::Approve:
    case EventKind::ApproveAndPause:
      result["commitMessage"] = or_null(event.subject.empty() ? task.proposed_subject : event.subject);
      [[fallthrough]];
    case EventKind::Undo:
      if (task.approval_event() != 0 && task.approval_event() != event.sequence)
        result["repeats"] = task.approval_event();
      break;
    case EventKind::Cancel:
    case EventKind::Exclude:
      result["excluded"] = event.kind == EventKind::Exclude;
      result["waitingTasks"] = Json::array();
      for (const auto& dependent : project.load_open_dependents(task.id))
        result["waitingTasks"].push_back(dependent.id);
      break;
    default:
      break;
  }
}

Error read_rejection(JsonFields& fields) {
  std::string code;
  std::string message;
  std::string hint;
  fields.added("code", code);
  fields.added("error", message);
  fields.added("hint", hint);
  return {parse_error_code(code).value_or(ErrorCode::WrongState), message,
          hint};  // the Node program stored no code
}

}  // namespace

std::string write_result(Project& project, const LogEntry& request, const Task& task, Effect effect,
                         bool withdrew_approval) {
  Json result{{"eventKey", request.key}, {"action", name_of(effect)}, {"task", view_task(project, task)}};
  add_details(project, request.event(), task, result);
  if (withdrew_approval) result["withdrewApproval"] = true;
  return to_text(result);
}

std::string write_rejection(const LogEntry& request, const Error& refusal) {
  return to_text({{"eventKey", request.key},
                  {"action", name_of(Effect::Rejected)},
                  {"taskId", request.task},
                  {"error", refusal.what()},
                  {"code", name_of(refusal.code())},
                  {"hint", refusal.hint()}});
}

RequestResult read_result(const LogEntry& request) {
  const auto stored = stored_result_json(request);
  auto fields = JsonFields::reading(stored);
  RequestResult result;
  fields.added("action", result.effect_name);
  result.effect = parse_effect(result.effect_name);
  if (result.effect == Effect::Rejected) result.rejection = read_rejection(fields);
  fields.added("repeats", result.repeats);
  fields.added("commitMessage", result.subject);
  fields.added("summary", result.summary);
  fields.added("decisionId", result.decision_id);
  fields.added("excluded", result.excluded);
  fields.added("withdrewApproval", result.withdrew_approval);
  fields.added("waitingTasks", result.waiting_tasks);
  // A packet has the review's keys among its own.
  if (request.event_kind() == EventKind::Review) fields.added("reviewPacket", result.review);
  return result;
}

Json stored_result_json(const LogEntry& entry) {
  return entry.is_pending() ? Json() : parse_json(entry.result);
}

std::int64_t original_request(const LogEntry& request) {
  const auto kind = request.event_kind();
  const auto first = kind && moves_base(*kind) ? read_result(request).repeats : 0;
  return first == 0 ? request.sequence : first;
}

}  // namespace control_room
