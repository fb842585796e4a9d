#include "control_room/git/refs.hpp"

#include <unistd.h>

#include <algorithm>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "libgit2.hpp"
#include "lock_files.hpp"

namespace control_room::git {
namespace {

RefHandle look_up(Repository& repository, const std::string& name) {
  RefHandle ref;
  const int status = git_reference_lookup(Out(ref), repository.handle(), name.c_str());
  if (status != GIT_ENOTFOUND) check(status, "read " + name);
  return ref;
}

int write_ref(Repository& repository, const RefUpdate& update, const std::string& reason) {
  if (update.target.empty()) {
    const auto ref = look_up(repository, update.name);
    const bool expected = ref && to_id(*git_reference_target(ref.get())) == update.expected;
    return expected ? git_reference_delete(ref.get()) : GIT_EMODIFIED;
  }
  const auto target = to_oid(update.target);
  const auto expected = to_oid(update.expected);  // zero means that the ref must not exist
  RefHandle ref;
  return git_reference_create_matching(Out(ref), repository.handle(), update.name.c_str(), &target, 1,
                                       &expected, reason.c_str());
}

// Runs `write` with `lock_files` claimed, and waits briefly if another program has one of them.
int write_patiently(Repository& repository, const std::vector<fs::path>& lock_files,
                    const std::function<int()>& write) {
  int status = 0;
  const auto attempt = [&] {
    const LockClaim claim(repository, lock_files);
    status = write();
    return status != GIT_ELOCKED;
  };
  if (!sys::wait_until(attempt, lock_patience)) {
    const auto held = std::find_if(lock_files.begin(), lock_files.end(), sys::is_present);
    throw locked_by_another_program(held == lock_files.end() ? lock_files.front() : *held);
  }
  sys::fault_point("ref written");
  return status;
}

}  // namespace

ObjectId find_ref(Repository& repository, const std::string& name) {
  git_oid target{};
  const int status = git_reference_name_to_id(&target, repository.handle(), name.c_str());
  if (status == GIT_ENOTFOUND) return {};
  check(status, "read " + name);
  return to_id(target);
}

ObjectId head_commit(Repository& repository, const Checkout& checkout) {
  if (const auto branch = find_head_branch(checkout)) return find_ref(repository, branch->ref());
  return {std::string(sys::trim(sys::find_file_text(checkout.git_dir / "HEAD").value_or("")))};
}

std::vector<Ref> list_refs(Repository& repository, const std::string& prefix) {
  RefIteratorHandle iterator;
  check(git_reference_iterator_glob_new(Out(iterator), repository.handle(), (prefix + "*").c_str()),
        "list " + prefix);
  std::vector<Ref> refs;
  for (const char* name = nullptr; git_reference_next_name(&name, iterator.get()) == 0;) {
    refs.push_back({name, find_ref(repository, name)});
  }
  std::sort(refs.begin(), refs.end(),
            [](const Ref& left, const Ref& right) { return left.name < right.name; });
  return refs;
}

bool is_valid_branch_name(const Branch& branch) {
  int valid = 0;
  return git_branch_name_is_valid(&valid, branch.name.c_str()) == 0 && valid != 0;
}

bool try_update_ref(Repository& repository, const RefUpdate& update, const std::string& reason) {
  if (update.expected == update.target) return find_ref(repository, update.name) == update.target;
  sys::diagnose("ref", update.name + " " + update.expected.brief() + " -> " + update.target.brief());
  const auto& git_dir = repository.primary().git_dir;
  repository.flush_objects();
  repository.note_file(git_dir / update.name);
  const int status =
      write_patiently(repository, {git_dir / (update.name + ".lock"), git_dir / "packed-refs.lock"},
                      [&] { return write_ref(repository, update, reason); });
  if (status == GIT_EMODIFIED || status == GIT_ENOTFOUND) return false;
  check(status, "update " + update.name);
  return true;
}

void update_ref(Repository& repository, const RefUpdate& update, const std::string& reason) {
  if (try_update_ref(repository, update, reason)) return;
  throw Error(ErrorCode::RefMoved, "Another program changed " + update.name + " at the same moment.",
              "Run the command again.");
}

void set_ref(Repository& repository, const std::string& name, const ObjectId& target) {
  update_ref(repository, {name, find_ref(repository, name), target}, "control-room");
}

void add_fixed_ref(Repository& repository, const std::string& name, const ObjectId& target) {
  const auto draft = repository.scratch_file();
  const auto file = repository.primary().git_dir / name;
  sys::write_file(draft, target.hex + "\n");
  // Flushed with its objects, so that a power cut cannot leave a ref that is empty.
  repository.note_file(draft);
  repository.flush();
  std::error_code failure;
  // `git pack-refs` removes empty folders, perhaps just as this one is made.
  const auto place = [&] {
    fs::create_directories(file.parent_path(), failure);
    if (!failure) fs::rename(draft, file, failure);
    return failure != std::errc::no_such_file_or_directory;
  };
  sys::wait_until(place, lock_patience);
  if (failure) throw fs::filesystem_error("add a ref", file, failure);
  repository.note_file(file);
  sys::fault_point("ref added");
}

void remove_fixed_ref(Repository& repository, const std::string& name) {
  const auto& git_dir = repository.primary().git_dir;
  std::error_code absent;
  if (fs::remove(git_dir / name, absent) && !name.starts_with(Branch{}.ref()))
    rmdir((git_dir / name).parent_path().c_str());
  // It may have been packed.
  if (!find_ref(repository, name).empty()) {
    repository.has_lock() ? set_ref(repository, name, {})
                          : check(git_reference_remove(repository.handle(), name.c_str()), "delete " + name);
  }
}

void set_head(Repository& repository, const Checkout& checkout, const Branch& branch) {
  if (find_head_branch(checkout) == branch) return;
  RepositoryHandle worktree;
  if (checkout.git_dir != repository.primary().git_dir) {
    check(git_repository_open(Out(worktree), checkout.folder.c_str()), "open " + checkout.folder.string());
  }
  // `git switch -` finds the previous branch by this wording.
  const auto reason = "checkout: moving from " + find_head_branch(checkout).value_or(Branch{"HEAD"}).name +
                      " to " + branch.name;
  const auto write = [&] {
    RefHandle head;
    return git_reference_symbolic_create(Out(head), worktree ? worktree.get() : repository.handle(), "HEAD",
                                         branch.ref().c_str(), 1, reason.c_str());
  };
  repository.note_file(checkout.git_dir / "HEAD");
  check(write_patiently(repository, {checkout.git_dir / "HEAD.lock"}, write), "switch to " + branch.name);
}

bool took_effect(Repository& repository, const RefUpdate& update) {
  const auto now = find_ref(repository, update.name);
  if (now == update.target || now == update.expected) return now == update.target;
  // After a rewind the old commit contains the target too, so only leaving the old commit behind proves it.
  return contains(repository, now, update.target) && !(contains(repository, update.expected, update.target) &&
                                                       contains(repository, now, update.expected));
}

std::vector<LoggedUpdate> read_reflog(Repository& repository, const std::string& name) {
  std::vector<LoggedUpdate> updates;
  if (git_reference_has_log(repository.handle(), name.c_str()) != 1) return updates;
  ReflogHandle log;
  check(git_reflog_read(Out(log), repository.handle(), name.c_str()), "read the reflog of " + name);
  for (std::size_t age = 0; age < git_reflog_entrycount(log.get()); ++age) {
    const auto* entry = git_reflog_entry_byindex(log.get(), age);
    const char* reason = git_reflog_entry_message(entry);
    updates.push_back({to_id(*git_reflog_entry_id_new(entry)), reason == nullptr ? "" : reason});
  }
  return updates;
}

ObjectId find_former_tip(Repository& repository, const Branch& branch, const ObjectId& commit) {
  const auto found =
      repository.try_git(repository.primary(), {{"merge-base", "--fork-point", branch.ref(), commit.hex}});
  return {std::string(sys::trim(found.out))};
}

ObjectId merge_base(Repository& repository, const ObjectId& left, const ObjectId& right) {
  if (left.empty() || right.empty()) return {};
  if (left == right) return left;
  // libgit2 fails at a shallow clone's edge and ignores replace refs.
  if (git_repository_is_shallow(repository.handle()) != 0 ||
      !list_refs(repository, "refs/replace/").empty()) {
    return {std::string(
        sys::trim(repository.try_git(repository.primary(), {{"merge-base", left.hex, right.hex}}).out))};
  }
  const auto left_oid = to_oid(left);
  const auto right_oid = to_oid(right);
  git_oid base{};
  const int status = git_merge_base(&base, repository.handle(), &left_oid, &right_oid);
  if (status == GIT_ENOTFOUND) return {};
  check(status, "compare " + left.brief() + " with " + right.brief());
  return to_id(base);
}

bool contains(Repository& repository, const ObjectId& commit, const ObjectId& ancestor) {
  return merge_base(repository, commit, ancestor) == ancestor;
}

}  // namespace control_room::git
