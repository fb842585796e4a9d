#include "bot_messages.hpp"

#include "control_room/review/task_change.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::telegram {
namespace {

// The limit is 4,096 characters, and no character is shorter than a byte.
constexpr std::size_t most_bytes = 4096 - std::string_view("...").size();

std::string shown(const std::string& text) { return sys::printable(sys::trim(text), sys::Layout::Lines); }

std::string paragraphs(std::vector<std::string> parts) {
  std::erase(parts, "");
  return sys::join(parts, "\n\n");
}

std::string headline(Project& project, const Task& task, std::string_view what) {
  return sys::format("{} {} in {}: {}", task.id.text(), what, project.root().filename().string(), task.name);
}

std::string describe_stat(const std::string& listed) {
  constexpr std::size_t stat_bytes = 1000;
  std::string stat;
  for (const auto line : sys::split(listed, '\n'))
    stat.append(stat.empty() ? "" : "\n").append(sys::trim(line));
  return stat.empty() ? "No files changed." : sys::tail(stat, stat_bytes);
}

// The files are read now, so the buttons stand for exactly what the message describes.
BotMessage review_message(Project& project, const Need& need) {
  constexpr std::size_t problem_bytes = 500;
  const auto& task = need.task;
  const auto write = [&](const std::string& subject, const std::string& files) {
    return plain_message(paragraphs({headline(project, task, wording_of(need.kind)),
                                     sys::shorten(need.problem, problem_bytes), subject, files, need.text}));
  };
  const auto subject = task.proposed_subject.empty() ? "" : "Subject: " + task.proposed_subject;
  TaskDiff change;
  try {
    change = diff_task(project, task, DiffForm::Summary);
  } catch (const std::exception& failure) {
    return write(subject, Error::from(failure).what());
  }

  const bool can_land = !subject.empty() || change.files.empty();
  auto message =
      write(can_land ? subject : "It has no commit subject, so approve it on the board or in a terminal.",
            describe_stat(change.text));
  if (can_land)
    message.buttons.push_back({"Approve", Press{Button::Approve, task.id, change.tree.hex}.text()});
  message.buttons.push_back({"Reject", Press{Button::Reject, task.id, change.tree.hex}.text()});
  return message;
}

BotMessage permission_message(Project& project, const Need& need) {
  const auto& request = need.request.value();
  const auto opening = headline(project, need.task, wording_of(need.kind));
  const auto text = paragraphs(
      {opening, request.reason, request.text, request.folder.empty() ? "" : "In " + request.folder});
  // Nobody should allow what they could not read.
  const bool fits = shown(text).size() <= most_bytes;
  auto message = plain_message(
      fits ? text
           : paragraphs({opening, "It is too long to show here. Allow it on the board or in a terminal."}));
  if (fits) message.buttons.push_back({"Allow", Press{Button::Allow, need.task.id, request.id}.text()});
  message.buttons.push_back({"Decline", Press{Button::Decline, need.task.id, request.id}.text()});
  return message;
}

}  // namespace

std::optional<Press> Press::parse(std::string_view data) {
  const auto parts = sys::split(data, ':');
  const auto task = parts.size() == 3 ? TaskId::parse(parts[1]) : std::nullopt;
  if (!task || parts[0].size() != 1 || parts[0].find_first_of("aryn") != 0) return std::nullopt;
  return Press{static_cast<Button>(parts[0].front()), *task, std::string(parts[2])};
}

std::string Press::text() const {
  return sys::format("{}:{}:{}", static_cast<char>(button), task.text(), shown);
}

BotMessage plain_message(const std::string& text) { return {sys::shorten(shown(text), most_bytes)}; }

BotMessage message_for_need(Project& project, const Need& need) {
  if (need.kind == NeedKind::Review) return review_message(project, need);
  if (need.kind == NeedKind::Permission) return permission_message(project, need);
  return plain_message(paragraphs({headline(project, need.task, wording_of(need.kind)), need.text,
                                   "Reply to this message to tell it how to go on."}));
}

BotMessage message_for_notice(Project& project, const Notice& notice) {
  if (notice.need) return message_for_need(project, *notice.need);
  if (notice.kind == NoticeKind::Paused)
    return plain_message(
        paragraphs({headline(project, notice.task.value(), wording_of(notice.kind)), notice.text}));
  return plain_message(paragraphs(
      {headline(project, notice.task.value(), wording_of(notice.kind)),
       notice.kind == NoticeKind::Landed ? ObjectId{notice.text}.brief() : "It has moved on since."}));
}

}  // namespace control_room::telegram
