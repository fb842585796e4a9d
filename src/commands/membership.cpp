#include "membership.hpp"

#include "control_room/dispatch/authority.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"
#include "event_options.hpp"

namespace control_room {
namespace {

struct Joined {
  Registration registration;
  TaskView task;
  std::string context;
};

void to_json(Json& json, const Joined& joined) {
  json = {{"created", joined.registration.created},
          {"adoptedExclusion", joined.registration.adopted},
          {"task", joined.task},
          {"nextStep", next_step(joined.task)}};
  if (!joined.context.empty()) json["context"] = joined.context;
}

void show(Page& page, const Joined& joined) {
  const auto& task = joined.task;
  if (joined.registration.created) return page.line(sys::format("Added {}: {}", task.id.text(), task.name));
  page.line(sys::format("This is {}: {}. It is {}. {}", task.id.text(), task.name, name_of(task.state),
                        next_step(task)));
  if (!joined.context.empty()) page.line("\n" + joined.context);
}

}  // namespace

std::vector<Candidate> offer_agents(const Invocation& typed_so_far) {
  std::vector<Candidate> candidates;
  for (const auto& agent : list_agents(open_project(typed_so_far, Access::Read).load_settings()))
    candidates.push_back({agent});
  return candidates;
}

void require_name_or(const Invocation& call, const Option& alternative) {
  if (call.has(name_argument) || call.has(alternative)) return;
  throw Error(ErrorCode::Usage, "NAME is required.",
              sys::format("Give the task a name, or use {}.", alternative.name));
}

TaskDraft read_draft(Project& project, const Invocation& call, const std::string& name,
                     const std::string& usual_agent) {
  TaskDraft draft{.name = name,
                  .agent = call.has(agent_option) ? call.line(agent_option, limits::name) : usual_agent,
                  .card = change_card({}, read_card_fields(call))};
  require_relative_globs(project, draft.card);
  if (draft.agent.empty()) return draft;

  throw_if(authorize_starting_agents(project, call.caller));
  require_agent_command(project.load_settings(), draft.agent);
  if (draft.card.goal.empty())
    throw Error(ErrorCode::Usage, "An agent's task needs --goal.", "Add --goal 'What it is to do'.");
  return draft;
}

Reply reply_to_joining(Project& project, const Invocation& call, const Registration& registration,
                       const std::string& context) {
  auto reply = reply_with(Joined{registration, view_task(project, registration.task), context});
  reply.handover = hand_over(project, call.caller, titles_for(call));
  return reply;
}

void to_json(Json& json, const KeptOut& kept_out) {
  json = {{"created", kept_out.created},
          {"role", Role::Excluded},
          {"task", nullptr},
          {"exclusion", kept_out.exclusion}};
}

KeptOut keep_out(Project& project, const std::string& thread, const std::string& reason) {
  const bool created = exclude_thread(project, thread, require_text("--reason", reason, limits::key));
  return {created, load_membership(project, thread).exclusion.value()};
}

}  // namespace control_room
