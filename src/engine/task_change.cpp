#include "control_room/engine/task_change.hpp"

#include <algorithm>

#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"
#include "landing_guards.hpp"
#include "workspace.hpp"

namespace control_room::engine {
namespace {

struct OwnChange {
  git::Checkout checkout;
  WorkspaceRecord record;
  Snapshot snapshot;
  ObjectId fork_point;
};

OwnChange load_own_change(Project& project, git::Repository& repository, const Task& task,
                          bool includes_preexisting) {
  OwnChange own{require_workspace(project, task), load_record(project, task)};
  own.snapshot = take_snapshot(repository, own.checkout, own.record,
                               includes_preexisting ? UserChanges::Include : UserChanges::LeaveOut);
  own.fork_point = find_fork_point(project, repository, task.id, own.record.base_commit, own.snapshot.head,
                                   git::find_ref(repository, project.base().ref()));
  return own;
}

void append(std::vector<std::string>& paths, const std::vector<std::string>& more) {
  paths.insert(paths.end(), more.begin(), more.end());
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

}  // namespace

Json describe_reviewed_files(Project& project, const Task& task, bool includes_preexisting) {
  git::Repository repository(project.primary());
  const auto [checkout, record, snapshot, fork_point] =
      load_own_change(project, repository, task, includes_preexisting);
  const auto changes = git::diff_trees(repository, git::tree_of(repository, fork_point), snapshot.tree);
  const auto card = project.store().load_notes(task.id).card;
  const auto forbidden = list_in_scope(card, Scope::Forbidden, record, changes);
  auto out_of_scope = list_in_scope(card, Scope::Outside, record, changes);
  append(out_of_scope, forbidden);
  std::map<std::string, std::string> versions;
  for (const auto& change : changes)
    versions[sys::printable(change.path)] = std::to_string(change.after.mode) + change.after.id.brief();
  auto listed = Json::array();
  for (const auto& [path, version] : versions) listed.push_back(Json::array({path, version}));
  auto changed = git::paths_of(changes);
  append(changed, snapshot.own_repositories);
  append(changed, snapshot.own_edited_submodules);

  auto preexisting = snapshot.left_out;
  append(preexisting, snapshot.altered);
  std::vector<std::string> included;
  for (const auto& change : snapshot.own) {
    const auto foreign = record.foreign_changes.find(change.path);
    if (foreign != record.foreign_changes.end() && foreign->second.author == Author::User)
      included.push_back(change.path);
  }
  append(preexisting, included);
  return {
      {"tree", git::stored_tree(repository, snapshot.tree).hex},
      {"changedFiles", describe_paths(changed)},
      {"changedFileCount", changed.size()},
      {"outOfScopeFiles", describe_paths(out_of_scope)},
      {"forbiddenFiles", describe_paths(forbidden)},
      {"versions", std::move(listed)},
      {"preexistingFiles", describe_paths(preexisting)},
      {"preexistingFilesInCommit", describe_paths(included)},
      {"openConflicts", describe_paths(list_open_conflicts(repository, checkout, record, snapshot.tree))}};
}

void refuse_if_stale(Project& project, const Task& task, const Event& approval) {
  if (!approval.payload.contains("tree") ||
      (task.state != TaskState::Running && task.state != TaskState::Review))
    return;
  git::Repository repository(project.primary());
  const bool inclusive = task.includes_preexisting || approval.payload.contains("includePreexisting");
  require_as_shown(repository, task.id, load_own_change(project, repository, task, inclusive).snapshot,
                   approval.payload.at("tree"));
}

void require_steady(Project& project, const Task& task) { require_steady_workspace(project, task); }

TaskDiff diff_task(Project& project, const Task& task, DiffForm form) {
  const bool finished = task.state == TaskState::Done || task.state == TaskState::Paused;
  if (finished && task.landed_commit.empty()) return {task.base_commit};

  git::Repository repository(project.primary());
  TaskDiff diff{task.base_commit};
  auto checkout = project.primary();
  auto to = git::tree_of(repository, task.landed_commit);
  if (!finished) {
    const auto own = load_own_change(project, repository, task, task.includes_preexisting);
    diff.from = own.fork_point;
    checkout = own.checkout;
    to = own.snapshot.tree;
  }
  const auto from = git::tree_of(repository, diff.from);
  diff.tree = git::stored_tree(repository, to);
  diff.files = git::paths_of(git::diff_trees(repository, from, to));
  diff.text = repository.git(
      checkout, {.arguments = {"diff", "--no-color", "--no-ext-diff", "--src-prefix=a/", "--dst-prefix=b/",
                               "--ignore-submodules=none", form == DiffForm::Patch ? "--patch" : "--stat",
                               git::stored_tree(repository, from).hex, diff.tree.hex, "--"},
                 .settings = {"core.quotePath=false"}});
  return diff;
}

}  // namespace control_room::engine
