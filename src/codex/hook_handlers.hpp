// The handlers of hook events, and what they share.
#pragma once

#include <functional>
#include <string>

#include "control_room/dispatch/command.hpp"
#include "hook_protocol.hpp"

namespace control_room::codex {

// Stores `change` of the thread's turn, if it changes anything. If that ends a turn that a workspace was
// waiting for, a detached settlement follows.
void update_turn(Project& project, const std::string& thread, const std::function<void(Turn&)>& change);
// What is left of `turn` when its thread begins another.
Turn next_turn(const Turn& turn, const std::string& id);

// Whether the model will hear of the reply, and so can apply the titles in it.
enum class Audience { Model, Nobody };
// Runs a command as the thread.
Reply run_as(Project& project, const std::string& thread, const Command& command, Fields options = {},
             Audience audience = Audience::Model);

HookAnswer on_prompt(Project& project, const HookEvent& event);
HookAnswer on_patch(const HookEvent& event, const std::string& patch);

}  // namespace control_room::codex
