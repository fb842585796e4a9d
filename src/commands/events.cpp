// Turns each event kind into its commands: a protocol one that records
// it, and an everyday one that also settles.
#include <algorithm>

#include <fmt/format.h>

#include "authority.hpp"
#include "context.hpp"
#include "control_room/domain/card.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/outcomes.hpp"
#include "control_room/engine/requests.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {
namespace {

enum class Form { Protocol, Everyday };

constexpr Option independent_option{"--independent", "",
                                    "Instead, have a fresh, read-only Codex say what it finds"};
constexpr std::string_view key_option = "--event-key";
constexpr std::string_view request_option = "--user-request-id";

std::string_view option_of(const FieldSpec& field, Form form) {
  return form == Form::Everyday && !field.everyday_option.empty() ? field.everyday_option : field.option;
}

Option to_option(const FieldSpec& field, Form form) {
  constexpr std::array<std::string_view, 10> value_names{"TEXT", "TEXT", "T",    "N",    "",
                                                         "",     "PATH", "TEXT", "GLOB", "PATH"};
  const bool required =
      field.need == Need::Required || (field.need == Need::RequiredInProtocol && form == Form::Protocol);
  return {
      option_of(field, form),
      field.type == FieldType::Choice ? field.choices : value_names.at(static_cast<std::size_t>(field.type)),
      field.help, required,
      field.type == FieldType::Lines || field.type == FieldType::Globs || field.type == FieldType::Paths};
}

// A path is given from the current folder, and recorded from the top of the task's workspace.
std::string workspace_path(Project& project, const Task& task, const std::string& given) {
  const auto absolute = (project.site().folder / given).lexically_normal();
  const auto workspace = project.workspace_of(task);
  return !workspace.empty() && sys::is_within(absolute, workspace)
             ? absolute.lexically_relative(workspace).string()
             : given;
}

// From outside a worktree, a path is given from the top of it, as our own messages give it.
std::string workspace_paths(Project& project, const Task& task, const std::string& given) {
  std::vector<std::string> paths;
  for (const auto line : sys::split(given, '\n')) {
    const std::string typed(line);
    auto path = workspace_path(project, task, typed);
    const auto workspace = project.workspace_of(task);
    if (!sys::is_present(workspace / path) && fs::path(typed).is_relative() &&
        sys::is_present(workspace / typed))
      path = typed;
    path = fs::path(path).lexically_normal().string();
    if (path.size() > 1 && path.ends_with('/')) path.pop_back();
    if (!path.empty() && task.is_at_work()) engine::require_known_path(project, task, path);
    paths.push_back(std::move(path));
  }
  return sys::join(paths, "\n");
}

void refuse_contradiction(const Fields& payload) {
  const auto excluded = card_list(payload, "exclude");
  for (const auto& path : card_list(payload, "include")) {
    if (std::find(excluded.begin(), excluded.end(), path) != excluded.end())
      throw Error(usage_error_code, path + " is named to both --include and --exclude.", "Name it once.");
  }
}

Event read_event(Project& project, const Invocation& call, const EventSpec& spec, Form form) {
  const auto task = require_task(project, call);
  Event event{spec.kind, task.id};
  for (const auto& field : spec.fields) {
    const auto option = option_of(field, form);
    if (!call.has(option)) continue;
    auto given = call.value(option);
    if (field.type == FieldType::Path) given = workspace_path(project, task, given);
    if (field.type == FieldType::Paths) given = workspace_paths(project, task, given);
    event.payload[std::string(field.key)] = require_field(field, option, given);
  }
  refuse_contradiction(event.payload);
  refuse_absolute_globs(project, event.payload);
  authorize(project, task, event, call.caller);
  engine::refuse_if_stale(project, task, event);
  return event;
}

engine::Submission submit(Project& project, const Invocation& call, const Event& event) {
  const auto key = call.has(key_option) ? require_line(key_option, call.value(key_option), limits::key) : "";
  return engine::submit(project, event, key, call.caller.thread);
}

Reply record(const Invocation& call, const EventSpec& spec) {
  auto project = open_project(call, Access::Write);
  auto [entry, created] = submit(project, call, read_event(project, call, spec, Form::Protocol));
  Json body{{"created", created}, {"processed", !entry.result.is_null()}, {"eventKey", entry.key}};
  if (!created) body["result"] = std::move(entry.result);
  return {std::move(body)};
}

// Why the request did not have its effect, if it did not.
std::optional<Error> find_failure(Project& project, const store::LogEntry& request,
                                  const engine::Settlement& settlement) {
  const auto& result = request.result;
  if (text_at(result, "action") == "REJECTED")
    return Error(text_at(result, "code"), text_at(result, "error"), text_at(result, "hint"));

  const auto task = project.store().require_task(request.task);
  const auto id = task.id.text();
  const auto event = engine::event_behind(request);
  for (const auto& entry : settlement.outcomes) {
    if (entry.task != task.id || entry.cause != event) continue;
    if (entry.kind == engine::outcome::landed || entry.kind == engine::outcome::synced ||
        entry.kind == engine::outcome::resolved)
      return std::nullopt;
    if (entry.result.contains("error")) return engine::read_error(entry.result.at("error"));
    if (entry.kind == engine::outcome::conflicted) {
      return Error(
          "INTEGRATION_CONFLICT",
          fmt::format("{} did not land: it conflicts with {} in {}.", id, project.base().name,
                      sys::abbreviate_list(entry.result.at("conflicts").get<std::vector<std::string>>())),
          fmt::format(
              "`control-room resume {}` puts the conflicts in its files; edit them, then approve again.",
              id));
    }
  }
  // Success needs an outcome. A cancel is complete without its release.
  const auto action = text_at(result, "action");
  const auto duties = task.duties();
  const bool is_waiting = std::any_of(duties.begin(), duties.end(), [&](const RequestedDuty& each) {
    return each.duty == Duty::Start ? action.starts_with("RUN_")
                                    : each.duty != Duty::Release && each.event == event;
  });
  if (!is_waiting && action != "APPROVED" && action != "SYNCED" && action != "RESOLVED") return std::nullopt;
  if (!settlement.waiting_for.empty()) {
    return Error("BUSY", id + " is still waiting for " + settlement.waiting_for + ".",
                 "The request stands, and that process carries it out next. `control-room status " + id +
                     "` shows when.");
  }
  return Error(
      "NOT_FINISHED",
      fmt::format("The request for {} was not carried out. {}", id, sys::join(settlement.warnings, " ")),
      next_step(task));
}

Reply record_and_settle(const Invocation& call, const EventSpec& spec) {
  if (auto left = spec.kind == EventKind::Exclude ? leave_without_task(call) : std::nullopt)
    return std::move(*left);
  if (call.has(independent_option.name)) return review_independently(call);
  if (spec.kind == EventKind::Card && read_card(call).empty()) {
    auto project = open_project(call, Access::Read);
    const auto task = require_task(project, call);
    return {{{"task", engine::describe_task(project, task)}, {"card", engine::describe_card(project, task)}}};
  }
  auto project = open_project(call, Access::Write);
  const auto event = read_event(project, call, spec, Form::Everyday);
  // From here on, Ctrl-C must not leave an approval behind.
  const sys::InterruptGuard guard;
  auto request = submit(project, call, event).entry;
  const auto settlement =
      engine::settle(project, {.request = request, .narrate = call.narrate, .progress = call.progress});
  request = project.store().events().load(request.sequence);

  auto failure = find_failure(project, request, settlement);
  auto result = request.result;
  for (const auto& entry : settlement.outcomes) {
    const bool details = entry.kind == engine::outcome::synced || entry.kind == engine::outcome::resolved;
    if (details && entry.cause == request.sequence) result.update(entry.result);
  }
  Json body{{"result", std::move(result)},
            {"task", engine::describe_task(project, project.store().require_task(request.task))}};
  body.update(engine::describe_settlement(project, settlement));
  hand_over(project, call.caller, titles_for(call), body);
  return {std::move(body), std::move(failure)};
}

// Of the kinds that share an everyday command, the one whose selector was given.
const EventSpec& select_spec(const Invocation& call, std::string_view command) {
  const EventSpec* chosen = nullptr;
  for (const auto& spec : event_specs()) {
    if (spec.everyday == command && (spec.selector.empty() || call.has(spec.selector))) chosen = &spec;
  }
  const auto hint = fmt::format("`control-room help {}` has examples.", command);
  if (chosen == nullptr) throw Error(usage_error_code, "There is no such request.", hint);
  for (const auto& spec : event_specs()) {
    for (const auto& field : spec.everyday == command ? spec.fields : std::vector<FieldSpec>()) {
      const auto option = option_of(field, Form::Everyday);
      if (field.need != Need::Required || call.has(option) == (&spec == chosen)) continue;
      const auto problem =
          call.has(option) ? " does not go with " + std::string(chosen->selector) : " is required";
      throw Error(usage_error_code, std::string(option) + problem + ".", hint);
    }
  }
  return *chosen;
}

void add_option(Command& command, const Option& option) {
  const auto same = [&](const Option& known) { return known.name == option.name; };
  if (std::none_of(command.options.begin(), command.options.end(), same)) command.options.push_back(option);
}

Command protocol_command(const EventSpec& spec) {
  Command command{spec.protocol,
                  Group::Protocol,
                  Permission::Change,
                  View::Json,
                  std::string(spec.summary),
                  {},
                  {task_argument, task_option},
                  [&spec](const Invocation& call) { return record(call, spec); }};
  for (const auto& field : spec.fields) add_option(command, to_option(field, Form::Protocol));
  add_option(command, {key_option, "KEY", "Names this request, so that a retry is harmless", true});
  return command;
}

Command everyday_command(const EventSpec& spec) {
  const bool arranges_queue = spec.kind <= EventKind::RemoveDependency;
  Command command{spec.everyday,
                  arranges_queue ? Group::Queue : Group::Work,
                  Permission::Change,
                  View::Settled,
                  std::string(spec.summary),
                  {},
                  {},
                  [name = spec.everyday](const Invocation& call) {
                    return record_and_settle(call, select_spec(call, name));
                  }};
  for (const auto& variant : event_specs()) {
    if (variant.everyday != spec.everyday) continue;
    command.examples.emplace_back(variant.example);
    for (const auto& field : variant.fields) add_option(command, to_option(field, Form::Everyday));
    if (!variant.selector.empty()) add_option(command, {variant.selector, "", variant.summary});
  }
  // Which options are required depends on the variant.
  if (command.examples.size() > 1) {
    for (auto& option : command.options) option.required = false;
  }
  if (spec.kind == EventKind::Review) add_option(command, independent_option);
  command.options.insert(command.options.begin(), task_argument);
  add_option(command, task_option);
  add_option(command, {key_option, "KEY", "Names this request, so that a retry is harmless"});
  add_option(command, {request_option, "TEXT", "Names the user's message that asked for this"});
  return command;
}

}  // namespace

std::set<TaskState> states_for(const Command& command) {
  std::set<TaskState> states;
  for (const auto& spec : event_specs()) {
    if (spec.everyday == command.name || spec.protocol == command.name)
      states.insert(spec.states.begin(), spec.states.end());
  }
  return states;
}

std::vector<Option> card_options() {
  std::vector<Option> options;
  for (const auto& field : spec_of(EventKind::Card).fields)
    options.push_back(to_option(field, Form::Everyday));
  return options;
}

Fields read_card(const Invocation& call) {
  Fields card;
  for (const auto& field : spec_of(EventKind::Card).fields) {
    if (call.has(field.option))
      card[std::string(field.key)] = require_field(field, field.option, call.value(field.option));
  }
  return card;
}

void add_event_commands(std::vector<Command>& table) {
  for (const auto& spec : event_specs()) {
    if (spec.selector.empty()) table.push_back(everyday_command(spec));
    if (!spec.protocol.empty()) table.push_back(protocol_command(spec));
  }
}

}  // namespace control_room::commands
