// Every command, as data. Front ends parse, authorize, document and run commands only through this table.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  bool can_relay = true;  // false where no model will read the reply
};

struct Invocation {
  std::map<std::string, std::string, std::less<>> values;  // by option name; a flag's value is empty
  Caller caller;
  std::function<void(const std::string&)> narrate;
  std::function<void(const std::string&)> progress;  // empty unless a person is watching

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
  Read,    // anyone, subagents too
  Change,  // top-level threads and people; Codex runs it without asking
  Consent  // Codex must ask the user first
};

enum class Group { Look, Queue, Work, Knowledge, Project, Protocol };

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
  Documents
};

struct Command {
  std::string_view name;
  Group group = Group::Look;
  Permission permission = Permission::Read;
  View view = View::Json;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<Reply(const Invocation&)> handler;
};

const std::vector<Command>& command_table();
const Command* find_command(std::string_view name);
// The options that every command takes.
const std::vector<Option>& common_options();

// Checks who is calling, then runs the handler. Refusals are thrown as Error.
Reply execute(const Command& command, const Invocation& invocation);

}  // namespace control_room::commands
