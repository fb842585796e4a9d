// Commands that make tasks, and that keep threads out.
#include "context.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/registry.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {
namespace {

using engine::Exclusions;

std::string require_thread(const Invocation& call) {
  return require_line("--thread-id", call.value("--thread-id"), limits::key);
}

Reply make_task(const Invocation& call, const std::string& thread) {
  const auto name = require_name(call.value("NAME"));
  auto project = open_project(call, Access::Write);
  const auto registration =
      engine::register_task(project, thread, name, Exclusions::Adopt, engine::Titles::StayDue);
  Json body{{"created", registration.created},
            {"adoptedExclusion", registration.adopted},
            {"task", engine::describe_task(project, registration.task)},
            {"nextStep", next_step(registration.task)}};
  hand_over(project, call.caller, titles_for(call), body);
  return {std::move(body)};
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

Reply add(const Invocation& call) { return make_task(call, ""); }

Reply join(const Invocation& call) {
  if (call.caller.thread.empty()) {
    throw Error("NO_THREAD", "`join` is for a Codex thread, and this is not one.",
                "In a terminal, use `control-room add NAME`.");
  }
  return make_task(call, call.caller.thread);
}

Reply register_thread(const Invocation& call) {
  const auto adopt = call.has("--adopt-excluded") ? call.value("--adopt-excluded") : "false";
  if (adopt != "true" && adopt != "false")
    throw Error(usage_error_code, "--adopt-excluded takes true or false.", "Give one of those.");
  const auto thread = require_thread(call);
  const auto name = require_name(call.value("--name"));
  auto project = open_project(call, Access::Write);
  const auto registration =
      engine::register_task(project, thread, name, adopt == "true" ? Exclusions::Adopt : Exclusions::Respect,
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
