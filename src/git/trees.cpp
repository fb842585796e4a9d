// libgit2's own diff visits every file of both trees. These walks skip each subtree whose ID is unchanged.
#include "control_room/git/trees.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "libgit2.hpp"

namespace control_room::git {
namespace {

constexpr std::string_view empty_tree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

// A partial clone fetches a missing object when the `git` program asks for it.
template <typename Handle, typename Lookup>
Handle look_up(Repository& repository, const ObjectId& id, Lookup lookup) {
  const auto oid = to_oid(id);
  Handle object;
  if (lookup(Out(object), repository.handle(), &oid) == 0) return object;
  repository.git(repository.primary(), {{"cat-file", "-t", id.hex}});
  check(lookup(Out(object), repository.handle(), &oid), "read the object " + id.hex);
  return object;
}

TreeHandle load_tree(Repository& repository, const ObjectId& tree) {
  return tree.empty() ? nullptr : look_up<TreeHandle>(repository, tree, git_tree_lookup);
}

Entry to_entry(const git_tree_entry* entry) {
  if (entry == nullptr) return {};
  return {static_cast<std::uint32_t>(git_tree_entry_filemode(entry)), to_id(*git_tree_entry_id(entry))};
}

ObjectId subtree_of(const Entry& entry) { return entry.is_tree() ? entry.id : ObjectId{}; }
Entry file_of(const Entry& entry) { return entry.is_tree() ? Entry{} : entry; }

void collect_changes(Repository& repository, const ObjectId& from, const ObjectId& to,
                     const std::string& prefix, std::vector<Change>& changes) {
  if (from == to) return;
  std::map<std::string, std::pair<Entry, Entry>> names;
  const auto old_tree = load_tree(repository, from);
  const auto new_tree = load_tree(repository, to);
  const auto list_differing = [&](const TreeHandle& tree, const TreeHandle& other, auto side) {
    for (std::size_t i = 0; tree && i < git_tree_entrycount(tree.get()); ++i) {
      const auto* entry = git_tree_entry_byindex(tree.get(), i);
      // Most entries are in the same place on both sides.
      const auto* twin = other ? git_tree_entry_byindex(other.get(), i) : nullptr;
      if (other && (twin == nullptr || git_tree_entry_cmp(entry, twin) != 0))
        twin = git_tree_entry_byname(other.get(), git_tree_entry_name(entry));
      const bool is_same = twin != nullptr &&
                           git_oid_equal(git_tree_entry_id(entry), git_tree_entry_id(twin)) != 0 &&
                           git_tree_entry_filemode(entry) == git_tree_entry_filemode(twin);
      if (!is_same) names[git_tree_entry_name(entry)].*side = to_entry(entry);
    }
  };
  list_differing(old_tree, new_tree, &std::pair<Entry, Entry>::first);
  list_differing(new_tree, old_tree, &std::pair<Entry, Entry>::second);

  for (const auto& [name, sides] : names) {
    const auto& [before, after] = sides;
    if (before == after) continue;
    if (file_of(before) != file_of(after))
      changes.push_back({prefix + name, file_of(before), file_of(after)});
    collect_changes(repository, subtree_of(before), subtree_of(after), prefix + name + "/", changes);
  }
}

void sort_by_path(std::vector<Change>& changes) {
  std::sort(changes.begin(), changes.end(),
            [](const Change& left, const Change& right) { return left.path < right.path; });
}

void set_entry(git_treebuilder* builder, const std::string& name, const Entry& entry) {
  if (entry.exists()) {
    const auto oid = to_oid(entry.id);
    check(
        git_treebuilder_insert(nullptr, builder, name.c_str(), &oid, static_cast<git_filemode_t>(entry.mode)),
        "add " + name + " to a tree");
  } else if (git_treebuilder_get(builder, name.c_str()) != nullptr) {
    check(git_treebuilder_remove(builder, name.c_str()), "remove " + name + " from a tree");
  }
}

// `changes` are sorted, and share their first `depth` bytes, which name `tree`.
ObjectId rebuild(Repository& repository, const ObjectId& tree, std::span<const Change> changes,
                 std::size_t depth) {
  TreeBuilderHandle builder;
  check(git_treebuilder_new(Out(builder), repository.handle(), load_tree(repository, tree).get()),
        "build a tree");
  while (!changes.empty()) {
    const auto& path = changes.front().path;
    const auto slash = path.find('/', depth);
    const auto name = path.substr(depth, slash - depth);
    const auto current = to_entry(git_treebuilder_get(builder.get(), name.c_str()));
    std::size_t count = 1;
    if (slash == std::string::npos) {
      // When a file and a folder swap, the removal of one must not take the other with it.
      if (changes.front().after.exists() || !current.is_tree())
        set_entry(builder.get(), name, changes.front().after);
    } else {
      const auto folder = std::string_view(path).substr(0, slash + 1);
      while (count < changes.size() && changes[count].path.starts_with(folder)) ++count;
      const auto subtree = rebuild(repository, subtree_of(current), changes.first(count), slash + 1);
      if (!subtree.empty() || current.is_tree()) {
        set_entry(builder.get(), name, subtree.empty() ? Entry{} : Entry{Entry::tree_mode, subtree});
      }
    }
    changes = changes.subspan(count);
  }
  if (git_treebuilder_entrycount(builder.get()) == 0) return {};
  git_oid written{};
  check(git_treebuilder_write(&written, builder.get()), "write a tree");
  repository.note_object(to_id(written));
  return to_id(written);
}

}  // namespace

std::vector<std::string> paths_of(const std::vector<Change>& changes) {
  std::vector<std::string> paths;
  paths.reserve(changes.size());
  for (const auto& change : changes) paths.push_back(change.path);
  return paths;
}

std::vector<std::string> folders_above(const std::string& path) {
  std::vector<std::string> folders;
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    folders.push_back(path.substr(0, slash));
  }
  return folders;
}

