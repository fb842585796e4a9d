// The queue, one task, and the log.
#include <array>

#include <fmt/format.h>

#include "control_room/domain/task.hpp"
#include "control_room/sys/text.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

constexpr std::size_t longest_cell = 160;

// "USER_INPUT_REQUESTED" gives "user input requested", and "desiredOutcome" gives "desired outcome".
std::string in_words(std::string_view name) {
  std::string words;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && name.front() >= 'a') words += ' ';
    words += letter == '_' ? ' ' : letter;
  }
  return sys::ascii_lower(words);
}

Cell state_cell(const Json& task) {
  using enum Colour;
  constexpr std::array<Colour, all_states.size()> colours{Plain,  Blue,  Cyan, Magenta, Green,
                                                          Yellow, Green, Red,  Dim};
  const auto name = text_at(task, "state");
  return {name, colours.at(static_cast<std::size_t>(parse_state(name).value()))};
}

std::string describe_wait(const Json& task) {
  const auto state = text_at(task, "state");
  if (member(task, "workspaceMissing") == true) return "its worktree is missing";
  if (member(task, "awaitingUser") == true) return "your answer 👉";
  if (member(task, "briefPending") == true) return "its brief, which is not delivered yet";
  if (state == "REVIEW") return "your approval";
  return state == "BLOCKED" ? text_at(task, "blockedReason") : text_at(task, "waitingOn");
}

Row task_row(const Json& task, const std::string& root) {
  const auto& position = member(task, "queuedPosition");
  auto workspace = text_at(task, "workspacePath");
  if (!workspace.empty()) workspace = workspace == root ? "shared" : workspace.substr(root.size() + 1);
  return {{position.is_null() ? "-" : to_text(position), Colour::Dim},
          {text_at(task, "taskId"), Colour::Bold},
          state_cell(task),
          {text_at(task, "semanticName")},
          {workspace.empty() ? "-" : workspace, Colour::Dim},
          {sys::shorten(describe_wait(task), longest_cell), Colour::Yellow}};
}

void show_notes(Page& page, const Json& packet) {
  std::vector<Row> rows;
  for (const auto& [field, text] : member(packet, "final").items()) {
    const bool changed = text != member(member(packet, "baseline"), field.c_str());
    rows.push_back(
        {{"  " + in_words(field) + (changed ? " (changed)" : ""), Colour::Dim}, {text.get<std::string>()}});
  }
  if (!rows.empty()) page.line("\nMental model", Colour::Bold);
  page.table(rows);

  rows.clear();
  for (const auto& decision : member(packet, "decisions")) {
    const auto traits = fmt::format("{}, {} confidence, {} impact", text_at(decision, "status"),
                                    text_at(decision, "confidence"), text_at(decision, "impact"));
    rows.push_back(
        {{"  " + text_at(decision, "decisionId")}, {traits, Colour::Dim}, {text_at(decision, "decision")}});
  }
  if (!rows.empty()) page.line("\nDecisions", Colour::Bold);
  page.table(rows);
}

void show_task(Page& page, const Json& body) {
  const auto& task = member(body, "task");
  const auto& packet = member(body, "reviewPacket");
  page.line(text_at(task, "taskId") + " " + text_at(task, "semanticName"), Colour::Bold);
  std::vector<Row> rows{{{"State", Colour::Dim}, state_cell(task)}};
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) rows.push_back({{label, Colour::Dim}, {text}});
  };
  if (!member(task, "queuedPosition").is_null()) add("Position", to_text(member(task, "queuedPosition")));
  add("Waiting on", describe_wait(task));
  add("Depends on", list_of(member(task, "dependencies")));
  add("Workspace", text_at(task, "workspacePath"));
  add("Branch", text_at(task, "branchName"));
  add("Agent", text_at(task, "agent"));
  add("Thread", text_at(task, "threadId"));
  if (task.contains("revision")) add("Revision", to_text(member(task, "revision")));
  add("Summary", text_at(packet, "summary"));
  add("Subject", text_at(packet, "proposedCommitMessage"));
  add("Landed as", text_at(task, "committedCommit"));
  for (const auto& text : member(body, "requestedChanges")) add("Requested", text.get<std::string>());
  for (const auto& landing : member(body, "landings")) add("Landing", describe_landing(landing));
  for (auto& row : card_rows(member(body, "card"))) rows.push_back(std::move(row));
  for (const auto& check : member(task, "checks")) {
    const bool passed = member(check, "passed") == true;
    rows.push_back({{"Check", Colour::Dim},
                    {text_at(check, "name") + (passed ? " passed" : " failed") + " on revision " +
                         to_text(member(task, "revision")),
                     passed ? Colour::Green : Colour::Red}});
  }
  page.table(rows);
  show_reviewed_files(page, packet);
  show_notes(page, packet);
  page.line("\n" + text_at(body, "nextStep"), Colour::Dim);
}

std::string describe_entry(const Json& entry) {
  const auto& result = member(entry, "result");
  if (const auto& error = member(result, "error"); !error.is_null())
    return error.is_string() ? error.get<std::string>() : text_at(error, "message");
  std::vector<std::string> details;
  for (const auto& [key, value] : member(entry, "payload").items()) {
    const bool speaks_for_itself =
        key == "name" || key == "commitMessage" || key == "reason" || key == "decision";
    if (speaks_for_itself) return value.get<std::string>();
    if (key != "userRequestId")
      details.push_back(in_words(key) + (value == "true" ? "" : ": " + value.get<std::string>()));
  }
  for (const char* key : {"worktreePath", "leftovers", "savedCommits"}) {
    if (member(result, key).is_string()) details.push_back("kept in " + text_at(result, key));
  }
  if (result.contains("landing")) details.push_back(describe_landing(member(result, "landing")));
  if (!member(result, "conflicts").empty())
    details.push_back("conflicts in " + list_of(member(result, "conflicts")));
  return sys::join(details, "; ");
}

}  // namespace

