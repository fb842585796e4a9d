// One hook event, with what its handlers share.
#pragma once

#include <functional>
#include <string>

#include "control_room/commands/table.hpp"
#include "control_room/engine/registry.hpp"
#include "transcript.hpp"

namespace control_room::codex {

struct HookEvent {
  std::string name;
  std::string thread;  // inside a subagent, the root's
  std::string turn;
  fs::path folder;
  fs::path transcript;
  bool from_subagent = false;

  [[nodiscard]] Origin origin() const;
};

// Stores `change` of the thread's turn, if it changes anything. If that ends a turn that a workspace was
// waiting for, a detached settlement follows.
void update_turn(engine::Project& project, const std::string& thread,
                 const std::function<void(Turn&)>& change);
// What is left of `turn` when its thread begins another.
Turn next_turn(const Turn& turn, const std::string& id);

// Whether the model will hear of the reply, and so can apply the titles in it.
enum class Audience { Model, Nobody };
// Runs a row of the command table as the thread. A refusal comes back in the reply.
commands::Reply run_as(engine::Project& project, const std::string& thread, std::string_view command,
                       Fields options = {}, Audience audience = Audience::Model);

Json add_context(const HookEvent& event, const std::string& text);

// Each returns what to print; null for nothing.
Json on_prompt(engine::Project& project, const HookEvent& event, const std::string& prompt);
Json on_patch(const HookEvent& event, const std::string& patch);

}  // namespace control_room::codex
