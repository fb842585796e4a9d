#include "control_room/agents/turn.hpp"

namespace control_room::agents {

std::optional<std::string> run_turn(const Settings& settings, const std::string& agent,
                                    const Assignment& assignment, Supervisor& supervisor) {
  const auto command = require_agent_command(settings, agent);
  return command.empty() ? run_codex(assignment, supervisor) : run_command(command, assignment, supervisor);
}

}  // namespace control_room::agents
