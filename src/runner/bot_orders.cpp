#include "bot_orders.hpp"

#include <fmt/format.h>

#include "control_room/cli/run.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

constexpr const char* channel = "telegram";
constexpr const char* help =
    "/status shows the queue.\n/approvals shows what needs you.\n\n"
    "Approve lands the change that its message shows, and is refused if the files have changed since. Reject "
    "sets the task aside, and keeps its work. Reply to a message about a task to answer it, or to ask for "
    "changes.";

commands::Reply run(engine::Project& project, std::string_view command, Fields options) {
  return commands::execute_in(project, command,
                              {std::move(options), {.can_relay = false, .channel = channel}});
}

std::vector<Json> say(const std::string& text) { return {plain_message(text)}; }

std::vector<Json> refuse(const Error& failure) { return say(failure.what() + ("\n" + failure.hint())); }

// The notice of what comes of it, landed or blocked or back in review, is the answer.
std::vector<Json> decide_review(engine::Project& project, const Task& task, const Press& press,
                                const std::string& key) {
  const auto id = task.id.text();
  if (task.state != TaskState::Review)
    return say(id + " is no longer in review: it is " + sys::ascii_lower(name_of(task.state)) + ".");
  const auto change = run(project, "diff", {{"--task", id}, {"--stat", ""}});
  if (change.failure) return refuse(*change.failure);
  const auto tree = text_at(change.body, "tree");
  const auto reviewed = text_at(engine::describe_packet(project, task), "tree");
  if (tree != press.shown || (press.button == Button::Approve && tree != reviewed)) {
    // Only what has been reviewed can be approved from here, so the new message presents the files afresh.
    Fields options{{"--task", id}};
    if (task.includes_preexisting) options["--include-preexisting"];
    if (const auto failure =
            tree == reviewed ? std::nullopt : run(project, "review", std::move(options)).failure)
      return refuse(*failure);
    return {plain_message(id + " has changed since that message, so nothing was done."),
            message_for_need(project, engine::describe_need(project, task))};
  }
  if (press.button == Button::Reject) {
    const auto failure =
        run(project, "block", {{"--task", id}, {"--reason", "Rejected on Telegram"}, {"--event-key", key}})
            .failure;
    return failure ? refuse(*failure) : std::vector<Json>();
  }
  // Checks may take minutes, and the bot must go on listening.
  auto approval = engine::own_command(project.site(), {"approve", id, "--tree=" + press.shown,
                                                       "--event-key=" + key, "--user-request-id=" + key});
  approval.environment[engine::channel_variable] = channel;
  sys::start_detached(approval);
  if (!sys::wait_until([&] { return project.store().events().find_by_key(key).has_value(); },
                       std::chrono::seconds(10)))
    return say(id + "'s approval has not been recorded. /approvals shows where it stands.");
  return list_checks(project.store().load_settings()).empty()
             ? std::vector<Json>()
             : say(id + " is approved, and lands if its checks pass.");
}

std::vector<Json> pass_on(engine::Project& project, const Task& task, const std::string& text,
                          const std::string& key) {
  const auto id = task.id.text();
  if (!is_active(task.state))
    return say(id + " is " + sys::ascii_lower(name_of(task.state)) + ", so nobody is there to tell.");
  const auto failure = run(project, "rework",
                           {{"--task", id},
                            {"--summary", require_text("Your reply", text, limits::text)},
                            {"--event-key", key}})
                           .failure;
  return failure ? refuse(*failure) : say(id + " has your message.");
}

// A reply may well begin with a path.
bool is_command(std::string_view word) {
  return word.starts_with('/') && word.find_first_of("/.", 1) == std::string_view::npos;
}

std::vector<Json> list_queue(engine::Project& project) {
  constexpr std::int64_t most = 30;
  auto text = cli::plain_text(*commands::find_command("status"), run(project, "status", {}));
  for (const auto& task : project.store().load_queue(most))
    text += fmt::format("\n{} {}: {}", task.id.text(), sys::ascii_lower(store::stage_of(task)), task.name);
  return say(text);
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
  const auto task = project.store().find_task(press.task);
  if (!task) return say("This project has no task " + press.task.text() + ".");
  if (press.button == Button::Approve || press.button == Button::Reject)
    return decide_review(project, *task, press, key);

  Fields options{{"--task", press.task.text()}, {"--request", press.shown}};
  if (press.button == Button::Decline) options["--decline"];
  const auto reply = run(project, "permit", std::move(options));
  return reply.failure ? refuse(*reply.failure) : say(text_at(reply.body, "message"));
}

std::vector<Json> obey_message(engine::Project& project, const Json& message, const std::string& key) {
  const auto text = text_at(message, "text");
  const auto command = text.substr(0, text.find_first_of(" @\n"));
  if (command == "/status") return list_queue(project);
  if (command == "/approvals") return list_needs(project);

  const auto& original = member(message, "reply_to_message");
  const auto quoted = member(member(original, "from"), "is_bot") == true ? text_at(original, "text") : "";
  const auto id =
      quoted.starts_with('T') ? TaskId::parse(quoted.substr(0, quoted.find_first_of(" :'"))) : std::nullopt;
  const auto task =
      id && !text.empty() && !is_command(command) ? project.store().find_task(*id) : std::nullopt;
  return task ? pass_on(project, *task, text, key) : say(help);
}

}  // namespace control_room::runner