ObjectId tree_of(Repository& repository, const ObjectId& commit) {
  if (commit.empty()) return {};
  const auto tree =
      to_id(*git_commit_tree_id(look_up<CommitHandle>(repository, commit, git_commit_lookup).get()));
  return tree.hex == empty_tree ? ObjectId{} : tree;
}

Entry entry_at(Repository& repository, const ObjectId& tree, const std::string& path) {
  if (tree.empty()) return {};
  TreeEntryHandle entry;
  const int status = git_tree_entry_bypath(Out(entry), load_tree(repository, tree).get(), path.c_str());
  if (status != GIT_ENOTFOUND) check(status, "look up " + path);
  return to_entry(entry.get());
}

Entry file_at(Repository& repository, const ObjectId& tree, const std::string& path) {
  return file_of(entry_at(repository, tree, path));
}

ObjectId write_blob(Repository& repository, std::string_view content) {
  git_oid written{};
  check(git_blob_create_from_buffer(&written, repository.handle(), content.data(), content.size()),
        "write a file's content");
  repository.note_object(to_id(written));
  return to_id(written);
}

std::string read_blob(Repository& repository, const ObjectId& blob) {
  const auto object = look_up<BlobHandle>(repository, blob, git_blob_lookup);
  return {static_cast<const char*>(git_blob_rawcontent(object.get())),
          static_cast<std::size_t>(git_blob_rawsize(object.get()))};
}

bool has_object(Repository& repository, const ObjectId& id) {
  ObjectsHandle objects;
  check(git_repository_odb(Out(objects), repository.handle()), "open the object database");
  const auto oid = to_oid(id);
  return !id.empty() && git_odb_exists(objects.get(), &oid) != 0;
}

std::vector<Change> diff_trees(Repository& repository, const ObjectId& from, const ObjectId& to) {
  std::vector<Change> changes;
  collect_changes(repository, from, to, "", changes);
  sort_by_path(changes);
  return changes;
}

ObjectId apply_changes(Repository& repository, const ObjectId& tree, std::vector<Change> changes) {
  if (changes.empty()) return tree;
  sort_by_path(changes);
  return rebuild(repository, tree, changes, 0);
}

ObjectId stored_tree(Repository& repository, const ObjectId& tree) {
  if (!tree.empty()) return tree;
  ObjectsHandle objects;
  git_oid written{};
  check(git_repository_odb(Out(objects), repository.handle()), "open the object database");
  check(git_odb_write(&written, objects.get(), "", 0, GIT_OBJECT_TREE), "write the empty tree");
  return to_id(written);
}

}  // namespace control_room::git
