// Who may do what. These rules prevent accidents: callers under one OS user cannot truly be told apart.
#pragma once

#include "control_room/dispatch/command.hpp"

namespace control_room {

// By the command's `Permission`.
Refusal authorize(const Command& command, const Invocation& call);

// By the event's traits. It also adds to the event what is known of who asked.
Refusal authorize(Project& project, const Task& task, Event& event, const Caller& caller);

// Whether the caller is a model or a program that we run, and not the user.
bool is_automatic(const Project& project, const Caller& caller);

Refusal authorize_starting_agents(const Project& project, const Caller& caller);

Error terminal_only(std::string_view what, std::string_view channel);
Error agent_at_work(TaskId task);

}  // namespace control_room
