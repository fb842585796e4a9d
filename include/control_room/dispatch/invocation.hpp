// One call of a command: who made it, with which options, and the project and task that it refers to.
#pragma once

#include <optional>

#include "control_room/dispatch/option.hpp"
#include "control_room/dispatch/reply.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/tasks/thread_titles.hpp"

namespace control_room {

struct Caller {
  std::string thread;  // CODEX_THREAD_ID; empty outside Codex
  bool is_subagent = false;
  bool can_relay = true;       // false where no model will read the reply
  bool reads_json = true;      // false for a person, who is shown no titles
  std::string channel;         // "board" or "telegram", for a user who is elsewhere
  std::string parent_project;  // for a check, set-up or agent of ours: its project's root
  std::string agent_task;      // and for an agent, its task
};

struct Invocation {
  Fields values;  // by option name; a flag's value is empty
  Caller caller;
  std::function<void(const std::string&)> narrate;  // tells a person one line, on stderr
  Progress progress;
  std::function<bool(const std::string&)> confirm;  // asks a person a question; empty if there is none to ask
  std::function<void(const Reply&)> emit;           // shows one of many replies, for a command that goes on

  [[nodiscard]] bool has(const Option& option) const { return values.contains(option.name); }
  // Empty if it was not given.
  [[nodiscard]] std::string value(const Option& option) const { return field_text(values, option.name); }
  // The same, for a value that must be one line of at most `limit` characters.
  [[nodiscard]] std::string line(const Option& option, std::size_t limit = limits::key) const;
  // Nothing if it was not given.
  [[nodiscard]] std::optional<std::int64_t> number(const Option& option, std::int64_t least,
                                                   std::int64_t most = INT64_MAX) const;
};

Refusal refuse_subagent(const Caller& caller);
fs::path project_folder(const Invocation& call);
Location locate(const Invocation& call);

Project open_project(const Invocation& call, Access access);

std::optional<TaskId> find_named_task(const Invocation& call);
// The same, and refuses one that does not exist.
std::optional<TaskId> find_named_task(Project& project, const Invocation& call);
// The named task; or the calling thread's; or, outside Codex, the one
// whose workspace holds the current folder.
std::optional<Task> find_task(Project& project, const Invocation& call);
Task require_task(Project& project, const Invocation& call);
Task require_task_with_workspace(Project& project, const Invocation& call);

// A person at a terminal cannot rename threads, so titles that only they have seen stay due.
Titles titles_for(const Invocation& call);

}  // namespace control_room