void show_queue(Page& page, const Json& body) {
  std::vector<Row> rows(1);
  for (const char* heading : {"#", "TASK", "STATE", "NAME", "WORKSPACE", "WAITING ON"})
    rows.front().push_back({heading, Colour::Dim});
  for (const char* group : {"queue", "others"}) {
    for (const auto& task : member(body, group)) rows.push_back(task_row(task, text_at(body, "projectRoot")));
  }
  if (rows.size() > 1) return page.table(rows);
  page.line(body.contains("others")
                ? "There are no tasks. `control-room add NAME` makes one."
                : "The queue is empty. `control-room queue --all` also lists planned and finished tasks.");
}

void show_reviewed_files(Page& page, const Json& packet) {
  if (packet.contains("workspaceProblem"))
    return page.line("warning: " + text_at(packet, "workspaceProblem"), Colour::Yellow);
  if (!packet.contains("changedFiles")) return;
  const auto count = packet.value("changedFileCount", 0);
  page.line(count == 0 ? "No files changed."
                       : fmt::format("{} changed: {}", count, list_of(member(packet, "changedFiles"))));

  if (!member(packet, "commits").empty())
    page.line("These commits land as they are, unless the base has moved:");
  for (const auto& commit : member(packet, "commits")) {
    page.line(fmt::format("  {} {}: {}", ObjectId{text_at(commit, "commit")}.brief(),
                          text_at(commit, "subject"), list_of(member(commit, "files"))));
  }
  const auto& committed = member(packet, "preexistingFilesInCommit");
  const auto& undecided = member(packet, "undecidedFiles");
  auto left = Json::array();
  for (const auto& path : member(packet, "preexistingFiles")) {
    const auto is_in = [&](const Json& list) {
      return std::find(list.begin(), list.end(), path) != list.end();
    };
    if (!is_in(committed) && !is_in(undecided)) left.push_back(path);
  }
  if (!left.empty())
    page.line("Yours from before the task, left out of the commit: " + list_of(left), Colour::Yellow);
  if (!committed.empty())
    page.line("Committed whole, with your edits from before the task: " + list_of(committed), Colour::Yellow);
  const auto tell = [&](const char* key, const std::string& what, Colour colour) {
    if (!member(packet, key).empty()) page.line(what + ": " + list_of(member(packet, key)), colour);
  };
  tell("undecidedFiles", "Yours, and edited or no longer ignored; name each to --include or --exclude",
       Colour::Red);
  tell("excludedFiles", "Excluded from the commit", Colour::Plain);
  tell("ignoredSourceFiles", "New and ignored, so left out unless you name them to --include",
       Colour::Yellow);
  if (const auto& since = member(packet, "changedSinceLastReview"); since.is_array())
    page.line("Since the last review: " + (since.empty() ? "no change" : list_of(since)));
  tell("outOfScopeFiles", "Outside its card's scope", Colour::Yellow);
  tell("forbiddenFiles", "Forbidden, so it cannot land", Colour::Red);
  show_overlaps(page, member(packet, "overlaps"));
  tell("openConflicts", "Open conflicts", Colour::Red);
}

std::string describe_counts(const Json& counts) {
  std::vector<std::string> parts;
  for (const auto& [state, count] : counts.items()) {
    if (count != 0) parts.push_back(to_text(count) + " " + in_words(state));
  }
  return parts.empty() ? "none yet" : sys::join(parts, ", ");
}

void show_status(Page& page, const Json& body) {
  if (body.contains("movedFrom"))
    return page.line("This project was moved here from " + text_at(body, "movedFrom") +
                     ". `control-room init` relinks it.");
  if (member(body, "initialized") == false)
    return page.line("This repository is not a ControlRoom project. `control-room init` makes it one.");
  if (member(body, "task").is_object()) return show_task(page, body);

  std::vector<Row> rows{{{"Project", Colour::Dim}, {text_at(body, "projectRoot")}},
                        {{"Base", Colour::Dim}, {text_at(body, "baseBranch")}},
                        {{"Tasks", Colour::Dim}, {describe_counts(member(body, "stateCounts"))}}};
  if (body.contains("role"))
    rows.push_back({{"This thread", Colour::Dim}, {in_words(text_at(body, "role"))}});
  if (body.contains("missingWorkspaces"))
    rows.push_back(
        {{"Missing worktree", Colour::Dim}, {list_of(member(body, "missingWorkspaces")), Colour::Red}});
  page.table(rows);
}

void show_log(Page& page, const Json& body) {
  std::vector<Row> rows;
  for (const auto& entry : member(body, "events")) {
    const auto& result = member(entry, "result");
    auto what = result.contains("action") ? text_at(result, "action") : text_at(entry, "kind");
    if (what == "REJECTED" || result.is_null())
      what = text_at(entry, "kind") + (result.is_null() ? " (pending)" : " (rejected)");
    auto time = text_at(entry, "createdAt").substr(0, std::string_view("2027-01-02T07:19:14").size()) + "Z";
    rows.push_back({{std::move(time), Colour::Dim},
                    {text_at(entry, "taskId"), Colour::Bold},
                    {in_words(what), result.contains("error") ? Colour::Red : Colour::Plain},
                    {sys::shorten(describe_entry(entry), longest_cell), Colour::Dim}});
  }
  page.table(rows);
  if (rows.empty()) page.line("The log has no such entries.");
}

}  // namespace control_room::cli
