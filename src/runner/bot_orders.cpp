#include "bot_orders.hpp"

#include <fmt/format.h>

#include "control_room/cli/run.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

constexpr const char* help =
    "/status shows the queue.\n/approvals shows what needs you.\n\n"
    "Approve lands the change that its message shows, and is refused if the files have changed since. Reject "
    "sets the "
    "task aside, and keeps its work. Reply to a message about a task to answer it, or to ask for changes.";

commands::Reply run(engine::Project& project, std::string_view command, Fields options) {
  return commands::execute_in(project, command,
                              {std::move(options), {.can_relay = false, .channel = "telegram"}});
}

std::vector<Json> report(TaskId task, std::string_view command, const commands::Reply& reply) {
  if (reply.failure) return {plain_message(task.text() + ": " + reply.failure->message_and_hint())};
  return {plain_message(cli::plain_text(*commands::find_command(command), reply))};
}

std::vector<Json> reject(engine::Project& project, const Press& press, const std::string& key) {
  const auto id = press.task.text();
  if (text_at(run(project, "diff", {{"--task", id}, {"--stat", ""}}).body, "tree") != press.shown)
    return {plain_message(id + " has changed since that message. /approvals shows it as it is.")};
  const auto reply =
      run(project, "block", {{"--task", id}, {"--reason", "Rejected on Telegram"}, {"--event-key", key}});
  // The notice that it is blocked says the rest.
  return reply.failure ? report(press.task, "block", reply) : std::vector<Json>();
}

std::vector<Json> pass_on(engine::Project& project, const Task& task, const std::string& text,
                          const std::string& key) {
  const auto id = task.id.text();
  if (task.state == TaskState::Blocked) {
    const auto resumed = run(project, "resume", {{"--task", id}, {"--event-key", key + "-resume"}});
    if (resumed.failure || task.prior_state == TaskState::Queued) return report(task.id, "resume", resumed);
  }
  const auto reply = run(project, "rework", {{"--task", id}, {"--summary", text}, {"--event-key", key}});
  return reply.failure ? report(task.id, "rework", reply)
                       : std::vector{plain_message(id + " has your message.")};
}

std::vector<Json> list_queue(engine::Project& project) {
  constexpr std::int64_t most = 30;
  auto text = cli::plain_text(*commands::find_command("status"), run(project, "status", {}));
  for (const auto& task : project.store().load_queue(most))
    text += fmt::format("\n{} {}: {}", task.id.text(), sys::ascii_lower(store::stage_of(task)), task.name);
  return {plain_message(text)};
}

std::vector<Json> list_needs(engine::Project& project) {
  constexpr std::size_t most = 10;
  const auto inbox = engine::describe_inbox(project);
  std::vector<Json> messages;
  for (std::size_t at = 0; at < std::min(most, inbox.size()); ++at)
    messages.push_back(message_for_need(project, inbox[at]));
  if (inbox.size() > most)
    messages.push_back(plain_message(fmt::format("And {} more.", inbox.size() - most)));
  if (inbox.empty()) messages.push_back(plain_message("Nothing needs you."));
  return messages;
}

}  // namespace

std::vector<Json> obey_press(engine::Project& project, const Press& press, const std::string& key) {
  if (press.button == Button::Reject) return reject(project, press, key);
  Fields options{{"--task", press.task.text()}};
  if (press.button == Button::Approve) {
    options.insert({{"--tree", press.shown}, {"--event-key", key}, {"--user-request-id", key}});
    return report(press.task, "approve", run(project, "approve", std::move(options)));
  }
  options["--request"] = press.shown;
  if (press.button == Button::Decline) options["--decline"];
  return report(press.task, "permit", run(project, "permit", std::move(options)));
}

std::vector<Json> obey_message(engine::Project& project, const Json& message, const std::string& key) {
  const auto text = text_at(message, "text");
  const auto command = text.substr(0, text.find_first_of(" @\n"));
  if (command == "/status") return list_queue(project);
  if (command == "/approvals") return list_needs(project);

  const auto quoted = text_at(member(message, "reply_to_message"), "text");
  const auto id =
      quoted.starts_with('T') ? TaskId::parse(quoted.substr(0, quoted.find_first_of(" :'"))) : std::nullopt;
  const auto task = id && !text.empty() && command != "/help" ? project.store().find_task(*id) : std::nullopt;
  return task ? pass_on(project, *task, text, key) : std::vector{plain_message(help)};
}

}  // namespace control_room::runner
