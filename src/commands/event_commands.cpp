#include "control_room/commands/event_commands.hpp"

#include "control_room/domain/admission.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/settlement/requests.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/text.hpp"
#include "event_options.hpp"
#include "event_reply.hpp"

namespace control_room {
namespace {

constexpr Option key_option{"--event-key", "KEY", "Names this request, so that a retry is harmless"};
constexpr Option user_request_option{"--user-request-id", "TEXT",
                                     "Names the user's message that asked for this"};

struct Recorded : Submission {};

void to_json(Json& json, const Recorded& recorded) {
  json = {{"created", recorded.created},
          {"processed", !recorded.entry.is_pending()},
          {"eventKey", recorded.entry.key}};
  if (!recorded.created) json["result"] = stored_result_json(recorded.entry);
}

Reply record(const Invocation& call, const EventSpec& spec) {
  auto project = open_project(call, Access::Write);
  const auto event = read_event(project, call, spec, Form::Protocol);
  return reply_with_json(Recorded{submit(project, event, call.line(key_option), call.caller.thread)});
}

Reply record_and_settle(const Invocation& call, const EventSpec& spec) {
  auto project = open_project(call, Access::Write);
  const auto event = read_event(project, call, spec, Form::Everyday);
  // From here on, Ctrl-C must not leave an approval behind.
  const sys::InterruptGuard guard;
  const auto request = submit(project, event, call.line(key_option), call.caller.thread).entry;
  const auto settlement =
      settle(project, {.requests = {request}, .narrate = call.narrate, .progress = call.progress});
  return reply_to_request(project, call, reload(project, request), settlement);
}

// Of the kinds that share an everyday command, the one whose selector was given.
const EventSpec& select_spec(const Invocation& call, const std::vector<EventKind>& kinds) {
  const auto* chosen = &spec_of(kinds.front());
  for (const auto kind : kinds) {
    if (call.has({spec_of(kind).selector})) chosen = &spec_of(kind);
  }
  for (const auto kind : kinds) {
    for (const auto& field : spec_of(kind).fields) {
      const auto option = option_for(field, Form::Everyday);
      if (!option.required || call.has(option) == (kind == chosen->kind)) continue;
      const auto problem =
          call.has(option) ? " does not go with " + std::string(chosen->selector) : " is required";
      throw Error(ErrorCode::Usage, std::string(option.name) + problem + ".",
                  sys::format("`control-room help {}` has examples.", chosen->everyday));
    }
  }
  return *chosen;
}

// Each once, in the order given. Empty unless the command line names several.
std::vector<TaskId> list_named_tasks(const Invocation& call) {
  const auto given = call.value(tasks_argument);
  const auto words = sys::split(given, '\n');
  std::vector<TaskId> tasks;
  for (const auto word : words.size() > 1 ? words : std::vector<std::string_view>()) {
    if (const auto id = TaskId::require(word); std::find(tasks.begin(), tasks.end(), id) == tasks.end())
      tasks.push_back(id);
  }
  return tasks;
}

Reply request_for_each(const Invocation& call, const std::vector<EventKind>& kinds,
                       const std::vector<TaskId>& tasks) {
  auto project = open_project(call, Access::Write);
  std::vector<Event> events;
  for (const auto task : tasks) {
    auto own = call;
    // They keep their order behind the task that --after names.
    if (!events.empty() && events.back().after) own.values["--after"] = events.back().task.text();
    events.push_back(read_event_for(project, own, kinds, task));
  }
  return request_several(project, call, events);
}

void add_option(Command& command, const Option& option) {
  const auto same = [&](const Option& known) { return known.name == option.name; };

  if (std::none_of(command.options.begin(), command.options.end(), same)) command.options.push_back(option);
}

Command protocol_command(const EventSpec& spec) {
  Command command{.name = spec.protocol,
                  .group = Group::Protocol,
                  .permission = for_workers,
                  .summary = spec.summary,
                  .options = {task_argument, task_option},
                  .run = [&spec](const Invocation& call) { return record(call, spec); },
                  .completes_task = [&spec](const Task& task) { return applies_to(task, spec.kind); },
                  .events = {spec.kind}};
  for (const auto& field : spec.fields) add_option(command, option_for(field, Form::Protocol));
  add_option(command, key_option);
  command.options.back().required = true;
  return command;
}

}  // namespace

Event read_event_for(Project& project, const Invocation& call, const std::vector<EventKind>& kinds,
                     TaskId task) {
  const auto& spec = select_spec(call, kinds);
  for (const auto& field : spec.fields) {
    if (const auto option = option_for(field, Form::Everyday); field.is_for_one_task && call.has(option))
      throw Error(ErrorCode::Usage, std::string(option.name) + " goes with a single task.",
                  "Run the command for that task by itself.");
  }
  auto own = call;
  own.values[std::string(task_argument.name)] = task.text();
  return read_event(project, own, spec, Form::Everyday);
}

Reply request_several(Project& project, const Invocation& call, const std::vector<Event>& events) {
  const sys::InterruptGuard guard;
  SettleOptions options{.narrate = call.narrate, .progress = call.progress};
  std::vector<TaskRequest> requests;
  for (const auto& event : events) {
    auto& request = requests.emplace_back(TaskRequest{event.task});
    try {
      const auto key = call.has(key_option) ? call.line(key_option) + ":" + event.task.text() : "";
      options.requests.push_back(
          request.entry.emplace(submit(project, event, key, call.caller.thread).entry));
    } catch (const Error& failure) {
      if (failure.category() == ErrorCategory::Storage) throw;
      request.refusal = failure;
    }
  }
  return reply_to_requests(project, call, requests,
                           options.requests.empty() ? Settlement() : settle(project, options));
}

Command everyday_command(EventKind kind, const std::vector<Option>& more_options) {
  const auto& spec = spec_of(kind);
  Command command{.name = spec.everyday,
                  .group = spec.traits.arranges_queue ? Group::Queue : Group::Work,
                  .permission = for_workers,
                  .summary = spec.summary,
                  .options = {spec.traits.takes_several ? tasks_argument : task_argument},
                  .completes_task = [kind](const Task& task) { return applies_to(task, kind); }};
  for (const auto& variant : event_specs()) {
    if (variant.everyday != spec.everyday) continue;
    command.events.push_back(variant.kind);
    command.examples.push_back(variant.example);
    for (const auto& field : variant.fields) add_option(command, option_for(field, Form::Everyday));
    if (!variant.selector.empty()) add_option(command, {variant.selector, "", variant.summary});
  }
  // Which options are required depends on the variant.
  if (command.events.size() > 1) {
    for (auto& option : command.options) option.required = false;
  }
  for (const auto& option : more_options) add_option(command, option);
  for (const auto& option : {task_option, key_option, user_request_option}) add_option(command, option);
  command.run = [kinds = command.events](const Invocation& call) {
    const auto tasks =
        spec_of(kinds.front()).traits.takes_several ? list_named_tasks(call) : std::vector<TaskId>();
    return tasks.empty() ? record_and_settle(call, select_spec(call, kinds))
                         : request_for_each(call, kinds, tasks);
  };
  return command;
}

std::vector<Command> event_commands(const std::vector<Command>& customized) {
  std::vector<Command> commands;
  commands.reserve(2 * event_specs().size());
  for (const auto& spec : event_specs()) {
    const auto custom = std::find_if(customized.begin(), customized.end(),
                                     [&](const Command& command) { return command.requests(spec.kind); });
    if (spec.selector.empty())
      commands.push_back(custom == customized.end() ? everyday_command(spec.kind) : *custom);
    if (!spec.protocol.empty()) commands.push_back(protocol_command(spec));
  }
  return commands;
}

}  // namespace control_room
