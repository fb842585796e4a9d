#include "control_room/domain/events.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "control_room/domain/card.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

using enum TaskState;
using enum Need;
using Kind = EventKind;

FieldSpec text(std::string_view key, std::string_view option, Need need, std::string_view help) {
  return {key, option, FieldType::Text, need, help, limits::text};
}

FieldSpec choice(std::string_view key, std::string_view option, Need need, std::string_view help,
                 std::string_view choices) {
  return {key, option, FieldType::Choice, need, help, 0, choices};
}

FieldSpec dependency(std::string_view everyday_option, std::string_view help) {
  return {"dependencyTaskId", "--depends-on", FieldType::Task, Required, help, 0, "", everyday_option};
}

FieldSpec subject(Need need, std::string_view help) {
  return {"commitMessage", "--commit-message", FieldType::Line, need, help, limits::subject};
}

constexpr FieldSpec after{"afterTaskId", "--after", FieldType::Task, Optional,
                          "Place it right after this task"};
constexpr FieldSpec user_request{"userRequestId",
                                 "--user-request-id",
                                 FieldType::Line,
                                 RequiredInProtocol,
                                 "Names the user's message that asked for this",
                                 limits::key};
constexpr FieldSpec preexisting{"includePreexisting", "--include-preexisting", FieldType::Flag, Optional,
                                "Also commit what was uncommitted before the task started"};

constexpr FieldSpec include{
    "include", "--include", FieldType::Paths, Optional,
    "Commit this file or folder, though it is ignored or was yours before the task; repeats"};
constexpr FieldSpec exclude{"exclude", "--exclude", FieldType::Paths, Optional,
                            "Leave this file or folder out of the commit; repeats"};

