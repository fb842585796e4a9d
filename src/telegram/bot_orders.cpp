#include "bot_orders.hpp"

#include "control_room/dispatch/command.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/reports/history.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::telegram {
namespace {

constexpr const char* channel = "telegram";
constexpr const char* help =
    "/status shows the queue.\n/approvals shows what needs you.\n\n"
    "Approve lands the change that its message shows, and is refused if the files have changed since. Reject "
    "sets the task aside, and keeps its work. Reply to a message about a task to answer it, or to ask for "
    "changes.";

Reply run(Project& project, std::string_view command, Fields options) {
  return execute_in(project, require_command(command),
                    {std::move(options), {.can_relay = false, .channel = channel}});
}

std::vector<BotMessage> say(const std::string& text) { return {plain_message(text)}; }

std::vector<BotMessage> refuse(const Error& failure) { return say(failure.what() + ("\n" + failure.hint())); }

// The notice of what comes of it, landed or blocked or back in review, is the answer.
std::vector<BotMessage> decide_review(Project& project, const Task& task, const Press& press,
                                      const std::string& key) {
  const auto id = task.id.text();
  if (task.state != TaskState::Review)
    return say(id + " is no longer in review: it is " + sys::ascii_lower(name_of(task.state)) + ".");
  ObjectId tree;
  try {
    tree = read_current_tree(project, task);
  } catch (const Error& failure) {
    return refuse(failure);
  }
  const auto reviewed = find_review(project, task.id).value_or(ReviewRecord{}).tree;
  if (tree.hex != press.shown || (press.button == Button::Approve && tree != reviewed)) {
    // Only what has been reviewed can be approved from here, so the new message presents the files afresh.
    Fields options{{"--task", id}};
    if (task.includes_preexisting) options["--include-preexisting"];
    if (const auto failure =
            tree == reviewed ? std::nullopt : run(project, "review", std::move(options)).failure)
      return refuse(*failure);
    return {plain_message(id + " has changed since that message, so nothing was done."),
            message_for_need(project, find_need(project, task).value())};
  }
  if (press.button == Button::Reject) {
    const auto failure =
        run(project, "block", {{"--task", id}, {"--reason", "Rejected on Telegram"}, {"--event-key", key}})
            .failure;
    return failure ? refuse(*failure) : std::vector<BotMessage>();
  }
  // Checks may take minutes, and the bot must go on listening.
  auto approval = own_command(project.location(), {"approve", id, "--tree=" + press.shown,
                                                   "--event-key=" + key, "--user-request-id=" + key});
  approval.environment[channel_variable] = channel;
  sys::start_detached(approval);
  if (!sys::wait_until([&] { return has_request(project, key); }, std::chrono::seconds(10)))
    return say(id + "'s approval has not been recorded. /approvals shows where it stands.");
  if (!task.stands_on.empty())
    return say(id + " is approved, and lands after " + sys::abbreviate_list(to_texts(task.stands_on)) + ".");
  return list_checks(project.load_settings()).empty()
             ? std::vector<BotMessage>()
             : say(id + " is approved, and lands if its checks pass.");
}

std::vector<BotMessage> pass_on(Project& project, const Task& task, const std::string& text,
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

std::vector<BotMessage> list_queue(Project& project) {
  constexpr std::int64_t most = 30;
  auto text = as_text(run(project, "status", {}));
  for (const auto& task : project.load_queue(most))
    text += sys::format("\n{} {}: {}", task.id.text(),
                        task.awaiting_user ? "asking" : sys::ascii_lower(name_of(task.state)), task.name);
  return say(text);
}

std::vector<BotMessage> list_needs(Project& project) {
  constexpr std::size_t most = 10;
  const auto inbox = load_inbox(project);
  std::vector<BotMessage> messages;
  for (std::size_t at = 0; at < std::min(most, inbox.size()); ++at)
    messages.push_back(message_for_need(project, inbox[at]));
  if (inbox.size() > most)
    messages.push_back(plain_message(sys::format("And {} more.", inbox.size() - most)));
  if (inbox.empty()) messages.push_back(plain_message("Nothing needs you."));
  return messages;
}

}  // namespace

std::vector<BotMessage> obey_press(Project& project, const Press& press, const std::string& key) {
  const auto task = project.find_task(press.task);
  if (!task) return say("This project has no task " + press.task.text() + ".");
  if (press.button == Button::Approve || press.button == Button::Reject)
    return decide_review(project, *task, press, key);

  Fields options{{"--task", press.task.text()}, {"--request", press.shown}};
  if (press.button == Button::Decline) options["--decline"];
  const auto reply = run(project, "permit", std::move(options));
  return reply.failure ? refuse(*reply.failure) : say(as_text(reply));
}

std::vector<BotMessage> obey_message(Project& project, const Update& message, const std::string& key) {
  const auto text = message.text.value_or("");
  const auto command = text.substr(0, text.find_first_of(" @\n"));
  if (command == "/status") return list_queue(project);
  if (command == "/approvals") return list_needs(project);

  const auto& quoted = message.replies_to;
  const auto id =
      quoted.starts_with('T') ? TaskId::parse(quoted.substr(0, quoted.find_first_of(" :'"))) : std::nullopt;
  const auto task = id && !text.empty() && !is_command(command) ? project.find_task(*id) : std::nullopt;
  return task ? pass_on(project, *task, text, key) : say(help);
}

}  // namespace control_room::telegram
