#pragma once

namespace control_room {

// Who may run a command, besides a person in a terminal.
struct Permission {
  bool thread = false;        // a top-level Codex thread
  bool allow_listed = false;  // Codex runs it without asking the user first
  bool subagent = false;
  bool remote = false;    // the board and the Telegram bot
  bool script = false;    // a check, a hook or a set-up command that we run
  bool agent = false;     // an unattended agent
  bool reviewer = false;  // an independent reviewer
};

inline constexpr Permission for_terminal{};
inline constexpr Permission for_threads_that_ask{.thread = true};
inline constexpr Permission for_deciders{.thread = true, .remote = true, .script = true};
inline constexpr Permission for_editors{.thread = true, .allow_listed = true, .remote = true, .script = true};
inline constexpr Permission for_workers{
    .thread = true, .allow_listed = true, .remote = true, .script = true, .agent = true};
inline constexpr Permission for_readers{
    .thread = true, .allow_listed = true, .subagent = true, .remote = true, .script = true, .agent = true};
inline constexpr Permission for_everyone{.thread = true,
                                         .allow_listed = true,
                                         .subagent = true,
                                         .remote = true,
                                         .script = true,
                                         .agent = true,
                                         .reviewer = true};

}  // namespace control_room
