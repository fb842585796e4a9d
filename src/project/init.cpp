#include "control_room/project/init.hpp"

#include <algorithm>

#include "control_room/git/refs.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/project/base.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/project/saved_names.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/format.hpp"

namespace control_room {
namespace {

void require_usable_git(git::Repository& repository) {
  if (const auto version = git::program_version(); version < git::oldest_program_version) {
    throw Error(ErrorCode::GitTooOld, sys::format("This is Git {}.{}.", version.first, version.second),
                "Install Git 2.38 or later.");
  }
  // Among other things, this is where Git refuses a repository that belongs to someone else.
  if (repository.git(repository.primary(), {{"rev-parse", "--show-toplevel"}}) !=
      repository.primary().folder.string() + "\n") {
    throw Error(ErrorCode::UnsupportedRepository,
                "Git keeps this repository's working files elsewhere (core.worktree).",
                "Use ControlRoom in an ordinary clone.");
  }
}

Branch require_base(git::Repository& repository, const std::optional<Branch>& named) {
  const auto head = git::find_head_branch(repository.primary());
  if (!named && !head) {
    throw Error(ErrorCode::DetachedHead, "No branch is checked out, so there is none to use as the base.",
                "Switch to it, or name it with --base-branch.");
  }
  auto base = named ? *named : *head;
  if (base.name == "control-room" || base.name.starts_with("control-room/")) {
    throw Error(
        ErrorCode::InvalidArgument,
        "ControlRoom names its own branches control-room/..., so " + base.name + " cannot be the base.",
        "Name another with --base-branch.");
  }
  if (!git::is_valid_branch_name(base) || (base != head && git::find_ref(repository, base.ref()).empty())) {
    throw Error(ErrorCode::InvalidArgument, "There is no branch " + base.name + ".",
                "Name an existing local branch with --base-branch.");
  }
  return base;
}

void require_free_to_rebase(Project& project, git::Repository& repository) {
  if (git::find_ref(repository, project.base().ref()).empty()) return;  // it was renamed
  for (const auto& task : project.load_engaged_tasks()) {
    if (!is_active(task.state)) continue;
    throw Error(ErrorCode::BaseInUse,
                task.id.text() + " is at work on the base branch " + project.base().name + ".",
                "Approve or cancel it before choosing another base.");
  }
}

void relink(Project& project, git::Repository& repository, const InitRequest& request) {
  const auto& old = project.record();
  const bool new_base = request.base && *request.base != old.base;
  const bool new_console = !request.console_thread.empty() && request.console_thread != old.console_thread;
  if (new_base) require_base(repository, request.base);
  if (new_base) require_free_to_rebase(project, repository);
  if (!new_base && !new_console && old.root == project.root()) return;

  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  if (const auto task = new_console ? store.find_task_of_thread(request.console_thread) : std::nullopt) {
    throw Error(ErrorCode::ThreadRegistered,
                "That thread has the task " + task->id.text() + ", so it cannot be the console.",
                "Make a new thread for the console.");
  }
  project.save([&](ProjectRecord& record) {
    record.root = project.root();
    record.checkout_obstacle.clear();
    if (request.base) record.base = *request.base;
    if (new_console) record.console_thread = request.console_thread;
  });
  transaction.commit();
}

void repair_worktrees(Project& project) {
  const bool moved = project.record().root != project.root();
  auto broken = project.load_engaged_tasks();
  std::erase_if(broken, [&](const Task& task) {
    const auto folder = project.worktree_of(task.id);
    // A half-made worktree is settlement's to finish, and a .git folder is somebody's repository.
    return !task.has_workspace || task.mode == WorkspaceMode::Shared || !fs::is_directory(folder) ||
           fs::is_directory(folder / ".git") ||
           (!moved && (task.interrupted || git::find_worktree(project.primary(), folder)));
  });
  if (broken.empty()) return;
  const auto lock = GitLock::open(project);
  for (const auto& task : broken)
    git::repair_worktree(lock->repository(), project.worktree_of(task.id), worker_branch(task.id));
}

// A repository that was a project before, such as a copy, still has things named after its old tasks.
TaskId first_unused_id(const Location& location, git::Repository& repository) {
  std::vector<std::string> names;
  if (!sys::is_present(git::own_folder(location.primary))) return {1};
  for (const auto& prefix : {std::string(saved_refs_prefix), Branch{"control-room/"}.ref()}) {
    for (const auto& ref : git::list_refs(repository, prefix))
      names.push_back(ref.name.substr(prefix.size()));
  }
  for (const auto& folder :
       {leftovers_root(location.primary), worktree_folder(location.primary.folder, {1}).parent_path()}) {
    if (!fs::is_directory(folder)) continue;
    for (const auto& item : fs::directory_iterator(folder)) names.push_back(item.path().filename().string());
  }
  TaskId last;
  for (const auto& name : names) last = std::max(last, task_named_by(name).value_or(last));
  return {last.number + 1};
}

}  // namespace

Initialization initialize(const Location& location, const InitRequest& request) {
  if (location.in_foreign_worktree) {
    throw Error(ErrorCode::ForeignWorktree, "This folder is in a linked worktree.",
                "Run `control-room init` in the primary checkout, " + location.primary.folder.string() + ".");
  }
  git::Repository repository(location.primary);
  require_usable_git(repository);

  const auto former = fs::exists(location.database()) ? std::nullopt : find_former_root(location);
  if (former) {
    fs::rename(state_folder(location.state_root, *former), location.database().parent_path());
    sys::fault_point("state moved");
  }
  auto project = Project::find(location, Access::Write);
  bool created = false;
  if (!project) {
    const auto base = require_base(repository, request.base);
    const auto first_task = first_unused_id(location, repository);
    remember_root(location.primary);
    created = store::Store::create(location.database(),
                                   {location.primary.folder, request.console_thread, base, first_task});
    project = Project::require(location, Access::Write);
  }
  repair_worktrees(*project);
  remember_root(location.primary);
  relink(*project, repository, request);
  auto base_commit = require_base_exists(*project, repository);
  return {std::move(*project), created, former, std::move(base_commit)};
}

}  // namespace control_room
