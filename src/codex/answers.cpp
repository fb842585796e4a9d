#include "answers.hpp"

#include <fmt/format.h>

#include "control_room/cli/run.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

std::string describe_task(const Json& task) {
  const auto wait = text_at(task, "waitingOn") + text_at(task, "blockedReason");
  const auto worktree = text_at(task, "worktreePath");
  const auto state = text_at(task, "state");
  const char* advice = state == "REVIEW"
                           ? " Say Approve to land it."
                           : (state == "PLANNING" ? " Say Enqueue when the plan is ready." : "");
  return sys::printable(
      fmt::format("{} {}: {}{}{}.{}", text_at(task, "taskId"), text_at(task, "semanticName"), state,
                  worktree.empty() ? "" : ", in " + worktree, wait.empty() ? "" : "; " + wait, advice));
}

std::string as_one_line(const std::string& text) {
  std::vector<std::string> sentences;
  for (const auto line : sys::split(text, '\n'))
    sentences.push_back(std::string(line) + (line.ends_with('.') ? "" : "."));
  return sys::join(sentences, " ");
}

}  // namespace

std::string phrase_answer(const commands::Command& command, const commands::Reply& reply) {
  const auto text = cli::plain_text(command, reply);
  if (const auto& failure = reply.failure) {
    const bool busy = failure->code() == "CHECKOUT_BUSY" && command.name == "run";
    return text + sys::printable(failure->what() + (" " + (busy ? "Say Enqueue to wait, or Run isolated now."
                                                                : failure->hint())),
                                 sys::Layout::Lines);
  }
  if (command.name == "status" && reply.body.value("task", Json()).is_object())
    return describe_task(reply.body.at("task"));
  if (command.name == "help")
    return text.substr(text.find("In a Codex chat"), text.rfind("\n\n") - text.find("In a Codex chat"));
  if (command.name == "queue") return std::string(sys::trim(text));
  const auto subject = text_at(reply.body.value("result", Json()), "commitMessage");
  return (subject.empty() ? "" : "Approved \"" + subject + "\". ") + as_one_line(text);
}

}  // namespace control_room::codex
