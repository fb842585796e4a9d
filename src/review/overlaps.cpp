#include "control_room/review/overlaps.hpp"

#include <future>
#include <set>

#include "control_room/domain/landing_order.hpp"
#include "control_room/domain/reported_paths.hpp"
#include "control_room/git/merge.hpp"
#include "control_room/workspace/fork_point.hpp"
#include "control_room/workspace/snapshot.hpp"
#include "control_room/workspace/stack.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {
namespace {

using Paths = std::set<std::string>;

// A file `a` also overlaps any path under `a/`.
Paths find_overlap(const Paths& left, const Paths& right) {
  Paths shared;
  const auto collect = [&](const Paths& these, const Paths& those) {
    for (const auto& path : these) {
      if (those.contains(path)) shared.insert(path);
      for (const auto& folder : git::folders_above(path)) {
        if (those.contains(folder)) shared.insert(folder);
      }
    }
  };
  collect(left, right);
  collect(right, left);
  return shared;
}

struct Side {
  TaskId task;
  git::Checkout checkout;
  WorkspaceRecord record;
  std::optional<Revision> presented;  // if there is one, the workspace is not read
  git::Status status;
  ObjectId fork;     // a tree
  Paths candidates;  // may hold the user's own dirty files, which only hashing tells apart
  std::optional<ObjectId> tree;
  std::set<TaskId> below;  // the tasks that it stands on
};

class Survey {
 public:
  explicit Survey(Project& project)
      : project_(project),
        repository_(project.primary()),
        base_tip_(git::find_ref(repository_, project.base().ref())),
        base_(git::tree_of(repository_, base_tip_)) {}

  std::vector<Overlap> run(std::optional<TaskId> only) && {
    gather(only);
    for (auto& side : sides_) {
      if (!only || side.task == only) compare_with_base(side);
      for (auto& other : sides_) {
        if (side.task < other.task && (!only || side.task == only || other.task == only))
          compare(side, other);
      }
    }
    return std::move(overlaps_);
  }

 private:
  // One review must not cost a look at every worktree of a long night.
  std::optional<Revision> find_presented(const Task& task) {
    const bool waits_to_land = task.state == TaskState::Review || task.state == TaskState::Approved;
    return waits_to_land ? find_presented_revision(project_, repository_, task) : std::nullopt;
  }

  void gather(std::optional<TaskId> only) {
    for (const auto& task : project_.load_engaged_tasks()) {
      const auto checkout = find_workspace(project_, task);
      if (is_active(task.state) && checkout)
        sides_.push_back({task.id, *checkout, load_workspace_record(project_, task),
                          only && task.id != only ? find_presented(task) : std::nullopt});
    }
    // A review of the only task, on an unmoved base, has nothing to meet.
    if (only && sides_.size() == 1 && sides_.front().record.base_commit == base_tip_) sides_.clear();

    std::vector<std::future<git::Status>> statuses;
    statuses.reserve(sides_.size());
    for (const auto& side : sides_)
      statuses.push_back(std::async(side.presented ? std::launch::deferred : std::launch::async,
                                    [&] { return git::read_status(repository_, side.checkout); }));
    for (std::size_t at = 0; at < sides_.size(); ++at) {
      auto& side = sides_[at];
      for (const auto& task : load_tasks_below(project_.tasks(), project_.require_task(side.task)))
        side.below.insert(task.id);
      if (const auto& revision = side.presented) {
        side.fork = git::tree_of(repository_, revision->parent);
        side.tree = revision->tree;
        side.candidates = changed_between(side.fork, revision->tree);
        continue;
      }
      const auto head = git::head_commit(repository_, side.checkout);
      side.fork = git::tree_of(
          repository_, find_fork_point(project_, repository_, side.task, side.record, head, base_tip_));
      side.status = statuses[at].get();

      side.candidates = changed_between(side.fork, git::tree_of(repository_, head));
      for (auto& path : git::list_mentioned(side.status)) side.candidates.insert(std::move(path));
    }
  }

  Paths changed_between(const ObjectId& from, const ObjectId& to) {
    const auto paths = git::paths_of(git::diff_trees(repository_, from, to));
    return {paths.begin(), paths.end()};
  }

  // Files are hashed only for a task whose paths meet another's.
  const ObjectId& tree_of(Side& side) {
    if (!side.tree)
      side.tree = take_snapshot(repository_, side.checkout, side.record,
                                {.selection = load_selection(project_, project_.require_task(side.task)),
                                 .status = side.status})
                      .tree;
    return *side.tree;
  }

  git::Merge merge(const ObjectId& ancestor, const ObjectId& left, const ObjectId& right) {
    return git::merge_trees(repository_, project_.primary(), ancestor, left, right);
  }

  void compare_with_base(Side& side) {
    if (!side.record.stack_base.empty()) return;  // the train says how a whole stack meets the base
    const auto theirs = changed_between(side.fork, base_);
    if (find_overlap(side.candidates, theirs).empty()) return;
    report({side.task}, find_overlap(changed_between(side.fork, tree_of(side)), theirs),
           merge(side.fork, base_, tree_of(side)));
  }

  void compare(Side& left, Side& right) {
    if (left.below.contains(right.task) || right.below.contains(left.task)) return;
    if (find_overlap(left.candidates, right.candidates).empty()) return;
    const auto files =
        find_overlap(changed_between(left.fork, tree_of(left)), changed_between(right.fork, tree_of(right)));
    if (files.empty()) return;
    // Tasks that began at different commits are first brought to the base, as their approvals would be.
    const auto on_base = [&](Side& side) { return merge(side.fork, base_, tree_of(side)).tree; };
    report({left.task, right.task}, files,
           left.fork == right.fork ? merge(left.fork, tree_of(left), tree_of(right))
                                   : merge(base_, on_base(left), on_base(right)));
  }

  void report(const std::vector<TaskId>& tasks, const Paths& files, const git::Merge& merged) {
    if (files.empty()) return;
    overlaps_.push_back({tasks, for_report({files.begin(), files.end()}), for_report(merged.conflicts)});
  }

  Project& project_;
  git::Repository repository_;
  ObjectId base_tip_;
  ObjectId base_;
  std::vector<Side> sides_;
  std::vector<Overlap> overlaps_;
};

}  // namespace

std::vector<Overlap> find_overlaps(Project& project, std::optional<TaskId> only) {
  return Survey(project).run(only);
}

}  // namespace control_room
