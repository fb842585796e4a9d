// Every command, as data. Front ends parse, authorize, document and run commands only through this table.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/engine/project.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/files.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::commands {

struct Option {
  std::string_view name;   // "--after", or "NAME" for an argument
  std::string_view value;  // what help calls its value; empty for a flag
  std::string_view help;
  bool required = false;
  bool repeats = false;  // its values arrive one to a line

  [[nodiscard]] bool is_argument() const { return !name.starts_with('-'); }
};

struct Caller {
  std::string thread;  // CODEX_THREAD_ID; empty outside Codex
  bool is_subagent = false;
  bool can_relay = true;   // false where no model will read the reply
  bool reads_json = true;  // false for a person, who is shown no titles
  std::string channel;     // "board" or "telegram", for a user who is elsewhere
  std::string run_in;      // for a check, set-up or agent of ours: its project's root
  std::string run_for;     // and for an agent, its task
};

struct Invocation {
  std::map<std::string, std::string, std::less<>> values;  // by option name; a flag's value is empty
  Caller caller;
  std::function<void(const std::string&)> narrate;
  std::function<void(const std::string&)> progress;  // empty unless a person is watching
  std::function<void(const Json&)> emit;             // shows one of many replies, for a command that goes on

  [[nodiscard]] bool has(std::string_view option) const { return values.contains(option); }
  // Empty if it was not given.
  [[nodiscard]] std::string value(std::string_view option) const;
};

// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct Reply {
  Json body;
  std::optional<Error> failure;  // the command ran and has something to report, but did not succeed
};

enum class Permission {
  Read,      // anyone, subagents too
  Change,    // top-level threads and people; Codex runs it without asking
  Decision,  // Codex must ask the user first
  Consent    // the same, and never from the board
};

enum class Group { Look, Queue, Work, Unattended, Knowledge, Project, Protocol, Internal };

// How a terminal shows the reply. Protocol commands are always JSON.
enum class View {
  Json,
  Text,
  Init,
  Joined,
  Status,
  Queue,
  Log,
  Titles,
  Brief,
  Settled,
  Installation,
  Doctor,
  Clean,
  Settings,
  Checks,
  Overlaps,
  Facts,
  Documents,
  Inbox,
  Telemetry,
  Projects,
  Schedules,
  Threads,
  Address,
  Work
};

using Handler = std::function<Reply(const Invocation&)>;

struct Command {
  std::string_view name;
  Group group = Group::Look;
  Permission permission = Permission::Read;
  View view = View::Json;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  Handler handler;  // empty for a front end, which lies above this layer: `main` supplies it
};

const std::vector<Command>& command_table();
const Command* find_command(std::string_view name);
// Refuses an unknown name, with a guess at what was meant.
const Command& require_command(std::string_view name);
// Whether the board may run it.
bool is_remote(const Command& command);
// The options that every command takes.
const std::vector<Option>& common_options();
std::vector<Option> with_common_options(const Command& command);

// Checks who is calling, then runs the handler. Refusals are thrown as Error.
Reply execute(const Command& command, const Invocation& invocation);
// For a front end that has the project open. Refusals come back as the reply's failure.
Reply execute_in(const engine::Project& project, std::string_view command, Invocation invocation);

// For front ends' own handlers.
engine::Project open_project(const Invocation& call, engine::Access access);
// Nothing if the option was not given.
std::optional<std::int64_t> find_number(const Invocation& call, std::string_view option, std::int64_t least,
                                        std::int64_t most);

}  // namespace control_room::commands
