// Commands that make tasks, and that keep threads out.
#include "authority.hpp"
#include "context.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/documents.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/registry.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {
namespace {

using engine::Exclusions;

std::string require_thread(const Invocation& call) {
  return require_line("--thread-id", call.value("--thread-id"), limits::key);
}

Reply describe_registration(Project& project, const Invocation& call,
                            const engine::Registration& registration) {
  Json body{{"created", registration.created},
            {"adoptedExclusion", registration.adopted},
            {"task", engine::describe_task(project, registration.task)},
            {"nextStep", next_step(registration.task)}};
  hand_over(project, call.caller, titles_for(call), body);
  return {std::move(body)};
}

void require_one_of(const Invocation& call, const char* alternative) {
  if (call.has("NAME") || call.has(alternative)) return;
  throw Error(usage_error_code, "NAME is required.",
              std::string("Give the task a name, or use ") + alternative + ".");
}

Json keep_out(Project& project, const std::string& thread, const std::string& reason) {
  const bool created = engine::exclude_thread(project, thread, require_text("--reason", reason, limits::key));
  const auto exclusion = project.store().find_exclusion(thread).value();
  return {{"created", created},
          {"role", name_of(engine::Role::Excluded)},
          {"task", nullptr},
          {"exclusion", {{"reason", exclusion.reason}, {"createdAt", exclusion.created_at}}}};
}

}  // namespace

engine::TaskDraft read_draft(Project& project, const Invocation& call, const std::string& name,
                             const std::string& usual_agent) {
  engine::TaskDraft draft{.name = name,
                          .agent = call.has("--agent")
                                       ? require_line("--agent", call.value("--agent"), limits::name)
                                       : usual_agent,
                          .card = read_card(call)};
  refuse_absolute_globs(project, draft.card);
  std::erase_if(draft.card, [](const auto& each) { return each.second.empty(); });
  if (draft.agent.empty()) return draft;

  require_right_to_start_agents(project, call.caller);
  require_agent_command(project.store().load_settings(), draft.agent);
  if (!draft.card.contains("goal"))
    throw Error(usage_error_code, "An agent's task needs --goal.", "Add --goal 'What it is to do'.");
  return draft;
}

Reply add(const Invocation& call) {
  require_one_of(call, "--from-doc");
  auto project = open_project(call, Access::Write);
  const auto document =
      call.has("--from-doc") ? engine::require_document_path(project, call.value("--from-doc")) : "";
  auto draft = read_draft(
      project, call,
      call.has("NAME") ? require_name(call.value("NAME"))
                       : engine::name_after_document(project.site().folder / call.value("--from-doc")));
  if (!document.empty()) draft.card["read"] = std::string(sys::trim(document + "\n" + draft.card["read"]));

  const auto registration = engine::register_task(project, draft, Exclusions::Adopt, engine::Titles::StayDue);
  if (!document.empty()) engine::link_document(project, document, registration.task.id);
  return describe_registration(project, call, registration);
}

Reply join(const Invocation& call) {
  if (call.caller.thread.empty()) {
    throw Error("NO_THREAD", "`join` is for a Codex thread, and this is not one.",
                "In a terminal, use `control-room add NAME`.");
  }
  require_one_of(call, "--task");
  if (call.has("NAME") && call.has("--task"))
    throw Error(usage_error_code, "A task that is taken over keeps its name.", "Leave NAME out.");
  auto project = open_project(call, Access::Write);
  if (const auto named = find_named_task(call)) {
    if (engine::is_leased(project, *named)) throw agent_at_work(*named);
    const auto task = engine::hand_task_to(project, *named, call.caller.thread);
    auto reply = describe_registration(project, call, {task});
    reply.body["context"] = engine::build_context(project, task, engine::usual_capsule_bytes).text;
    return reply;
  }
  return describe_registration(
      project, call,
      engine::register_task(project, {require_name(call.value("NAME")), call.caller.thread},
                            Exclusions::Adopt, engine::Titles::StayDue));
}

Reply register_thread(const Invocation& call) {
  const auto adopt = call.has("--adopt-excluded") ? call.value("--adopt-excluded") : "false";
  if (adopt != "true" && adopt != "false")
    throw Error(usage_error_code, "--adopt-excluded takes true or false.", "Give one of those.");
  const auto thread = require_thread(call);
  const auto name = require_name(call.value("--name"));
  auto project = open_project(call, Access::Write);
  const auto registration = engine::register_task(project, {name, thread},
                                                  adopt == "true" ? Exclusions::Adopt : Exclusions::Respect,
                                                  engine::Titles::Handed);
  if (engine::can_deliver(project)) engine::dispatch_courier(project, engine::Errand::Deliver);
  Json body{{"created", registration.created}, {"adoptedExclusion", registration.adopted}};
  body.update(engine::describe_task(project, registration.task));
  return {std::move(body)};
}

Reply exclude(const Invocation& call) {
  const auto thread = require_thread(call);
  auto project = open_project(call, Access::Write);
  return {keep_out(project, thread, call.value("--reason"))};
}

std::optional<Reply> leave_without_task(const Invocation& call) {
  if (call.caller.thread.empty() || find_named_task(call)) return std::nullopt;
  auto project = open_project(call, Access::Write);
  if (engine::load_membership(project, call.caller.thread).role == engine::Role::Worker) return std::nullopt;
  auto body = keep_out(project, call.caller.thread,
                       call.has("--reason") ? call.value("--reason") : "Left by request");
  body["result"] = {{"action", "EXCLUDED"}, {"excluded", true}, {"task", nullptr}};
  hand_over(project, call.caller, titles_for(call), body);
  return Reply{std::move(body)};
}

}  // namespace control_room::commands
