#include "preexisting.hpp"

#include <algorithm>
#include <future>

#include "control_room/git/commits.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/project/project_files.hpp"
#include "control_room/workspace/user_files.hpp"

namespace control_room {
namespace {

// Returns what `init` wrote, which is meant to land, and lists the rest of `untracked` as the user's.
std::vector<std::string> note_untracked(Job& job, std::vector<std::string> untracked) {
  std::vector<std::string> ours;
  const InitEdits init_edits(job.project.root());
  // An unborn repository's files all belong in its first commit.
  if (job.branch_tip().empty()) untracked = git::list_ignored(job.repository, job.project.primary());
  for (const auto& path : init_edits.list_new_files()) {
    const bool is_new = std::binary_search(untracked.begin(), untracked.end(), path) &&
                        git::filter_ignored(job.repository, job.project.primary(), {path}).empty();
    if (is_new) ours.push_back(path);
  }
  std::erase_if(untracked, [&](const std::string& path) {
    return std::find(ours.begin(), ours.end(), path) != ours.end();
  });
  job.record.user_files = untracked.empty() ? "" : job.task.id.text();
  if (!untracked.empty()) record_user_files(job.repository, job.record.user_files, std::move(untracked));
  return ours;
}

}  // namespace

void note_preexisting(Job& job) {
  auto& repository = job.repository;
  auto& record = job.record;
  const auto& primary = job.project.primary();
  record.started_at = repository.file_time();
  auto status = std::async(std::launch::async, [&] { return git::read_tracked_status(repository, primary); });
  auto ours = note_untracked(job, git::list_untracked(repository, primary));
  const auto scan = git::finish_scan(repository, primary, status.get(), {.added = std::move(ours)});
  record.foreign_changes.clear();
  record.foreign_repositories = {scan.nested_repositories.begin(), scan.nested_repositories.end()};
  record.foreign_repositories.insert(scan.edited_submodules.begin(), scan.edited_submodules.end());
  const auto head = job.branch_tip();
  if (head.empty()) return;
  for (const auto& staged : scan.staged) record.foreign_changes[staged.path] = {staged.before, staged.before};
  if (record.foreign_changes.empty() && scan.changes.empty()) return;

  const InitEdits init_edits(job.project.root());
  for (const auto& change : scan.changes) {
    const auto author = init_edits.explain(repository, change) ? Author::Init : Author::User;
    record.foreign_changes[change.path] = {change.before, change.after, author};
  }
  const auto save = [&](const std::vector<git::Change>& changes, const ObjectId& parent,
                        const std::string& what) {
    const auto tree = git::apply_changes(repository, git::tree_of(repository, head), changes);
    return git::write_private_commit(repository, tree, {parent},
                                     what + " before " + job.task.id.text() + " started");
  };
  job.keep("preexisting",
           save(scan.changes, scan.staged.empty() ? head : save(scan.staged, head, "Staged"), "Uncommitted"));
}

}  // namespace control_room
