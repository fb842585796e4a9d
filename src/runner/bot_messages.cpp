#include "bot_messages.hpp"

#include <fmt/format.h>

#include "control_room/commands/table.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

// The limit is 4,096 characters, and no character is shorter than a byte.
constexpr std::size_t most_bytes = 4096 - std::string_view("...").size();

std::string shown(const std::string& text) { return sys::printable(sys::trim(text), sys::Layout::Lines); }

std::string paragraphs(std::vector<std::string> parts) {
  std::erase(parts, "");
  return sys::join(parts, "\n\n");
}

std::string headline(engine::Project& project, const Json& task, const char* what) {
  return fmt::format("{} {} in {}: {}", text_at(task, "taskId"), what, project.root().filename().string(),
                     text_at(task, "semanticName"));
}

Json with_buttons(Json message, TaskId task, const std::string& subject,
                  std::initializer_list<std::pair<const char*, Button>> buttons) {
  auto row = Json::array();
  for (const auto& [label, button] : buttons)
    row.push_back({{"text", label}, {"callback_data", Press{button, task, subject}.text()}});
  message["reply_markup"]["inline_keyboard"].push_back(std::move(row));
  return message;
}

// The files are read now, so the buttons stand for exactly what the message describes.
Json review_message(engine::Project& project, const Json& need, TaskId id) {
  constexpr std::size_t problem_bytes = 500;
  constexpr std::size_t stat_bytes = 1000;
  const auto change = commands::execute_in(project, "diff", {{{"--task", id.text()}, {"--stat", ""}}});
  const auto subject = text_at(need, "commitMessage");
  const auto listed = text_at(change.body, "diff");
  std::string stat;
  for (const auto line : sys::split(listed, '\n'))
    stat.append(stat.empty() ? "" : "\n").append(sys::trim(line));
  const bool can_land = !subject.empty() || stat.empty();
  auto message = plain_message(paragraphs(
      {headline(project, need.at("task"), "is ready for review"),
       sys::shorten(text_at(need, "problem"), problem_bytes),
       subject.empty()
           ? (can_land ? "" : "It has no commit subject, so approve it on the board or in a terminal.")
           : "Subject: " + subject,
       change.failure ? change.failure->what()
                      : (stat.empty() ? "No files changed." : sys::tail(stat, stat_bytes)),
       text_at(need, "text")}));
  if (change.failure) return message;
  if (!can_land)
    return with_buttons(std::move(message), id, text_at(change.body, "tree"), {{"Reject", Button::Reject}});
  return with_buttons(std::move(message), id, text_at(change.body, "tree"),
                      {{"Approve", Button::Approve}, {"Reject", Button::Reject}});
}

Json permission_message(engine::Project& project, const Json& need, TaskId id) {
  const auto& request = need.at("request");
  const auto folder = text_at(request, "folder");
  const auto opening = headline(project, need.at("task"), "asks for permission");
  const auto text = paragraphs(
      {opening, text_at(request, "reason"), text_at(request, "text"), folder.empty() ? "" : "In " + folder});
  const auto request_id = text_at(request, "requestId");
  if (shown(text).size() <= most_bytes)
    return with_buttons(plain_message(text), id, request_id,
                        {{"Allow", Button::Allow}, {"Decline", Button::Decline}});
  // Nobody should allow what they could not read.
  return with_buttons(plain_message(paragraphs(
                          {opening, "It is too long to show here. Allow it on the board or in a terminal."})),
                      id, request_id, {{"Decline", Button::Decline}});
}

}  // namespace

std::optional<Press> Press::parse(std::string_view data) {
  const auto parts = sys::split(data, ':');
  const auto task = parts.size() == 3 ? TaskId::parse(parts[1]) : std::nullopt;
  if (!task || parts[0].size() != 1 || parts[0].find_first_of("aryn") != 0) return std::nullopt;
  return Press{static_cast<Button>(parts[0].front()), *task, std::string(parts[2])};
}

std::string Press::text() const {
  return fmt::format("{}:{}:{}", static_cast<char>(button), task.text(), shown);
}

Json plain_message(const std::string& text) {
  // A preview would have Telegram fetch any address that an agent cared to write.
  return {{"text", sys::shorten(shown(text), most_bytes)}, {"link_preview_options", {{"is_disabled", true}}}};
}

Json message_for_need(engine::Project& project, const Json& need) {
  const auto& task = need.at("task");
  const auto id = TaskId::require(text_at(task, "taskId"));
  const auto kind = text_at(need, "need");
  if (kind == "review") return review_message(project, need, id);
  if (kind == "permission") return permission_message(project, need, id);
  return plain_message(paragraphs({headline(project, task, kind == "answer" ? "asks" : "is blocked"),
                                   text_at(need, "text"), "Reply to this message to tell it how to go on."}));
}

Json message_for_notice(engine::Project& project, const Json& notice) {
  static const std::map<std::string, const char*> wording{{"review", "reached review"},
                                                          {"asks", "was waiting for you"},
                                                          {"blocked", "was blocked"},
                                                          {"landed", "has landed"}};
  if (!notice.at("need").is_null()) return message_for_need(project, notice.at("need"));
  const auto event = text_at(notice, "event");
  return plain_message(
      paragraphs({headline(project, notice.at("task"), wording.at(event)),
                  event == "landed" ? ObjectId{text_at(notice, "text")}.brief() : "It has moved on since."}));
}

}  // namespace control_room::runner
