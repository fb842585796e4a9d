#include "control_room/git/merge.hpp"

#include <algorithm>
#include <set>

#include "control_room/git/commits.hpp"
#include "control_room/git/line_changes.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::git {
namespace {

// merge-tree labels conflict markers with its arguments, so each side gets a ref with a readable name.
constexpr std::string_view base_label = "control-room/base";
constexpr std::string_view task_label = "control-room/task";

// Whether `changes` add a file in a folder that the other side has renamed, removed or made a file.
bool adds_below_lost_folder(Repository& repository, const std::vector<Change>& changes,
                            const ObjectId& ancestor, const ObjectId& other) {
  std::set<std::string> folders;
  for (const auto& change : changes) {
    if (change.before.exists()) continue;
    for (auto& folder : folders_above(change.path)) folders.insert(std::move(folder));
  }
  return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
    const auto theirs = entry_at(repository, other, folder);
    const auto original = entry_at(repository, ancestor, folder);
    return !theirs.is_tree() && theirs != original;
  });
}

bool share_a_path(const std::vector<Change>& left, const std::vector<Change>& right) {
  const auto paths = paths_of(left);
  return std::any_of(right.begin(), right.end(), [&](const Change& change) {
    return std::binary_search(paths.begin(), paths.end(), change.path);
  });
}

// <tree> <conflicted path>... <empty field>, then messages: <count> <path>... <kind> <text>
Merge parse_merge(std::string_view output) {
  const auto fields = sys::split(output, '\0');
  auto field = std::find(fields.begin(), fields.end(), "");
  Merge merge{{std::string(fields.at(0))}, {fields.begin() + 1, field}};
  if (!merge.conflicts.empty() || field == fields.end()) return merge;

  // A conflict between renamed folders can leave every file clean.
  std::set<std::string> named;
  for (++field; field != fields.end();) {
    const auto count = parse_positive(*field++).value_or(0);
    if (fields.end() - field < count + 2) break;
    if (field[count].starts_with("CONFLICT")) named.emplace(*field);
    field += count + 2;
  }
  merge.conflicts.assign(named.begin(), named.end());
  return merge;
}

Merge run_merge_tree(Repository& repository, const Checkout& checkout, const std::string& base,
                     const std::string& task, std::vector<std::string> settings) {
  settings.insert(settings.end(), {"core.fsync=loose-object", "core.warnAmbiguousRefs=false"});
  const auto finished = repository.try_git(
      checkout, {.arguments = {"merge-tree", "--write-tree", "-z", "--name-only", base, task},
                 .settings = std::move(settings)});
  auto merge = finished.status <= 1 && !finished.out.empty() ? parse_merge(finished.out) : Merge{};
  if (merge.tree.empty() || (finished.status != 0 && merge.conflicts.empty())) {
    throw Error(ErrorCode::GitFailed, "`git merge-tree` failed: " + std::string(sys::trim(finished.err)),
                "ControlRoom needs Git 2.38 or later. Put that right, then run the command again.");
  }
  if (merge.tree == stored_tree(repository, {})) merge.tree = {};
  return merge;
}

Merge merge_with_git(Repository& repository, const Checkout& checkout, const ObjectId& ancestor,
                     const ObjectId& base, const ObjectId& task) {
  // Git 2.39 has no --merge-base, so throwaway commits give the two trees the ancestor that we mean.
  const auto root = write_private_commit(repository, ancestor, {}, "Merge base");
  // A test merge writes no refs, and nobody reads its markers.
  const auto name = [&](std::string_view label, const ObjectId& tree) {
    const auto commit = write_private_commit(repository, tree, {root}, std::string(label));
    if (!repository.has_lock()) return commit.hex;
    set_ref(repository, "refs/" + std::string(label), commit);
    return std::string(label);
  };
  const auto base_name = name(base_label, base);
  const auto task_name = name(task_label, task);
  auto merge = run_merge_tree(repository, checkout, base_name, task_name, {});

  // Git 2.39 can write a null ID where a renamed folder meets a file and
  // folder swap; no checkout can follow that.
  const auto is_null = [&](const std::string& path) {
    const auto entry = entry_at(repository, merge.tree, path);
    return entry.exists() && entry.id.empty();
  };
  if (std::any_of(merge.conflicts.begin(), merge.conflicts.end(), is_null)) {
    auto plainer =
        run_merge_tree(repository, checkout, base_name, task_name, {"merge.directoryRenames=false"});
    merge.tree = plainer.tree;
    if (!plainer.conflicts.empty()) merge.conflicts = std::move(plainer.conflicts);
  }
  if (!repository.has_lock()) {
    // Git names a file that a folder displaces after its side's label, which
    // here would mean nothing to a reader.
    for (auto& path : merge.conflicts)
      path.resize(std::min({path.size(), path.rfind("~" + base_name), path.rfind("~" + task_name)}));
    return merge;
  }
  for (const auto label : {base_label, task_label}) set_ref(repository, "refs/" + std::string(label), {});
  return merge;
}

bool is_marker(std::string_view line, char sign, std::string_view label) {
  const auto length = line.find_first_not_of(sign);  // the conflict-marker-size attribute sets it
  return length > 0 && length != std::string_view::npos &&
         line.substr(length).starts_with(" " + std::string(label));
}

}  // namespace

Merge merge_trees(Repository& repository, const Checkout& checkout, const ObjectId& ancestor,
                  const ObjectId& base, const ObjectId& task) {
  if (base == ancestor || base == task) return {task};
  if (task == ancestor) return {base};
  const auto base_changes = diff_trees(repository, ancestor, base);
  auto task_changes = diff_trees(repository, ancestor, task);
  if (share_a_path(base_changes, task_changes) ||
      adds_below_lost_folder(repository, task_changes, ancestor, base) ||
      adds_below_lost_folder(repository, base_changes, ancestor, task)) {
    return merge_with_git(repository, checkout, ancestor, base, task);
  }
  return {apply_changes(repository, base, std::move(task_changes))};
}

Merge settle_touching(Repository& repository, Merge merged, const ObjectId& ancestor, const ObjectId& base,
                      const ObjectId& task) {
  std::vector<Change> settled;
  std::erase_if(merged.conflicts, [&](const std::string& path) {
    const auto mode = file_at(repository, ancestor, path).mode;
    std::vector<std::string> texts;
    for (const auto& tree : {ancestor, base, task}) {
      const auto file = file_at(repository, tree, path);
      if (!file.is_blob() || file.mode != mode) return false;
      texts.push_back(read_blob(repository, file.id));
    }
    const auto text = merge_touching(texts[0], texts[1], texts[2]);
    if (text) settled.push_back({path, {}, {mode, write_blob(repository, *text)}});
    return text.has_value();
  });
  merged.tree = apply_changes(repository, merged.tree, std::move(settled));
  return merged;
}

MarkerCount count_markers(std::string_view text) {
  MarkerCount count;
  for (auto line : sys::split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (is_marker(line, '<', base_label) || is_marker(line, '>', task_label)) ++count.ours;
    if (line == "=======") ++count.dividers;
    if (line.starts_with("||||||| ")) ++count.ancestors;
  }
  return count;
}

}  // namespace control_room::git
