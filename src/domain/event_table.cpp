#include "control_room/domain/event_table.hpp"

#include "control_room/domain/input.hpp"

namespace control_room {
namespace {

using enum TaskState;
using enum Presence;
using Kind = EventKind;

FieldSpec text_field(std::string_view key, std::string_view option, Presence presence,
                     std::string_view help) {
  return {key, option, FieldType::Text, presence, help, limits::text};
}

FieldSpec choice_field(std::string_view key, std::string_view option, Presence presence,
                       std::string_view help, std::string_view choices) {
  return {key, option, FieldType::Choice, presence, help, 0, choices};
}

FieldSpec dependency_field(std::string_view everyday_option, std::string_view help) {
  return {"dependencyTaskId", "--depends-on", FieldType::Task, Required, help, 0, "", everyday_option};
}

FieldSpec for_one_task(FieldSpec field) {
  field.is_for_one_task = true;
  return field;
}

FieldSpec subject_field(Presence presence, std::string_view help) {
  return {
      "commitMessage", "--commit-message", FieldType::Line, presence, help, limits::subject, "", "", "-m"};
}

constexpr FieldSpec after{"afterTaskId", "--after", FieldType::Place, Optional,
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

constexpr FieldSpec skip_checks{.key = "skipChecks",
                                .option = "--skip-checks",
                                .type = FieldType::Flag,
                                .help = "Land without the checks; from a terminal only",
                                .terminal_only = true};

// In the order of the enum.
// clang-format off
std::vector<EventSpec> build_specs() {
  const std::vector<FieldSpec> approval{
      user_request,
      for_one_task(subject_field(RequiredInProtocol, "The commit's subject; by default, the one proposed at review")),
      for_one_task(preexisting), for_one_task(include), for_one_task(exclude),
      for_one_task({"tree", "--tree", FieldType::Line, Optional,
                    "Refuse unless the change is still this tree, as `diff --json` gave it", limits::key}),
      skip_checks};
  return {
    {Kind::Enqueue, "ENQUEUE_REQUESTED", "request-enqueue", "enqueue", "",
     "Put a task at the end of the queue", "enqueue T3 --after T1",
     {.arranges_queue = true, .is_action = true, .starts_agent = true, .takes_several = true},
     {Planning, Queued, Blocked}, {},
     {after, {"isolated", "--isolated", FieldType::Flag, Optional, "When its turn comes, start it in a worktree of its own"}}},
    {Kind::Plan, "PLANNING_REQUESTED", "request-planning", "plan", "",
     "Take a waiting task out of the queue", "plan T3",
     {.arranges_queue = true, .is_action = true},
     {Queued, Blocked}, {}, {}},
    {Kind::Run, "RUN_NOW_REQUESTED", "request-run-now", "run", "",
     "Start a task now, in the shared checkout", "run T3",
     {.arranges_queue = true, .is_action = true, .starts_agent = true, .needs_git_work = true},
     {Planning, Queued}, {Running}, {}},
    {Kind::RunIsolated, "RUN_ISOLATED_NOW_REQUESTED", "request-run-isolated-now", "run", "--isolated",
     "Start a task now, in a worktree of its own", "run T3 --isolated",
     {.arranges_queue = true, .starts_agent = true, .needs_git_work = true},
     {Planning, Queued}, {Running}, {}},
    {Kind::Move, "MOVE_REQUESTED", "request-move", "move", "",
     "Change a queued task's place", "move T3 --first",
     {.arranges_queue = true, .is_action = true},
     {Queued}, {},
     {{"first", "--first", FieldType::Flag, Optional, "Make it the next to start"},
      {"position", "--position", FieldType::Position, Optional, "Its place among the waiting tasks, from 1"},
      {"beforeTaskId", "--before", FieldType::Place, Optional, "Place it right before this task"}, after}},
    {Kind::AddDependency, "DEPENDENCY_ADD_REQUESTED", "request-dependency-add", "depend", "",
     "Make a task wait until another is done", "depend T3 --on T1",
     {.arranges_queue = true, .is_action = true},
     {Planning, Queued, Paused, Blocked}, {},
     {dependency_field("--on", "The task that must be done first")}},
    {Kind::RemoveDependency, "DEPENDENCY_REMOVE_REQUESTED", "request-dependency-remove", "depend", "--remove",
     "Stop a task from waiting for another", "depend T3 --remove T1",
     {.arranges_queue = true, .starts_agent = true},
     {Planning, Queued, Running, Review, Approved, Paused, Blocked}, {},
     {dependency_field("--remove", "The task that it should no longer wait for")}},
    {Kind::Ask, "USER_INPUT_REQUESTED", "request-user-input", "ask", "",
     "Mark a running task as waiting for the user's answer", "ask T3 --question 'Keep the old format?'",
     {.is_for_agents = true},
     {Running}, {},
     {text_field("question", "--question", Optional, "What it asks, for the inbox and notifications")}},
    {Kind::Answered, "USER_INPUT_RECEIVED", "request-user-response", "answered", "",
     "Clear the mark that ask set", "answered T3",
     {.is_action = true, .is_for_agents = true, .starts_agent = true},
     {Running}, {}, {}},
    {Kind::Model, "MENTAL_MODEL_RECORDED", "record-mental-model", "model", "",
     "Record a task's mental model, or the fields of it that changed", "model T3 --approach 'Log at the service layer'",
     {.is_for_agents = true},
     {Planning, Queued, Running, Review}, {},
     {text_field("currentState", "--current-state", RequiredInProtocol, "How things work today"),
      text_field("desiredOutcome", "--desired-outcome", RequiredInProtocol, "What will be true afterwards"),
      text_field("approach", "--approach", RequiredInProtocol, "How to get there"),
      text_field("affectedAreas", "--affected-areas", RequiredInProtocol, "The parts of the project that change"),
      text_field("invariants", "--invariants", RequiredInProtocol, "What must stay true"),
      text_field("nonGoals", "--non-goals", RequiredInProtocol, "What is left alone on purpose"),
      text_field("verification", "--verification", RequiredInProtocol, "How the result is checked")}},
    {Kind::Decide, "DECISION_RECORDED", "record-decision", "decide", "",
     "Add to a task's decision log",
     "decide T3 --decision 'Use one table' --rationale 'Simpler' --confidence high --impact low --evidence 'schema.sql'",
     {.is_for_agents = true},
     {Planning, Queued, Running, Review}, {},
     {text_field("decision", "--decision", Required, "What was decided"),
      text_field("rationale", "--rationale", Required, "Why"),
      choice_field("confidence", "--confidence", Required, "How sure it is", "low|medium|high"),
      choice_field("impact", "--impact", Required, "How much it shapes the result", "low|medium|high"),
      text_field("evidence", "--evidence", Required, "What supports it"),
      choice_field("status", "--status", RequiredInProtocol, "Whether it is settled", "active|unresolved"),
      text_field("alternatives", "--alternatives", Optional, "What else was considered"),
      text_field("uncertainty", "--uncertainty", Optional, "What is still unknown"),
      {"supersedesDecisionId", "--supersedes", FieldType::Line, Optional, "The decision that this replaces, as D001",
       limits::key}}},
    {Kind::Review, "REVIEW_REQUESTED", "request-review", "review", "",
     "Present a task's work for approval", "review T3 -m 'Add an audit log for permission changes'",
     {.is_action = true},
     {Running, Review}, {},
     {text_field("summary", "--summary", Optional, "The outcome, and how it was verified"),
      subject_field(Optional, "The subject to propose for the commit"), preexisting, include, exclude}},
    {Kind::Rework, "REWORK_REQUESTED", "request-rework", "rework", "",
     "Send a task back to running, withdrawing any approval", "rework T3 --summary 'Cover deletions too'",
     {.is_action = true, .starts_agent = true},
     {Review, Running, Approved, Blocked}, {},
     {text_field("summary", "--summary", Optional, "What must change, or an answer; its worker is told, and a blocked task resumes")}},
    {Kind::Approve, "APPROVAL_REQUESTED", "request-approve", "approve", "",
     "Commit a task's work and land it on the base branch", "approve T3 -m 'Add an audit log for permission changes'",
     {.is_action = true, .needs_user = true, .needs_git_work = true, .takes_several = true},
     {Review, Running}, {Approved, Done}, approval},
    {Kind::ApproveAndPause, "APPROVAL_AND_PAUSE_REQUESTED", "request-approve-and-pause", "approve", "--pause",
     "Land the work so far, and pause the task", "approve T3 --pause",
     {.needs_user = true, .needs_git_work = true},
     {Review, Running}, {Approved, Paused}, approval},
    {Kind::Cancel, "CANCEL_REQUESTED", "request-cancel", "cancel", "",
     "Cancel a task, keeping any work that it did", "cancel T3",
     {.is_action = true, .needs_user = true, .needs_git_work = true, .takes_several = true},
     {Planning, Queued, Running, Review, Approved, Paused, Blocked}, {Canceled}, {user_request}},
    {Kind::Exclude, "EXCLUSION_REQUESTED", "request-exclude", "leave", "",
     "Take a thread out of ControlRoom, canceling its task", "leave T3 --reason 'Only a question'",
     {.needs_user = true},
     {Planning, Queued, Canceled}, {},
     {user_request, {"exclusionReason", "--reason", FieldType::Text, RequiredInProtocol, "Why", limits::key}}},
    {Kind::Block, "BLOCKED_REPORTED", "request-block", "block", "",
     "Set a task aside until it is resumed", "block T3 --reason 'Needs an API key'",
     {.is_action = true, .is_for_agents = true},
     {Queued, Running, Review, Approved}, {Blocked},
     {{"reason", "--reason", FieldType::Text, Required, "What it is waiting for", limits::block_reason}}},
    {Kind::Resume, "RESUME_REQUESTED", "", "resume", "",
     "Unblock a task, or return a paused one to planning", "resume T3",
     {.is_action = true, .starts_agent = true, .needs_git_work = true, .takes_several = true},
     {Blocked, Paused}, {}, {}},
    {Kind::Reopen, "REOPEN_REQUESTED", "", "reopen", "",
     "Return a done or canceled task to planning", "reopen T3",
     {.is_action = true},
     {Done, Canceled}, {}, {}},
    {Kind::Sync, "SYNC_REQUESTED", "", "sync", "",
     "Bring a task's workspace onto the latest base", "sync T3",
     {.is_action = true, .is_for_agents = true, .needs_git_work = true},
     {Running, Review}, {}, {}},
    {Kind::Resolve, "RESOLVE_REQUESTED", "", "resolve", "",
     "Accept a conflicted file as it now stands", "resolve --task T3 assets/logo.png",
     {.is_for_agents = true, .needs_git_work = true},
     {Running, Review}, {},
     {{"path", "PATH", FieldType::Path, Required, "The file, as the conflict named it"}}},
    {Kind::Card, "CARD_RECORDED", "", "card", "",
     "Show a task's card, or set fields of it", "card T3 --goal 'Log permission changes' --allow 'src/**' --forbid '*.lock'",
     {.starts_agent = true},
     {Planning, Queued, Running, Review, Paused, Blocked}, {},
     {text_field("goal", "--goal", Optional, "What the task is for"),
      {"read", "--read", FieldType::References, Optional, "Something to read first; repeats"},
      {"allow", "--allow", FieldType::Globs, Optional, "Files that it may change; repeats, and '' clears"},
      {"forbid", "--forbid", FieldType::Globs, Optional, "Files that it must not change; repeats, and '' clears"},
      {"doneWhen", "--done-when", FieldType::Lines, Optional, "A sign that it is finished; repeats"}}},
    {Kind::Undo, "UNDO_REQUESTED", "", "undo", "",
     "Take a landing back with a new commit, and return the task to review", "undo T3",
     {.is_action = true, .needs_user = true, .needs_git_work = true},
     {Done, Paused}, {},
     {subject_field(Optional, "The new commit's subject; by default, as `git revert` would have it"), skip_checks}},
  };
}
// clang-format on

}  // namespace

const std::vector<EventSpec>& event_specs() {
  static const auto specs = build_specs();
  return specs;
}

const EventSpec& spec_of(EventKind kind) { return event_specs().at(static_cast<std::size_t>(kind)); }

const EventSpec* find_event_spec(std::string_view name) {
  for (const auto& spec : event_specs()) {
    if (spec.name == name) return &spec;
  }
  return nullptr;
}

}  // namespace control_room
