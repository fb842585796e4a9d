// What an everyday command did: its own request first, then whatever else the settlement moved along.
#include <map>

#include <fmt/format.h>

#include "control_room/domain/ids.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

// Empty where a later line, or the error, says it better.
std::string describe_request(const Json& result, const Json& task) {
  static const std::map<std::string, const char*> sentences{
      {"RETURNED_TO_PLANNING", "is back in planning"},
      {"RUN_NOW_ALREADY_ACTIVE", "is already running"},
      {"RUN_ISOLATED_ALREADY_ACTIVE", "is already running"},
      {"USER_INPUT_REQUESTED", "is waiting for the user's answer"},
      {"USER_INPUT_ALREADY_REQUESTED", "is already waiting for the user's answer"},
      {"USER_INPUT_RECEIVED", "has its answer"},
      {"USER_INPUT_ALREADY_RECEIVED", "was not waiting for an answer"},
      {"MENTAL_MODEL_RECORDED", "has its mental model recorded"},
      {"REVIEW_READY", "is ready for review"},
      {"REVIEW_ALREADY_RECORDED", "is still in review"},
      {"REWORK_STARTED", "is running again"},
      {"REWORK_ALREADY_STARTED", "is already running"},
      {"APPROVAL_ALREADY_RECORDED", "was already approved"},
      {"CANCELED", "is canceled"},
      {"CANCELLATION_ALREADY_RECORDED", "was already canceled"},
      {"BLOCKED", "is blocked"},
      {"BLOCK_ALREADY_RECORDED", "was already blocked"},
      {"REOPENED", "is back in planning"},
      {"CARD_RECORDED", "has its card recorded"},
  };
  const auto action = text_at(result, "action");
  const auto id = text_at(task, "taskId");
  if (action == "EXCLUDED") return "This thread is now outside ControlRoom.";
  if (member(result, "excluded") == true && !member(task, "threadId").is_null())
    return id + " is canceled, and its thread is now outside ControlRoom.";
  if (action.starts_with("REWORK") && member(result, "summary").is_string() &&
      (task.contains("agent") || task.contains("briefPending")))
    return fmt::format("{} is running, and its {} will be told.", id,
                       task.contains("agent") ? "agent" : "thread");
  if (const auto found = sentences.find(action); found != sentences.end())
    return fmt::format("{} {}.", id, found->second);
  if (action == "DECISION_RECORDED")
    return fmt::format("Recorded {} for {}.", text_at(result, "decisionId"), id);
  if (action == "RESOLVED") return fmt::format("Accepted {} as it stands.", text_at(result, "path"));
  if (action == "SYNCED")
    return fmt::format("{} is {} on the latest base.", id,
                       member(result, "moved") == true ? "now" : "already");
  if (action.starts_with("DEPENDENCY")) {
    const auto& dependencies = member(task, "dependencies");
    return fmt::format("{} depends on {}.", id, dependencies.empty() ? "nothing" : list_of(dependencies));
  }
  if (const auto& position = member(task, "queuedPosition"); !position.is_null()) {
    const auto wait = text_at(task, "waitingOn");
    return fmt::format("{} is number {} in the queue{}{}", id, to_text(position),
                       wait.empty() ? "" : ": " + wait, wait.ends_with('.') ? "" : ".");
  }
  if (action != "RESUMED") return "";
  const auto workspace = text_at(task, "workspacePath");
  return member(task, "state") == "PLANNING" ? id + " is back in planning."
                                             : fmt::format("{} has resumed in {}.", id, workspace);
}

void show_kept(Page& page, const std::string& id, const Json& report) {
  const auto tell = [&](const char* key, const char* what) {
    if (member(report, key).is_string())
      page.line(fmt::format("{} {}: {}", id, what, text_at(report, key)), Colour::Yellow);
  };
  tell("worktreePath", "has work that is kept in");
  tell("leftovers", "left ignored files, which are kept in");
  tell("savedCommits", "had commits of its own, which are folded into one change and kept as");
  tell("savedPreexisting", "changed files that you had not committed; your versions are kept as");
  tell("savedUserFiles",
       "ran while untracked or ignored files of yours changed; their earlier versions are kept in");
}

