// The handlers behind the table's rows, grouped by the file that defines them.
#pragma once

#include <set>

#include "control_room/commands/table.hpp"
#include "control_room/domain/notes.hpp"
#include "control_room/engine/registry.hpp"

namespace control_room::commands {

// reading.cpp
Reply status(const Invocation& call);
Reply queue(const Invocation& call);
Reply diff(const Invocation& call);
Reply projects(const Invocation& call);
Reply path(const Invocation& call);
Reply brief(const Invocation& call);
Reply titles(const Invocation& call);
Reply review_packet(const Invocation& call);

// history.cpp
Reply log(const Invocation& call);
Reply telemetry(const Invocation& call);

// attention.cpp
Reply inbox(const Invocation& call);
Reply permit(const Invocation& call);
Reply notify(const Invocation& call);

// Each in the file of its name.
Reply schedule(const Invocation& call);
Reply import_threads(const Invocation& call);
Reply review_independently(const Invocation& call);

// membership.cpp
// The card and the agent that were given. With neither `--agent` nor `usual_agent`, the task has no agent.
engine::TaskDraft read_draft(engine::Project& project, const Invocation& call, const std::string& name,
                             const std::string& usual_agent = "");
Reply add(const Invocation& call);
Reply join(const Invocation& call);
Reply register_thread(const Invocation& call);
Reply exclude(const Invocation& call);
// Nothing if the caller has, or names, a task: leaving is then an event.
std::optional<Reply> leave_without_task(const Invocation& call);

// events.cpp
void add_event_commands(std::vector<Command>& table);

// The states of a task in which the command applies; none unless it is an event.
std::set<TaskState> states_for(const Command& command);
// The options of `card`, and a card made of those that were given; `add` takes them too.
std::vector<Option> card_options();
Fields read_card(const Invocation& call);

// evidence.cpp
Reply check(const Invocation& call);
Reply overlaps(const Invocation& call);

// knowledge.cpp
inline constexpr std::string_view fact_kinds = "objective|requirement|checkpoint|lesson";
Reply remember(const Invocation& call);
Reply forget(const Invocation& call);
Reply context(const Invocation& call);
Reply docs(const Invocation& call);

// stages.cpp
Reply settle(const Invocation& call);
Reply process(const Invocation& call);
Reply activate_next(const Invocation& call);
Reply commit_approved(const Invocation& call);
Reply recover_commit(const Invocation& call);

// upkeep.cpp
Reply init(const Invocation& call);
Reply install_routing(const Invocation& call);
Reply doctor(const Invocation& call);
Reply clean(const Invocation& call);
Reply config(const Invocation& call);

// installation.cpp
Reply install(const Invocation& call);
Reply uninstall(const Invocation& call);

// completion.cpp
inline constexpr std::string_view shells = "bash|zsh|fish";
Reply completion(const Invocation& call);
Reply complete(const Invocation& call);

// help.cpp
Reply help(const Invocation& call);
Reply version(const Invocation& call);
Json describe_chat_commands();

}  // namespace control_room::commands
