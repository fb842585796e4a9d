#include "api.hpp"

#include "command_line.hpp"
#include "control_room/dispatch/authority.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/project/projects.hpp"
#include "control_room/reports/history.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::board {
namespace {

using namespace std::chrono_literals;

struct Reading {
  std::string_view path;  // * stands for a task
  std::string_view command;
  const char* flag = nullptr;
};

constexpr std::array<Reading, 14> readings{{
    {"/api/projects", "projects"},
    {"/api/commands", "help", "all"},
    {"/api/status", "status"},
    {"/api/queue", "queue"},
    {"/api/inbox", "inbox"},
    {"/api/overlaps", "overlaps"},
    {"/api/events", "log"},
    {"/api/telemetry/summary", "telemetry"},
    {"/api/docs", "docs"},
    {"/api/schedules", "schedule"},
    {"/api/tasks/*", "status"},
    {"/api/tasks/*/events", "log"},
    {"/api/tasks/*/diff", "diff"},
    {"/api/tasks/*/output", "log", "output"},
}};

Status status_of(ErrorCode code) {
  switch (category_of(code)) {
    case ErrorCategory::Usage:
    case ErrorCategory::BadInput:
      return Status::BadRequest;
    case ErrorCategory::Forbidden:
      return Status::Forbidden;
    case ErrorCategory::NotFound:
      return Status::NotFound;
    case ErrorCategory::Storage:
    case ErrorCategory::Internal:
      return Status::Failed;
    case ErrorCategory::NoRepository:
    case ErrorCategory::FixableWork:
    case ErrorCategory::Refused:
      break;
  }
  return Status::Conflict;
}

SlowResponse run(const Location& location, const Command& command, const Json& options) {
  auto child = own_command(location, to_words(command, options));
  child.environment[channel_variable] = "board";
  return {[child = std::move(child)]() -> Response {
    auto finished = sys::run(child);
    if (finished.status == 0) return {Status::Ok, std::move(finished.out)};
    const auto code = parse_error_code(text_at(member(parse_json_or_discard(finished.out), "error"), "code"));
    if (code) return {status_of(*code), std::move(finished.out)};
    return refusal(Status::Failed, ErrorCode::Internal,
                   "The command ended with status " + std::to_string(finished.status) + ".",
                   "Nothing is lost: `control-room settle` finishes what it began.");
  }};
}

// Says that something has changed; the client then asks for what it shows.
EventStream watch(const Location& location) {
  static constexpr auto heartbeat = 15s;
  const auto project = std::make_shared<Project>(Project::require(location, Access::Read));
  return {[project, seen = std::optional<std::int64_t>(),
           said = std::chrono::steady_clock::now()]() mutable -> std::string {
    const auto version = project->version();
    const auto now = std::chrono::steady_clock::now();
    if (version == seen && now - said < heartbeat) return "";
    said = now;
    if (std::exchange(seen, version) == version) return ": still here\n\n";
    return "event: change\ndata: " + to_text({{"sequence", last_logged(*project)}}) + "\n\n";
  }};
}

Location take_location(Json& query, const Location& home) {
  if (!query.contains("project")) return home;
  const auto project = find_project_by_id(home.state_root, text_at(query, "project"));
  if (!project)
    throw Error(ErrorCode::UnknownProject, "There is no such project.", "GET /api/projects lists them.");
  query.erase("project");
  return project->location();
}

Response wrong_method(const std::string& right) {
  return refusal(Status::WrongMethod, ErrorCode::Usage, "That route takes " + right + ".",
                 "Only a POST changes anything.");
}

Answer post(const Request& request, const Location& location, std::string_view name, const Json& query) {
  if (request.method != "POST") return wrong_method("POST");
  const auto* command = find_command(name);
  if (command == nullptr)
    throw Error(ErrorCode::UnknownCommand, "There is no such command.", "GET /api/commands lists them.");
  if (!command->is_remote()) throw terminal_only(name, "board");
  if (!request.body.empty() && !sys::ascii_lower(request.content_type).starts_with("application/json"))
    return refusal(Status::WrongMediaType, ErrorCode::Usage, "The body must be JSON.",
                   "Send `Content-Type: application/json`.");

  // Copying a value recurses, so one nested deeper than any option could be is dropped as it is read.
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= 3; };
  const auto options = request.body.empty() ? Json::object() : Json::parse(request.body, is_shallow, false);
  if (!options.is_object() || !query.empty())
    throw Error(ErrorCode::Usage, "The options must be one JSON object, in the body.",
                R"(Send, say, {"task": "T3"}.)");
  return run(location, *command, options);
}

Answer route(const Request& request, const Location& home) {
  constexpr std::string_view commands_prefix = "/api/commands/";
  constexpr std::string_view tasks_prefix = "/api/tasks/";
  const auto mark = std::min(request.target.find('?'), request.target.size());
  auto path = request.target.substr(0, mark);
  auto query =
      parse_query(std::string_view(request.target).substr(std::min(mark + 1, request.target.size())));
  const auto location = take_location(query, home);

  if (path.starts_with(commands_prefix))
    return post(request, location, path.substr(commands_prefix.size()), query);
  if (path.starts_with(tasks_prefix)) {
    const auto length = path.find('/', tasks_prefix.size()) - tasks_prefix.size();
    query["task"] = path.substr(tasks_prefix.size(), length);
    path.replace(tasks_prefix.size(), length, "*");
  }
  const auto* reading =
      std::find_if(readings.begin(), readings.end(), [&](const Reading& each) { return each.path == path; });
  if (reading == readings.end() && path != "/api/stream")
    throw Error(ErrorCode::UnknownRoute, "There is no such route.",
                "The manual's page on the board lists them.");
  if (request.method != "GET") return wrong_method("GET");
  if (reading == readings.end()) return watch(location);

  if (reading->flag != nullptr) query[reading->flag] = true;
  const auto& command = *find_command(reading->command);
  // An argument such as `docs confirm` or `schedule run` would turn the command into a change.
  if (const auto words = to_words(command, query); std::find(words.begin(), words.end(), "--") != words.end())
    throw Error(ErrorCode::Usage, "A GET takes options, and no arguments.", "Only a POST changes anything.");
  return run(location, command, query);
}

}  // namespace

Answer answer_api(const Request& request, const Location& home) {
  try {
    return route(request, home);
  } catch (const Error& failure) {
    return refusal(status_of(failure.code()), failure.code(), failure.what(), failure.hint());
  }
}

}  // namespace control_room::board
