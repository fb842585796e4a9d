#include "event_options.hpp"

#include "control_room/dispatch/authority.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

// A path is given from the current folder, and recorded from the top of the task's workspace.
std::string workspace_path(Project& project, const Task& task, const std::string& given) {
  const auto absolute = (project.location().folder / given).lexically_normal();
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
    if (!path.empty() && task.is_at_work()) require_known_path(project, task, path);
    paths.push_back(std::move(path));
  }
  return sys::join(paths, "\n");
}

void require_no_contradiction(const NamedFiles& files) {
  for (const auto& path : files.included) {
    if (std::find(files.excluded.begin(), files.excluded.end(), path) != files.excluded.end())
      throw Error(ErrorCode::Usage, path + " is named to both --include and --exclude.", "Name it once.");
  }
}

}  // namespace

Option option_for(const FieldSpec& field, Form form) {
  Option option{
      .name = form == Form::Everyday && !field.everyday_option.empty() ? field.everyday_option : field.option,
      .help = field.help,
      .required = field.presence == Presence::Required ||
                  (field.presence == Presence::RequiredInProtocol && form == Form::Protocol),
      .repeats = field.type >= FieldType::Lines,
      .short_name = field.short_option,
      .terminal_only = field.terminal_only};
  const auto taking = [&](std::string_view value, Takes takes = Takes::Other) {
    option.value = value;
    option.takes = takes;
    return option;
  };
  switch (field.type) {
    case FieldType::Flag:
      return option;
    case FieldType::Choice:
      return taking(field.choices);
    case FieldType::Position:
      return taking("N");
    case FieldType::Place:
      return taking("T", Takes::ActiveTask);
    case FieldType::Task:
      return taking("T", Takes::AnyTask);
    case FieldType::Path:
    case FieldType::Paths:
      return taking("PATH", Takes::Path);
    case FieldType::Globs:
      return taking("GLOB", Takes::Path);
    case FieldType::References:
      return taking("TEXT", Takes::Path);
    case FieldType::Line:
    case FieldType::Text:
    case FieldType::Lines:
      break;
  }
  return taking("TEXT");
}

Event read_event(Project& project, const Invocation& call, const EventSpec& spec, Form form) {
  const auto task = require_task(project, call);
  Fields payload;
  for (const auto& field : spec.fields) {
    const auto option = option_for(field, form);
    if (!call.has(option)) continue;
    auto given = call.value(option);
    if (field.type == FieldType::Path) given = workspace_path(project, task, given);
    if (field.type == FieldType::Paths) given = workspace_paths(project, task, given);
    payload[std::string(field.key)] = require_field(field, option.name, given);
  }
  Event event(spec.kind, task.id, std::move(payload));
  require_no_contradiction(event.files);
  if (event.kind == EventKind::Card) require_relative_globs(project, change_card({}, event.payload));
  throw_if(authorize(project, task, event, call.caller));
  throw_if(refuse_if_stale(project, task, event));
  return event;
}

std::vector<Option> card_options() {
  std::vector<Option> options;
  for (const auto& field : spec_of(EventKind::Card).fields)
    options.push_back(option_for(field, Form::Everyday));
  return options;
}

Fields read_card_fields(const Invocation& call) {
  Fields fields;
  for (const auto& field : spec_of(EventKind::Card).fields) {
    if (const auto option = option_for(field, Form::Everyday); call.has(option))
      fields[std::string(field.key)] = require_field(field, option.name, call.value(option));
  }
  return fields;
}

void require_relative_globs(const Project& project, const Card& card) {
  for (const auto& globs : {card.allow, card.forbid}) {
    for (const auto& glob : globs) {
      if (!sys::is_within(glob, project.root())) continue;
      throw Error(ErrorCode::InvalidArgument, "The glob '" + glob + "' is a full path.",
                  "Write it from the top of the project, as in 'src/**'.");
    }
  }
}

}  // namespace control_room