void show_completion(Page& page, const Json& completion) {
  const auto& task = member(completion, "task");
  const auto id = text_at(task, "taskId");
  if (completion.contains("error"))
    return page.line(id + " did not land: " + text_at(member(completion, "error"), "message"), Colour::Red);
  if (completion.contains("conflicts"))
    return page.line(id + " is blocked by conflicts in " + list_of(member(completion, "conflicts")) + ".",
                     Colour::Red);

  const char* ending = member(task, "state") == "PAUSED" ? "paused" : "done";
  if (const auto commit = text_at(completion, "commit"); !commit.empty()) {
    const auto count = completion.value("fileCount", 0);
    page.line(fmt::format("{} is {}: {} file{} landed as {}.", id, ending, count, count == 1 ? "" : "s",
                          ObjectId{commit}.brief()),
              Colour::Green);
  } else {
    page.line(fmt::format("{} is {}: {}.", id, ending,
                          completion.contains("alreadyCommitted") ? "the base already has its change"
                                                                  : "there was nothing to commit"),
              Colour::Green);
  }
  if (const auto& left = member(completion, "leftUncommitted"); !left.empty())
    page.line("Yours, and still uncommitted: " + list_of(left), Colour::Yellow);
  if (const auto& changed = member(completion, "changedSinceReview"); !changed.empty())
    page.line("Different from what was reviewed: " + list_of(changed), Colour::Yellow);
  if (const auto& commits = member(completion, "unreviewedCommits"); !commits.empty())
    page.line("Commits that no review listed: " + list_of(commits), Colour::Yellow);
  if (const auto& hooked = member(completion, "changedByHooks"); !hooked.empty())
    page.line("Changed by the commit hooks: " + list_of(hooked));
  show_checks(page, member(member(completion, "landing"), "checks"));
  show_kept(page, id, completion);
}

void show_activation(Page& page, const Json& activation) {
  if (member(activation, "activated") != true) return;
  const auto& brief = member(activation, "executionBrief");
  page.line(fmt::format("{} is running in {}, on {}.", text_at(brief, "taskId"),
                        text_at(brief, "workspacePath"), text_at(brief, "workerBranch")),
            Colour::Cyan);
}

}  // namespace

void show_settlement(Page& page, const commands::Reply& reply) {
  const auto& body = reply.body;
  const auto& result = member(body, "result");
  const auto id = text_at(member(body, "task"), "taskId");
  if (body.contains("report")) return page.line(text_at(body, "report"));
  if (body.contains("card"))
    return member(body, "card").is_null() ? page.line(id + " has no card.")
                                          : page.table(card_rows(member(body, "card")));
  if (const auto sentence = reply.failure ? "" : describe_request(result, member(body, "task"));
      !sentence.empty())
    page.line(sentence);
  if (result.contains("withdrewApproval")) page.line("Its earlier approval is withdrawn.");
  if (text_at(result, "action").starts_with("REVIEW"))
    show_reviewed_files(page, member(result, "reviewPacket"));
  if (!member(result, "conflicts").empty())
    page.line("Conflicts to settle by editing: " + list_of(member(result, "conflicts")), Colour::Yellow);
  if (!member(result, "waitingTasks").empty()) {
    page.line(fmt::format("Still waiting for it: {}. Free each with `control-room depend TASK --remove {}`.",
                          list_of(member(result, "waitingTasks")), id),
              Colour::Yellow);
  }
  show_kept(page, id, result);

  // The caller's own failure is told once, on stderr.
  for (const auto& completion : member(body, "completions")) {
    if (!reply.failure || text_at(member(completion, "task"), "taskId") != id)
      show_completion(page, completion);
  }
  for (const auto& release : member(body, "isolatedCancellations"))
    show_kept(page, text_at(release, "taskId"), release);
  for (const auto& activation : member(body, "isolatedActivations")) show_activation(page, activation);
  show_activation(page, member(body, "activation"));
  for (const auto& warning : member(body, "warnings")) {
    if (!reply.failure || warning != reply.failure->message_and_hint())
      page.line("warning: " + warning.get<std::string>(), Colour::Yellow);
  }
}

}  // namespace control_room::cli
