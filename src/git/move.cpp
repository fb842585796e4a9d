#include "control_room/git/move.hpp"

#include "control_room/sys/clock.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/text.hpp"
#include "index.hpp"
#include "obstacles.hpp"
#include "working_files.hpp"

namespace control_room::git {
namespace {

// A move with its `index_from` filled in, and the commit that its checkout was on when it began.
struct Journal {
  Move move;
  ObjectId head_before;
};

fs::path journal_file(const Repository& repository) {
  return own_folder(repository.primary()) / "unfinished-move";
}

// Taking a move back needs its trees, so `git gc` must not collect them while it is unfinished.
constexpr const char* journal_ref = "refs/control-room/unfinished-move";

void hold_trees(Repository& repository, const Move& move) {
  std::vector<Change> trees;
  for (const auto& tree : {move.files_from, move.files_to, move.index_to, move.index_from.value()}) {
    if (!tree.empty()) trees.push_back({std::to_string(trees.size()), {}, {Entry::tree_mode, tree}});
  }
  add_fixed_ref(repository, journal_ref,
                stored_tree(repository, apply_changes(repository, {}, std::move(trees))));
}

void remove_journal(Repository& repository) {
  fs::remove(journal_file(repository));
  remove_fixed_ref(repository, journal_ref);
}

void write_journal(Repository& repository, const Journal& journal) {
  const auto& move = journal.move;
  hold_trees(repository, move);
  const auto ref = move.ref.value_or(RefUpdate{});
  // Relative, in case the repository is moved before the next settlement.
  const auto folder = move.checkout.folder.lexically_relative(repository.primary().folder);
  sys::replace_file(
      journal_file(repository),
      null_separated({folder.string(), move.files_from.hex, move.files_to.hex, move.index_to.hex,
                      journal.head_before.hex, ref.name, ref.expected.hex, ref.target.hex,
                      move.head.value_or(Branch{}).name, move.index_from.value().hex}));
  sys::fault_point("move journaled");
}

// Nothing if there is none, or its checkout has since been removed.
std::optional<Journal> find_journal(Repository& repository) {
  const auto text = sys::find_file_text(journal_file(repository));
  if (!text) return std::nullopt;
  const auto parts = sys::split(*text, '\0');
  const auto part = [&](std::size_t at) { return std::string(parts.at(at)); };
  const auto& primary = repository.primary();
  const auto checkout =
      part(0) == "." ? primary : find_worktree(primary, fs::weakly_canonical(primary.folder / part(0)));
  if (!checkout) return std::nullopt;

  Journal journal{{*checkout, {part(1)}, {part(2)}, {part(3)}, ObjectId{part(9)}}, {part(4)}};
  if (!part(5).empty()) journal.move.ref = {part(5), {part(6)}, {part(7)}};
  if (!part(8).empty()) journal.move.head = {part(8)};
  return journal;
}

// The index entries that a move sets: at its files' paths, and where `to` differs from `from`.
Entries index_entries(Repository& repository, const std::vector<Change>& files, const ObjectId& from,
                      const ObjectId& to) {
  Entries entries;
  for (auto& change : diff_trees(repository, from, to)) entries[change.path] = std::move(change.after);
  for (const auto& change : files) {
    if (!entries.contains(change.path)) entries[change.path] = file_at(repository, to, change.path);
  }
  return entries;
}

void write_checkout(Repository& repository, const Checkout& checkout, const IndexLock& lock,
                    const std::vector<Change>& files, Entries entries) {
  Entries matching;
  for (const auto& change : files) {
    if (change.after.exists() && entries.at(change.path) == change.after)
      matching[change.path] = change.after;
  }
  IndexUpdate update{.entries = std::move(entries),
                     .sparse = write_files(repository, checkout, files, matching)};
  for (const auto& path : update.sparse) matching.erase(path);
  for (const auto& [path, entry] : matching) {
    if (entry.is_blob()) update.matching_files.push_back(path);
  }
  update_index(repository, checkout, lock, update);
}

// The changes that may be written.
std::vector<Change> clear_changes(Repository& repository, const Move& move) {
  auto files = diff_trees(repository, move.files_from, move.files_to);
  if (files.empty()) return files;
  auto obstructed = find_obstructed(repository, move.checkout, files);
  if (move.obstacles == Obstacles::Skip) {
    std::erase_if(files, [&](const Change& change) { return obstructed.contains(change.path); });
    return files;
  }

  obstructed.merge(find_staged_in_the_way(repository, move.checkout, move.index_from.value(), files));
  if (obstructed.empty()) return files;
  throw Error(ErrorCode::FilesInTheWay,
              "Uncommitted or ignored files in " + move.checkout.folder.string() + " would be overwritten: " +
                  sys::abbreviate_list({obstructed.begin(), obstructed.end()}) + ".",
              "Commit, stash or move them, then run the command again.");
}

// Leaves alone whatever the user has edited or committed since.
void take_back(Repository& repository, const Journal& journal, const IndexLock& lock) {
  const auto& move = journal.move;
  const auto head_before = tree_of(repository, journal.head_before);
  auto files = diff_trees(repository, move.files_to, move.files_from);
  auto entries = index_entries(repository, files, move.index_to, move.index_from.value());
  for (const auto& committed :
       diff_trees(repository, head_before, tree_of(repository, head_commit(repository, move.checkout)))) {
    entries.erase(committed.path);
  }
  std::erase_if(files, [&](const Change& change) { return !entries.contains(change.path); });

  auto edited = find_obstructed(repository, move.checkout, files);
  const auto obstructed_count = edited.size();
  for (const auto& change : files) {
    if (edited.contains(change.path) && is_half_written(repository, move.checkout, change)) {
      fs::remove(move.checkout.folder / change.path);
      edited.erase(change.path);
    }
  }
  // A half-written file may have been all that blocked another path.
  if (edited.size() != obstructed_count) edited = find_obstructed(repository, move.checkout, files);
  std::erase_if(files, [&](const Change& change) { return edited.contains(change.path); });
  write_checkout(repository, move.checkout, lock, files, std::move(entries));
}

bool decide(Repository& repository, const Move& move) {
  if (move.head) set_head(repository, move.checkout, *move.head);
  return !move.ref || try_update_ref(repository, *move.ref, move.reason);
}

}  // namespace

bool try_move(Repository& repository, const Move& move) {
  Journal journal{move, head_commit(repository, move.checkout)};
  if (move.ref && move.ref->expected != journal.head_before) return false;
  const auto head_tree = tree_of(repository, journal.head_before);
  const auto index_from = journal.move.index_from.emplace(move.index_from.value_or(head_tree));
  if (move.files_from == move.files_to && move.index_to == index_from) return decide(repository, move);

  const IndexLock lock(repository, move.checkout);
  const auto files = clear_changes(repository, journal.move);
  write_journal(repository, journal);
  // If taking it back fails too, the journal stays for the next holder of the lock.
  const auto finish = [&](bool happened) {
    if (!happened) take_back(repository, journal, lock);
    repository.flush();
    remove_journal(repository);
    return happened;
  };
  bool happened = false;
  try {
    write_checkout(repository, move.checkout, lock, files,
                   index_entries(repository, files, index_from, move.index_to));
    happened = decide(repository, move);
  } catch (const std::exception&) {
    finish(false);
    throw;
  }
  return finish(happened);
}

void perform_move(Repository& repository, const Move& move) {
  if (try_move(repository, move)) return;
  throw Error(ErrorCode::RefMoved,
              "Another program committed in " + move.checkout.folder.string() + " at the same moment.",
              "Run the command again.");
}

void require_way_clear(Repository& repository, Move move) {
  if (!move.index_from) move.index_from = tree_of(repository, head_commit(repository, move.checkout));
  clear_changes(repository, move);
}

void stage_changes(Repository& repository, const Checkout& checkout, const std::vector<Change>& changes,
                   Files files) {
  if (changes.empty()) return;
  IndexUpdate update;
  for (const auto& change : changes) {
    update.entries[change.path] = change.after;
    if (files == Files::Matching && change.after.is_blob() &&
        working_type(checkout, change.path) == fs::file_type::regular)
      update.matching_files.push_back(change.path);
  }
  update_index(repository, checkout, IndexLock(repository, checkout), update);
}

void require_index_free(const Checkout& checkout) {
  const auto lock_file = checkout.git_dir / "index.lock";
  if (!sys::wait_until([&] { return !sys::is_present(lock_file); }, lock_patience))
    throw locked_by_another_program(lock_file);
}

void recover(Repository& repository) {
  remove_own_stale_locks(repository);
  if (const auto journal = find_journal(repository)) {
    const auto& move = journal->move;
    const bool happened = move.ref ? took_effect(repository, *move.ref)
                                   : move.head && find_head_branch(move.checkout) == move.head;
    if (!happened) take_back(repository, *journal, IndexLock(repository, move.checkout));
  }
  remove_journal(repository);
}

}  // namespace control_room::git
