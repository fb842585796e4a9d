// Every error code. The names are part of the interface and are stored in the log, so none is ever changed
// or removed.
#pragma once

#include <optional>
#include <string_view>

namespace control_room {

// What callers need to know about an error in order to handle it.
enum class ErrorCategory {
  Usage,         // the command line is malformed
  BadInput,      // a value in it is not acceptable
  Forbidden,     // this caller may not do that
  NotFound,      // there is no such task, agent, route, ...
  NoRepository,  // the folder is not in a repository that we can use
  FixableWork,   // something is wrong with a task's files, which its agent can fix
  Refused,       // any other reason why it cannot be done now
  Storage,       // the database failed, so the whole command stops and no task is blamed
  Internal,      // a bug
};

// clang-format off
#define CONTROL_ROOM_ERROR_CODES(CODE) \
  CODE(AgentAtWork, "AGENT_AT_WORK", Refused) \
  CODE(AgentFailed, "AGENT_FAILED", Refused) \
  CODE(AgentPaused, "AGENT_PAUSED", Refused) \
  CODE(AlreadyLanding, "ALREADY_LANDING", Refused) \
  CODE(ApprovalWithdrawn, "APPROVAL_WITHDRAWN", Refused) \
  CODE(BadHooksFile, "BAD_HOOKS_FILE", Refused) \
  CODE(BadToken, "BAD_TOKEN", Refused) \
  CODE(BaseBusy, "BASE_BUSY", Refused) \
  CODE(BaseInUse, "BASE_IN_USE", Refused) \
  CODE(BaseKeepsMoving, "BASE_KEEPS_MOVING", Refused) \
  CODE(BaseMissing, "BASE_MISSING", Refused) \
  CODE(BranchInUse, "BRANCH_IN_USE", Refused) \
  CODE(Busy, "BUSY", Refused) \
  CODE(CannotCarry, "CANNOT_CARRY", Refused) \
  CODE(CannotListen, "CANNOT_LISTEN", Refused) \
  CODE(CannotStart, "CANNOT_START", Refused) \
  CODE(CannotUndo, "CANNOT_UNDO", Refused) \
  CODE(ChangedSinceReview, "CHANGED_SINCE_REVIEW", Refused) \
  CODE(CheckoutBusy, "CHECKOUT_BUSY", Refused) \
  CODE(ChecksRunning, "CHECKS_RUNNING", Refused) \
  CODE(CheckFailed, "CHECK_FAILED", FixableWork) \
  CODE(CheckInterrupted, "CHECK_INTERRUPTED", Refused) \
  CODE(CodexFailed, "CODEX_FAILED", Refused) \
  CODE(CodexRefused, "CODEX_REFUSED", Refused) \
  CODE(CommitFailed, "COMMIT_FAILED", Refused) \
  CODE(ConsoleThread, "CONSOLE_THREAD", Refused) \
  CODE(DependenciesPending, "DEPENDENCIES_PENDING", Refused) \
  CODE(DependencyCanceled, "DEPENDENCY_CANCELED", Refused) \
  CODE(DependencyCycle, "DEPENDENCY_CYCLE", Refused) \
  CODE(DetachedHead, "DETACHED_HEAD", Refused) \
  CODE(DocumentsOutOfSync, "DOCUMENTS_OUT_OF_SYNC", Refused) \
  CODE(EventKeyReused, "EVENT_KEY_REUSED", Refused) \
  CODE(FaultFound, "FAULT_FOUND", Refused) \
  CODE(FilesInTheWay, "FILES_IN_THE_WAY", Refused) \
  CODE(FileSystem, "FILE_SYSTEM", Refused) \
  CODE(ForbiddenPaths, "FORBIDDEN_PATHS", Refused) \
  CODE(ForeignHost, "FOREIGN_HOST", Refused) \
  CODE(ForeignOrigin, "FOREIGN_ORIGIN", Refused) \
  CODE(ForeignWorktree, "FOREIGN_WORKTREE", Refused) \
  CODE(GitFailed, "GIT_FAILED", Refused) \
  CODE(GitLocked, "GIT_LOCKED", Refused) \
  CODE(GitTooOld, "GIT_TOO_OLD", Refused) \
  CODE(HookAddedFiles, "HOOK_ADDED_FILES", Refused) \
  CODE(IntegrationConflict, "INTEGRATION_CONFLICT", FixableWork) \
  CODE(Internal, "INTERNAL", Internal) \
  CODE(InvalidArgument, "INVALID_ARGUMENT", BadInput) \
  CODE(MentalModelRequired, "MENTAL_MODEL_REQUIRED", Refused) \
  CODE(NestedRepository, "NESTED_REPOSITORY", Refused) \
  CODE(NothingToReview, "NOTHING_TO_REVIEW", Refused) \
  CODE(NotifyFailed, "NOTIFY_FAILED", Refused) \
  CODE(NotARepository, "NOT_A_REPOSITORY", NoRepository) \
  CODE(NotConfirmed, "NOT_CONFIRMED", Refused) \
  CODE(NotFinished, "NOT_FINISHED", Refused) \
  CODE(NotInitialized, "NOT_INITIALIZED", Refused) \
  CODE(NotOurs, "NOT_OURS", Refused) \
  CODE(NotPermitted, "NOT_PERMITTED", Forbidden) \
  CODE(NotReviewed, "NOT_REVIEWED", Refused) \
  CODE(NotTheWorktree, "NOT_THE_WORKTREE", Refused) \
  CODE(NotTypedByUser, "NOT_TYPED_BY_USER", Refused) \
  CODE(NoChecks, "NO_CHECKS", Refused) \
  CODE(NoHome, "NO_HOME", Refused) \
  CODE(NoNotify, "NO_NOTIFY", Refused) \
  CODE(NoSuchConflict, "NO_SUCH_CONFLICT", Refused) \
  CODE(NoThread, "NO_THREAD", Refused) \
  CODE(NoToken, "NO_TOKEN", Refused) \
  CODE(NoWorkspace, "NO_WORKSPACE", Refused) \
  CODE(OperationInProgress, "OPERATION_IN_PROGRESS", FixableWork) \
  CODE(PositionOutOfRange, "POSITION_OUT_OF_RANGE", Refused) \
  CODE(ProgramMissing, "PROGRAM_MISSING", Refused) \
  CODE(ProjectMoved, "PROJECT_MOVED", Refused) \
  CODE(RefMoved, "REF_MOVED", Refused) \
  CODE(RequestWithdrawn, "REQUEST_WITHDRAWN", Refused) \
  CODE(StaleApproval, "STALE_APPROVAL", Refused) \
  CODE(StaleRequest, "STALE_REQUEST", Refused) \
  CODE(StateBusy, "STATE_BUSY", Storage) \
  CODE(StateDamaged, "STATE_DAMAGED", Storage) \
  CODE(StateFailed, "STATE_FAILED", Storage) \
  CODE(StateNeedsConversion, "STATE_NEEDS_CONVERSION", Storage) \
  CODE(StateNotWritable, "STATE_NOT_WRITABLE", Storage) \
  CODE(StateTooNew, "STATE_TOO_NEW", Storage) \
  CODE(StateUnknown, "STATE_UNKNOWN", Storage) \
  CODE(StillOpen, "STILL_OPEN", Refused) \
  CODE(SubjectRequired, "SUBJECT_REQUIRED", Refused) \
  CODE(SubmoduleEdited, "SUBMODULE_EDITED", Refused) \
  CODE(TaskRequired, "TASK_REQUIRED", Refused) \
  CODE(ThreadExcluded, "THREAD_EXCLUDED", Refused) \
  CODE(ThreadRegistered, "THREAD_REGISTERED", Refused) \
  CODE(TooLarge, "TOO_LARGE", Refused) \
  CODE(TurnInProgress, "TURN_IN_PROGRESS", Refused) \
  CODE(UndecidedFiles, "UNDECIDED_FILES", Refused) \
  CODE(UnknownAgent, "UNKNOWN_AGENT", NotFound) \
  CODE(UnknownCommand, "UNKNOWN_COMMAND", NotFound) \
  CODE(UnknownDecision, "UNKNOWN_DECISION", NotFound) \
  CODE(UnknownEvent, "UNKNOWN_EVENT", NotFound) \
  CODE(UnknownFact, "UNKNOWN_FACT", NotFound) \
  CODE(UnknownProject, "UNKNOWN_PROJECT", NotFound) \
  CODE(UnknownRoute, "UNKNOWN_ROUTE", NotFound) \
  CODE(UnknownSchedule, "UNKNOWN_SCHEDULE", NotFound) \
  CODE(UnknownTask, "UNKNOWN_TASK", NotFound) \
  CODE(UnknownThread, "UNKNOWN_THREAD", NotFound) \
  CODE(UnmergedPaths, "UNMERGED_PATHS", FixableWork) \
  CODE(UnresolvedConflicts, "UNRESOLVED_CONFLICTS", FixableWork) \
  CODE(UnsafeFile, "UNSAFE_FILE", Refused) \
  CODE(UnsupportedRepository, "UNSUPPORTED_REPOSITORY", NoRepository) \
  CODE(Usage, "USAGE", Usage) \
  CODE(WorkspaceChanged, "WORKSPACE_CHANGED", Refused) \
  CODE(WorkspaceMissing, "WORKSPACE_MISSING", Refused) \
  CODE(WorkMissing, "WORK_MISSING", Refused) \
  CODE(WrongBranch, "WRONG_BRANCH", FixableWork) \
  CODE(WrongState, "WRONG_STATE", Refused)
// clang-format on

#define CONTROL_ROOM_ENUMERATOR(code, ...) code,
enum class ErrorCode { CONTROL_ROOM_ERROR_CODES(CONTROL_ROOM_ENUMERATOR) };

std::string_view name_of(ErrorCode code);
ErrorCategory category_of(ErrorCode code);
std::optional<ErrorCode> parse_error_code(std::string_view name);

}  // namespace control_room