// clang-format off
std::vector<EventSpec> build_specs() {
  const std::vector<FieldSpec> approval{
      user_request, subject(RequiredInProtocol, "The commit's subject; by default, the one proposed at review"),
      preexisting, include, exclude,
      {"tree", "--tree", FieldType::Line, Optional, "Refuse unless the change is still this tree, as `diff --json` gave it", limits::key},
      {"skipChecks", "--skip-checks", FieldType::Flag, Optional, "Land without the checks; from a terminal only"}};
  return {
    {Kind::Enqueue, "ENQUEUE_REQUESTED", "request-enqueue", "enqueue", "",
     "Put a task at the end of the queue", "enqueue T3 --after T1", {Planning, Queued, Blocked}, {after}},
    {Kind::Plan, "PLANNING_REQUESTED", "request-planning", "plan", "",
     "Take a waiting task out of the queue", "plan T3", {Queued, Blocked}, {}},
    {Kind::Run, "RUN_NOW_REQUESTED", "request-run-now", "run", "",
     "Start a task now, in the shared checkout", "run T3", {Planning, Queued, Running}, {}},
    {Kind::RunIsolated, "RUN_ISOLATED_NOW_REQUESTED", "request-run-isolated-now", "run", "--isolated",
     "Start a task now, in a worktree of its own", "run T3 --isolated", {Planning, Queued, Running}, {}},
    {Kind::Move, "MOVE_REQUESTED", "request-move", "move", "",
     "Change a queued task's place", "move T3 --first", {Queued},
     {{"first", "--first", FieldType::Flag, Optional, "Make it the next to start"},
      {"position", "--position", FieldType::Position, Optional, "Its place among the waiting tasks, from 1"},
      {"beforeTaskId", "--before", FieldType::Task, Optional, "Place it right before this task"}, after}},
    {Kind::AddDependency, "DEPENDENCY_ADD_REQUESTED", "request-dependency-add", "depend", "",
     "Make a task wait until another is done", "depend T3 --on T1", {Planning, Queued, Paused, Blocked},
     {dependency("--on", "The task that must be done first")}},
    {Kind::RemoveDependency, "DEPENDENCY_REMOVE_REQUESTED", "request-dependency-remove", "depend", "--remove",
     "Stop a task from waiting for another", "depend T3 --remove T1", {Planning, Queued, Paused, Blocked},
     {dependency("--remove", "The task that it should no longer wait for")}},
    {Kind::Ask, "USER_INPUT_REQUESTED", "request-user-input", "ask", "",
     "Mark a running task as waiting for the user's answer", "ask T3 --question 'Keep the old format?'", {Running},
     {text("question", "--question", Optional, "What it asks, for the inbox and notifications")}},
    {Kind::Answered, "USER_INPUT_RECEIVED", "request-user-response", "answered", "",
     "Clear the mark that ask set", "answered T3", {Running}, {}},
    {Kind::Model, "MENTAL_MODEL_RECORDED", "record-mental-model", "model", "",
     "Record a task's mental model, or the fields of it that changed", "model T3 --approach 'Log at the service layer'",
     {Planning, Queued, Running, Review},
     {text("currentState", "--current-state", RequiredInProtocol, "How things work today"),
      text("desiredOutcome", "--desired-outcome", RequiredInProtocol, "What will be true afterwards"),
      text("approach", "--approach", RequiredInProtocol, "How to get there"),
      text("affectedAreas", "--affected-areas", RequiredInProtocol, "The parts of the project that change"),
      text("invariants", "--invariants", RequiredInProtocol, "What must stay true"),
      text("nonGoals", "--non-goals", RequiredInProtocol, "What is left alone on purpose"),
      text("verification", "--verification", RequiredInProtocol, "How the result is checked")}},
    {Kind::Decide, "DECISION_RECORDED", "record-decision", "decide", "",
     "Add to a task's decision log",
     "decide T3 --decision 'Use one table' --rationale 'Simpler' --confidence high --impact low --evidence 'schema.sql'",
     {Planning, Queued, Running, Review},
     {text("decision", "--decision", Required, "What was decided"),
      text("rationale", "--rationale", Required, "Why"),
      choice("confidence", "--confidence", Required, "How sure it is", "low|medium|high"),
      choice("impact", "--impact", Required, "How much it shapes the result", "low|medium|high"),
      text("evidence", "--evidence", Required, "What supports it"),
      choice("status", "--status", RequiredInProtocol, "Whether it is settled", "active|unresolved"),
      text("alternatives", "--alternatives", Optional, "What else was considered"),
      text("uncertainty", "--uncertainty", Optional, "What is still unknown"),
      {"supersedesDecisionId", "--supersedes", FieldType::Line, Optional, "The decision that this replaces, as D001",
       limits::key}}},
    {Kind::Review, "REVIEW_REQUESTED", "request-review", "review", "",
     "Present a task's work for approval", "review T3 -m 'Add an audit log for permission changes'", {Running, Review},
     {text("summary", "--summary", Optional, "The outcome, and how it was verified"),
      subject(Optional, "The subject to propose for the commit"), preexisting, include, exclude}},
    {Kind::Rework, "REWORK_REQUESTED", "request-rework", "rework", "",
     "Send a task back to running, withdrawing any approval", "rework T3 --summary 'Cover deletions too'",
     {Review, Running, Approved, Blocked},
     {text("summary", "--summary", Optional, "What must change, or an answer; its worker is told, and a blocked task resumes")}},
    {Kind::Approve, "APPROVAL_REQUESTED", "request-approve", "approve", "",
     "Commit a task's work and land it on the base branch", "approve T3 -m 'Add an audit log for permission changes'",
     {Review, Running, Approved, Done}, approval},
    {Kind::ApproveAndPause, "APPROVAL_AND_PAUSE_REQUESTED", "request-approve-and-pause", "approve", "--pause",
     "Land the work so far, and pause the task", "approve T3 --pause", {Review, Running, Approved, Paused}, approval},
    {Kind::Cancel, "CANCEL_REQUESTED", "request-cancel", "cancel", "",
     "Cancel a task, keeping any work that it did", "cancel T3",
     {Planning, Queued, Running, Review, Approved, Paused, Blocked, Canceled}, {user_request}},
    {Kind::Exclude, "EXCLUSION_REQUESTED", "request-exclude", "leave", "",
     "Take a thread out of ControlRoom, canceling its task", "leave T3 --reason 'Only a question'",
     {Planning, Queued, Canceled},
     {user_request, {"exclusionReason", "--reason", FieldType::Text, RequiredInProtocol, "Why", limits::key}}},
    {Kind::Block, "BLOCKED_REPORTED", "request-block", "block", "",
     "Set a task aside until it is resumed", "block T3 --reason 'Needs an API key'",
     {Queued, Running, Review, Approved, Blocked},
     {{"reason", "--reason", FieldType::Text, Required, "What it is waiting for", limits::block_reason}}},
    {Kind::Resume, "RESUME_REQUESTED", "", "resume", "",
     "Unblock a task, or return a paused one to planning", "resume T3", {Blocked, Paused}, {}},
    {Kind::Reopen, "REOPEN_REQUESTED", "", "reopen", "",
     "Return a done or canceled task to planning", "reopen T3", {Done, Canceled}, {}},
    {Kind::Sync, "SYNC_REQUESTED", "", "sync", "",
     "Bring a task's workspace onto the latest base", "sync T3", {Running, Review}, {}},
    {Kind::Resolve, "RESOLVE_REQUESTED", "", "resolve", "",
     "Accept a conflicted file as it now stands", "resolve --task T3 assets/logo.png", {Running, Review},
     {{"path", "PATH", FieldType::Path, Required, "The file, as the conflict named it"}}},
    {Kind::Card, "CARD_RECORDED", "", "card", "",
     "Show a task's card, or set fields of it", "card T3 --goal 'Log permission changes' --allow 'src/**' --forbid '*.lock'",
     {Planning, Queued, Running, Review, Paused, Blocked},
     {text("goal", "--goal", Optional, "What the task is for"),
      {"read", "--read", FieldType::Lines, Optional, "Something to read first; repeats"},
      {"allow", "--allow", FieldType::Globs, Optional, "Files that it may change; repeats, and '' clears"},
      {"forbid", "--forbid", FieldType::Globs, Optional, "Files that it must not change; repeats, and '' clears"},
      {"doneWhen", "--done-when", FieldType::Lines, Optional, "A sign that it is finished; repeats"}}},
  };
}
// clang-format on

