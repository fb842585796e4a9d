#include "control_room/review/task_change.hpp"

#include "control_room/records/review_record.hpp"
#include "control_room/review/own_change.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/conflicts.hpp"
#include "control_room/workspace/revisions.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {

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
  const auto change = read_own_change(project, repository, task);
  return {list_open_conflicts(repository, change.checkout, change.record, change.revision.tree),
          list_forbidden(project, task.id, change)};
}

ObjectId read_current_tree(Project& project, const Task& task) {
  git::Repository repository(project.primary());
  return git::stored_tree(repository, read_own_change(project, repository, task).revision.tree);
}

void require_known_path(Project& project, const Task& task, const std::string& path) {
  const auto checkout = require_workspace(project, task);
  if (fs::path(path).is_relative() && !path.starts_with("../") && path != "..") {
    // A path with a backslash is accepted unchecked: it may be the escaped form of a name that is not UTF-8.
    if (sys::is_present(checkout.folder / path) || path.find('\\') != std::string::npos) return;
    git::Repository repository(project.primary());
    for (const auto& commit : {git::head_commit(repository, checkout), task.base_commit}) {
      if (git::entry_at(repository, git::tree_of(repository, commit), path).exists()) return;
    }
  }
  throw Error(ErrorCode::InvalidArgument,
              "There is no " + sys::echo(path) + " in " + checkout.folder.string() + ".",
              "Name a file or a folder, not a pattern. `control-room diff " + task.id.text() +
                  " --stat` lists the changed files.");
}

TaskDiff diff_task(Project& project, const Task& task, DiffForm form) {
  if (task.has_landed() && task.landed_commit.empty()) return {task.base_commit};
  git::Repository repository(project.primary());
  if (task.has_landed()) {
    return compare(repository, project.primary(), task.base_commit,
                   git::tree_of(repository, task.base_commit), git::tree_of(repository, task.landed_commit),
                   form);
  }
  const auto change = read_own_change(project, repository, task);
  const auto& revision = change.revision;
  return compare(repository, change.checkout, revision.parent, git::tree_of(repository, revision.parent),
                 revision.tree, form);
}

TaskDiff diff_since_review(Project& project, const Task& task, DiffForm form) {
  git::Repository repository(project.primary());
  const auto last = find_revision(project, repository, task.id, task.reviewed_revision);
  if (!last) {
    throw Error(ErrorCode::NotReviewed, task.id.text() + " has no review to compare with.",
                "`control-room diff " + task.id.text() + "` shows its whole change.");
  }
  const auto previous = find_revision(
      project, repository, task.id, find_review(project, task.id).value_or(ReviewRecord{}).previous_revision);
  const auto later = previous ? *last : read_own_change(project, repository, task).revision;
  return compare(repository, project.primary(), later.parent,
                 carry_onto(repository, previous.value_or(*last), later.parent).tree, later.tree, form);
}

}  // namespace control_room
