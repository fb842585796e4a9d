// Who may do what. These rules prevent accidents: callers under one OS user cannot truly be told apart.
#pragma once

#include "context.hpp"

namespace control_room::commands {

void authorize(const Command& command, const Invocation& call);

// Whether the caller is a model or a program that we run, and not the user.
bool is_automatic(const Project& project, const Caller& caller);
void require_right_to_start_agents(const Project& project, const Caller& caller);

Error agent_at_work(TaskId task);

// Also adds to the event what is known of who asked.
void authorize(Project& project, const Task& task, Event& event, const Caller& caller);

}  // namespace control_room::commands
