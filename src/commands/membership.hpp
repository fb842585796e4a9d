// What the commands that make tasks, or keep threads out, have in common.
#pragma once

#include "control_room/dispatch/invocation.hpp"
#include "control_room/tasks/registry.hpp"

namespace control_room {

inline constexpr Option name_argument{"NAME", "NAME", "A short name for the task"};
inline constexpr Option thread_option{"--thread-id", "ID", "The Codex thread", true};

std::vector<Candidate> offer_agents(const Invocation& typed_so_far);
inline constexpr Option agent_option{
    .name = "--agent",
    .value = "AGENT",
    .help = "Have `work` run it with this agent, such as codex; needs --goal",
    .candidates = offer_agents};

// Refuses a call that has neither NAME nor `alternative`.
void require_name_or(const Invocation& call, const Option& alternative);

// The card and the agent that were given. With neither --agent nor `usual_agent`, the task has no agent.
TaskDraft read_draft(Project& project, const Invocation& call, const std::string& name,
                     const std::string& usual_agent = "");

// `context` is for a thread that takes a task over.
Reply reply_to_joining(Project& project, const Invocation& call, const Registration& registration,
                       const std::string& context = "");

struct KeptOut {
  bool created = false;
  Exclusion exclusion;
};

void to_json(Json& json, const KeptOut& kept_out);

KeptOut keep_out(Project& project, const std::string& thread, const std::string& reason);

}  // namespace control_room
