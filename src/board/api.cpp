#include "api.hpp"

#include "command_line.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/projects.hpp"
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

Status status_of(const std::string& code) {
  if (code == usage_error_code || code == "INVALID_ARGUMENT") return Status::BadRequest;
  if (code == "NOT_PERMITTED") return Status::Forbidden;
  if (code.starts_with("UNKNOWN_")) return Status::NotFound;
  return code == "INTERNAL" || code.starts_with("STATE_") ? Status::Failed : Status::Conflict;
}

SlowResponse run(const engine::Site& site, const commands::Command& command, const Json& options) {
  auto child = engine::own_command(site, to_words(command, options));
  child.environment[engine::channel_variable] = "board";
  return {[child = std::move(child)]() -> Response {
    auto finished = sys::run(child);
    if (finished.status == 0) return {Status::Ok, std::move(finished.out)};
    const auto code = text_at(member(Json::parse(finished.out, nullptr, false), "error"), "code");
    if (!code.empty()) return {status_of(code), std::move(finished.out)};
    return refusal(Status::Failed, "INTERNAL",
                   "The command ended with status " + std::to_string(finished.status) + ".",
                   "Nothing is lost: the next command finishes what it began.");
  }};
}

// Says that something has changed; the client then asks for what it shows.
EventStream watch(const engine::Site& site) {
  static constexpr auto heartbeat = 15s;
  const auto project =
      std::make_shared<engine::Project>(engine::Project::require(site, engine::Access::Read));
  return {[project, seen = std::optional<std::int64_t>(),
           said = std::chrono::steady_clock::now()]() mutable -> std::string {
    const auto version = project->store().version();
    const auto now = std::chrono::steady_clock::now();
    if (version == seen && now - said < heartbeat) return "";
    said = now;
    if (std::exchange(seen, version) == version) return ": still here\n\n";
    return "event: change\ndata: " + to_text({{"sequence", project->store().events().last_sequence()}}) +
           "\n\n";
  }};
}

engine::Site take_site(Json& query, const engine::Site& home) {
  if (!query.contains("project")) return home;
  const auto project = engine::find_project_by_id(home.state_root, text_at(query, "project"));
  if (!project) throw Error("UNKNOWN_PROJECT", "There is no such project.", "GET /api/projects lists them.");
  query.erase("project");
  return project->site();
}

Response wrong_method(const std::string& right) {
  return refusal(Status::WrongMethod, usage_error_code, "That route takes " + right + ".",
                 "Only a POST changes anything.");
}

Answer post(const Request& request, const engine::Site& site, std::string_view name, const Json& query) {
  if (request.method != "POST") return wrong_method("POST");
  const auto* command = commands::find_command(name);
  if (command == nullptr)
    throw Error("UNKNOWN_COMMAND", "There is no such command.", "GET /api/commands lists them.");
  if (!commands::is_remote(*command))
    throw Error("NOT_PERMITTED", "`" + std::string(name) + "` is not available from the board.",
                "Run it in a terminal.");
  if (!request.body.empty() && !sys::ascii_lower(request.content_type).starts_with("application/json"))
    return refusal(Status::WrongMediaType, usage_error_code, "The body must be JSON.",
                   "Send `Content-Type: application/json`.");

  // Copying a value recurses, so one nested deeper than any option could be is dropped as it is read.
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= 3; };
  const auto options = request.body.empty() ? Json::object() : Json::parse(request.body, is_shallow, false);
  if (!options.is_object() || !query.empty())
    throw Error(usage_error_code, "The options must be one JSON object, in the body.",
                R"(Send, say, {"task": "T3"}.)");
  return run(site, *command, options);
}

Answer route(const Request& request, const engine::Site& home) {
  constexpr std::string_view commands_prefix = "/api/commands/";
  constexpr std::string_view tasks_prefix = "/api/tasks/";
  const auto mark = std::min(request.target.find('?'), request.target.size());
  auto path = request.target.substr(0, mark);
  auto query =
      parse_query(std::string_view(request.target).substr(std::min(mark + 1, request.target.size())));
  const auto site = take_site(query, home);

  if (path.starts_with(commands_prefix))
    return post(request, site, path.substr(commands_prefix.size()), query);
  if (path.starts_with(tasks_prefix)) {
    const auto length = path.find('/', tasks_prefix.size()) - tasks_prefix.size();
    query["task"] = path.substr(tasks_prefix.size(), length);
    path.replace(tasks_prefix.size(), length, "*");
  }
  const auto* reading =
      std::find_if(readings.begin(), readings.end(), [&](const Reading& each) { return each.path == path; });
  if (reading == readings.end() && path != "/api/stream")
    throw Error("UNKNOWN_ROUTE", "There is no such route.", "The manual's page on the board lists them.");
  if (request.method != "GET") return wrong_method("GET");
  if (reading == readings.end()) return watch(site);

  if (reading->flag != nullptr) query[reading->flag] = true;
  const auto& command = *commands::find_command(reading->command);
  // An argument such as `docs confirm` or `schedule run` would turn the command into a change.
  if (const auto words = to_words(command, query); std::find(words.begin(), words.end(), "--") != words.end())
    throw Error(usage_error_code, "A GET takes options, and no arguments.", "Only a POST changes anything.");
  return run(site, command, query);
}

}  // namespace

Answer answer_api(const Request& request, const engine::Site& home) {
  try {
    return route(request, home);
  } catch (const Error& failure) {
    return refusal(status_of(failure.code()), failure.code(), failure.what(), failure.hint());
  }
}

}  // namespace control_room::board