// A file name may hold any bytes, and the event log holds text.
std::string require_path(std::string_view label, std::string_view value) {
  return require_line(label, sys::printable(value), limits::text);
}

std::string require_list(const FieldSpec& field, std::string_view label, std::string_view value) {
  if (sys::trim(value).empty()) return "";
  const auto text = require_text(label, value, limits::text);
  std::vector<std::string> items;
  for (const auto line : sys::split(text, '\n')) {
    items.push_back(field.type == FieldType::Globs ? require_glob(label, line)
                                                   : require_line(label, line, limits::text));
  }
  return sys::join(items, "\n");
}

}  // namespace

const std::vector<EventSpec>& event_specs() {
  static const auto specs = build_specs();
  return specs;
}

const EventSpec& spec_of(EventKind kind) {
  const auto& specs = event_specs();
  return *std::find_if(specs.begin(), specs.end(), [&](const EventSpec& spec) { return spec.kind == kind; });
}

const EventSpec* find_event_spec(std::string_view name) {
  for (const auto& spec : event_specs()) {
    if (spec.name == name) return &spec;
  }
  return nullptr;
}

std::string require_field(const FieldSpec& field, std::string_view label, std::string_view value) {
  switch (field.type) {
    case FieldType::Line:
      return require_line(label, value, field.limit);
    case FieldType::Text:
      return field.key == "goal" && value.empty() ? "" : require_text(label, value, field.limit);
    case FieldType::Task:
      return TaskId::require(value).text();
    case FieldType::Lines:
    case FieldType::Globs:
      return require_list(field, label, value);
    case FieldType::Paths: {
      std::vector<std::string> paths;
      for (const auto path : sys::split(value, '\n')) paths.push_back(require_path(label, path));
      return paths.empty() ? require_path(label, "") : sys::join(paths, "\n");
    }
    case FieldType::Flag:
      return "true";
    case FieldType::Path:
      return require_path(label, value);
    case FieldType::Position:
      if (const auto position = parse_positive(sys::trim(value))) return std::to_string(*position);
      throw Error("INVALID_ARGUMENT", fmt::format("{} must be a whole number from 1 up.", label),
                  "`control-room queue` shows the positions.");
    case FieldType::Choice:
      break;
  }
  auto chosen = sys::ascii_lower(sys::trim(value));
  const auto choices = sys::split(field.choices, '|');
  if (std::find(choices.begin(), choices.end(), chosen) != choices.end()) return chosen;
  throw Error("INVALID_ARGUMENT", fmt::format("{} cannot be '{}'.", label, sys::echo(value)),
              sys::suggest(chosen, choices) + "Choose one of " + std::string(field.choices) + ".");
}

}  // namespace control_room
