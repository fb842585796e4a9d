#include "control_room/engine/task_change.hpp"

#include "approval_guards.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {

namespace {

TaskDiff compare(git::Repository& repository, const git::Checkout& checkout, const ObjectId& parent,
                 const ObjectId& from, const ObjectId& to, DiffForm form) {
  TaskDiff diff{parent, git::stored_tree(repository, to),
                git::paths_of(git::diff_trees(repository, from, to))};
  diff.text = repository.git(
      checkout, {.arguments = {"diff", "--no-color", "--no-ext-diff", "--src-prefix=a/", "--dst-prefix=b/",
                               "--ignore-submodules=none", form == DiffForm::Patch ? "--patch" : "--stat",
                               git::stored_tree(repository, from).hex, diff.tree.hex, "--"},
                 .settings = {"core.quotePath=false"}});
  return diff;
}

}  // namespace

void record_revision(Project& project, const Task& task) {
  git::Repository repository(project.primary(), git::ForAdding{});
  record_own_change(project, repository, task);
}

Objections find_objections(Project& project, const Task& task) {
  require_steady_workspace(project, task);
  git::Repository repository(project.primary());
  const auto change = read_own_change(project, repository, task, load_selection(project, task));
  return {list_open_conflicts(repository, change.checkout, change.record, change.revision.tree),
          list_forbidden(project, task.id, change)};
}

ObjectId read_current_tree(Project& project, const Task& task) {
  git::Repository repository(project.primary());
  return git::stored_tree(
      repository, read_own_change(project, repository, task, load_selection(project, task)).revision.tree);
}

void refuse_if_stale(Project& project, const Task& task, const Event& approval) {
  if (!approval.payload.contains("tree") ||
      (task.state != TaskState::Running && task.state != TaskState::Review))
    return;
  git::Repository repository(project.primary());
  require_as_shown(project, repository, task, approval,
                   read_own_change(project, repository, task, selection_for(project, task, approval)));
}

void require_known_path(Project& project, const Task& task, const std::string& path) {
  const auto checkout = require_workspace(project, task);
  if (fs::path(path).is_relative() && !path.starts_with("../") && path != "..") {
    // An escape stands for bytes that cannot be typed.
    if (sys::is_present(checkout.folder / path) || path.find('\\') != std::string::npos) return;
    git::Repository repository(project.primary());
    for (const auto& commit : {git::head_commit(repository, checkout), task.base_commit}) {
      if (git::entry_at(repository, git::tree_of(repository, commit), path).exists()) return;
    }
  }
  throw Error("INVALID_ARGUMENT", "There is no " + sys::echo(path) + " in " + checkout.folder.string() + ".",
              "Name a file or a folder, not a pattern. `control-room diff " + task.id.text() +
                  " --stat` lists the changed files.");
}

TaskDiff diff_task(Project& project, const Task& task, DiffForm form) {
  const bool finished = task.state == TaskState::Done || task.state == TaskState::Paused;
  if (finished && task.landed_commit.empty()) return {task.base_commit};
  git::Repository repository(project.primary());
  if (finished) {
    return compare(repository, project.primary(), task.base_commit,
                   git::tree_of(repository, task.base_commit), git::tree_of(repository, task.landed_commit),
                   form);
  }
  const auto change = read_own_change(project, repository, task, load_selection(project, task));
  const auto& revision = change.revision;
  return compare(repository, change.checkout, revision.parent, git::tree_of(repository, revision.parent),
                 revision.tree, form);
}

TaskDiff diff_since_review(Project& project, const Task& task, DiffForm form) {
  git::Repository repository(project.primary());
  const auto last = find_revision(project, repository, task.id, task.reviewed_revision);
  if (!last) {
    throw Error("NOT_REVIEWED", task.id.text() + " has no review to compare with.",
                "`control-room diff " + task.id.text() + "` shows its whole change.");
  }
  const auto number = member(project.store().load_document(task.id, "review"), "previousRevision");
  const auto previous =
      find_revision(project, repository, task.id, number.is_null() ? 0 : number.get<std::int64_t>());
  const auto later =
      previous ? *last : read_own_change(project, repository, task, load_selection(project, task)).revision;
  return compare(repository, project.primary(), later.parent,
                 carry_onto(repository, previous.value_or(*last), later.parent).tree, later.tree, form);
}

}  // namespace control_room::engine
