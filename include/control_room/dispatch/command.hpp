// A command, as data. Each is defined in one file, and src/command_table.cpp lists them. Front ends parse,
// authorize, document and run commands only through this.
#pragma once

#include <algorithm>

#include "control_room/dispatch/invocation.hpp"
#include "control_room/dispatch/permission.hpp"

namespace control_room {

// The chapter of the help that lists it. Protocol commands always answer in JSON.
enum class Group { Look, Queue, Work, Unattended, Knowledge, Project, Protocol, Internal };

struct Command {
  std::string_view name;
  Group group = Group::Look;
  Permission permission;
  std::string_view summary;
  std::vector<std::string_view> examples;
  std::vector<Option> options;
  std::function<Reply(const Invocation&)> run;

  // For a command whose forms differ in who may call them. Nothing means `permission`.
  std::optional<Permission> (*permission_of_form)(const Invocation&) = nullptr;
  std::function<bool(const Task&)> completes_task;  // which tasks shell completion offers; by default, all
  std::vector<EventKind> events;                    // that it requests
  bool runs_until_stopped = false;

  [[nodiscard]] bool requests(EventKind kind) const {
    return std::find(events.begin(), events.end(), kind) != events.end();
  }
  [[nodiscard]] bool is_remote() const { return permission.remote && group != Group::Internal; }
  // Its own, and then the common ones.
  [[nodiscard]] std::vector<Option> all_options() const;
};

// These two are defined beside `main`, since the front ends have commands too.
const std::vector<Command>& command_table();
const Command* find_command(std::string_view name);

// Refuses an unknown name, with a guess at what was meant.
const Command& require_command(std::string_view name);

// Those that Codex may run without asking the user.
std::vector<std::string_view> list_allow_listed_commands();

// Checks who is calling, then runs it. Whatever goes wrong comes back as the reply's failure.
Reply execute(const Command& command, const Invocation& call);

// For a front end that has the project open.
Reply execute_in(const Project& project, const Command& command, Invocation call);

}  // namespace control_room
