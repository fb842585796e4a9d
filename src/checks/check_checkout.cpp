#include "control_room/checks/check_checkout.hpp"

#include <algorithm>
#include <numeric>

#include "control_room/git/detached_checkout.hpp"
#include "control_room/git/move.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/workspace/user_files.hpp"
#include "control_room/workspace/worktree_setup.hpp"

namespace control_room {

namespace {

using namespace std::chrono_literals;

fs::path home_of(const Project& project) { return project.state_folder() / "checkouts"; }
fs::path folder_of(const Project& project, std::int64_t number) {
  return home_of(project) / ("check-" + std::to_string(number));
}
fs::path lock_of(const Project& project, std::int64_t number) {
  return folder_of(project, number) += ".lock";
}
fs::path ticket_file(const Project& project) { return home_of(project) / "latest-start"; }

// All that have ever been used, which after a change of the setting may be more than it allows.
std::int64_t count_used(const Project& project) {
  std::int64_t count = 0;
  while (sys::is_present(lock_of(project, count + 1))) ++count;
  return count;
}

bool is_up_to_date(const fs::path& copy, const fs::path& original) {
  if (fs::is_symlink(original)) return have_same_content(copy, original);
  std::error_code missing;
  return fs::last_write_time(copy, missing) == fs::last_write_time(original) &&
         fs::file_size(copy, missing) == fs::file_size(original);
}

}  // namespace

void wait_for_other_checks(const CheckPlan& plan, const std::function<bool()>& condition) {
  for (bool has_told = false; !sys::wait_until(condition, 200ms); has_told = true) {
    sys::throw_if_interrupted();
    if (!plan.is_wanted())
      throw Error(ErrorCode::WrongState,
                  "The checks of " + plan.task.text() + " were stopped before they began.", "");
    if (!has_told && plan.progress) plan.progress("Waiting for other checks to end...\n");
  }
}

CheckCheckout::CheckCheckout(Project& project, const CheckPlan& plan, Sharing sharing) : project_(project) {
  take(plan, sharing);
  locks_.front().announce("checking " + plan.task.text());
  repository_.emplace(project.primary(), git::ForAdding{child_guard()});
  state_ = load_check_checkout(project, number_);
}

// A check or a hook may have been on a branch, which must not stay checked out here.
CheckCheckout::~CheckCheckout() {
  try {
    if (!commit_.empty() && git::find_head_branch(checkout_))
      git::set_detached_head(repository(), checkout_, commit_);
  } catch (const std::exception& failure) {
    sys::diagnose("checks", failure.what());
  }
}

// Waiters take `entry.lock` first, so later runs cannot overtake one that needs every checkout.
void CheckCheckout::take(const CheckPlan& plan, Sharing sharing) {
  sys::create_private_folders(home_of(project_));
  std::optional<sys::FileLock> entry;
  wait_for_other_checks(plan, [&] {
    return (entry = sys::FileLock::acquire(home_of(project_) / "entry.lock", {})).has_value();
  });

  const auto jobs = number_setting(project_.load_settings(), "check.jobs");
  std::vector<std::int64_t> numbers(static_cast<std::size_t>(
      sharing == Sharing::None ? std::max<std::int64_t>(count_used(project_), 1) : jobs));
  std::iota(numbers.begin(), numbers.end(), 1);
  // The one that this task had last has the most of its build output.
  std::stable_partition(numbers.begin(), numbers.end(), [&](std::int64_t number) {
    return load_check_checkout(project_, number).task == plan.task;
  });
  const auto try_to_take = [&](std::int64_t number) {
    auto lock = sys::FileLock::acquire(lock_of(project_, number), {});
    if (lock && locks_.empty()) number_ = number;
    if (lock) locks_.push_back(std::move(*lock));
    return lock.has_value();
  };
  if (sharing == Sharing::None) {
    for (const auto number : numbers) wait_for_other_checks(plan, [&] { return try_to_take(number); });
    locks_.push_back(std::move(entry.value()));
  } else {
    wait_for_other_checks(plan, [&] { return std::any_of(numbers.begin(), numbers.end(), try_to_take); });
    for (auto other = count_used(project_); other > 0; --other)
      found_others_ = found_others_ || (other != number_ && sys::FileLock::is_held(lock_of(project_, other)));
  }
  ticket_ = sys::random_hex(8);
  sys::write_file(ticket_file(project_), ticket_);
}

bool CheckCheckout::has_overlapped() const {
  return found_others_ || sys::find_file_text(ticket_file(project_)) != ticket_;
}

std::optional<CommandFailure> CheckCheckout::prepare(const CheckPlan& plan) {
  const auto folder = folder_of(project_, number_);
  const auto settings = project_.load_settings();
  const auto command = settings.contains("setup") ? settings.at("setup") : "";
  // What another set-up command installed must not help a check to pass.
  const auto found =
      state_.setup == command ? git::find_detached_checkout(project_.primary(), folder) : std::nullopt;
  if (!found) git::remove_detached_checkout(project_.primary(), folder);
  const auto before = found ? state_ : CheckCheckoutRecord();
  state_ = {.task = plan.task,
            .tree = git::tree_of(repository(), plan.commit),
            .setup = command,
            .copies = before.copies};
  const bool was_set_up = is_set_up(settings, before);
  // Until it is ready, a kill must leave it to be set up again.
  save_state();

  checkout_ = found ? *found : git::add_detached_checkout(repository(), folder, plan.commit);
  try {
    git::reset_detached_checkout(repository(), checkout_, plan.commit);
  } catch (const Error&) {
    // A check can leave anything behind, such as a damaged index.
    checkout_ = git::add_detached_checkout(repository(), folder, plan.commit);
    git::reset_detached_checkout(repository(), checkout_, plan.commit);
  }
  commit_ = plan.commit;
  prepared_tree_ = state_.tree;
  refresh_copies();

  const auto is_there = [&](const std::string& path) { return sys::is_present(checkout_.folder / path); };
  std::optional<CommandFailure> failure;
  if (was_set_up && std::all_of(before.products.begin(), before.products.end(), is_there)) {
    state_.is_set_up = true;
    state_.products = before.products;
    if (before.tree == state_.tree) state_.runs = before.runs;
  } else if (settings.contains("setup")) {
    failure = set_up(plan);
  }
  save_state();
  return failure;
}

bool CheckCheckout::is_set_up(const Settings& settings, const CheckCheckoutRecord& before) {
  if (!settings.contains("setup")) return true;
  return before.is_set_up && git::has_object(repository(), before.tree) &&
         !changes_setup_inputs(settings, git::diff_trees(repository(), before.tree, state_.tree));
}

void CheckCheckout::refresh_copies() {
  auto stale = std::exchange(state_.copies, {});
  const auto is_ours_to_write = [&](const std::string& path) {
    return !git::entry_at(repository(), state_.tree, path).exists() &&
           sys::is_within(fs::weakly_canonical((checkout_.folder / path).parent_path()), checkout_.folder);
  };
  for (const auto& path : list_included_files(project_, repository())) {
    if (!is_ours_to_write(path)) continue;
    stale.erase(path);
    state_.copies.insert(path);
    const auto original = project_.root() / path;
    if (is_up_to_date(checkout_.folder / path, original)) continue;
    copy_over(original, checkout_.folder / path);
    if (!fs::is_symlink(original))
      fs::last_write_time(checkout_.folder / path, fs::last_write_time(original));
  }
  for (const auto& path : stale) {
    if (is_ours_to_write(path)) fs::remove_all(checkout_.folder / path);
  }
}

std::optional<CommandFailure> CheckCheckout::set_up(const CheckPlan& plan) {
  auto failure = run_setup(project_, checkout_.folder, child_guard(), plan.progress, plan.is_wanted);
  if (failure) return failure;
  bool wrote_new_files = false;
  const auto scan =
      git::finish_scan(repository(), checkout_, git::read_status(repository(), checkout_, git::Ignored::List),
                       {.withholds = [&](const std::string& path) {
                         wrote_new_files = wrote_new_files || !state_.copies.contains(path);
                         return true;
                       }});
  prepared_tree_ = git::apply_changes(repository(), state_.tree, scan.changes);
  // The next run removes whatever is not ignored, so a set-up that writes such files runs every time.
  state_.is_set_up = !wrote_new_files && scan.changes.empty() && scan.nested_repositories.empty();
  state_.products = {scan.ignored.begin(), scan.ignored.end()};
  // Staged, it is safe from `git gc` for as long as the checks need it.
  git::stage_changes(repository(), checkout_, scan.changes);
  return std::nullopt;
}

void CheckCheckout::undo_rewrites() {
  if (std::exchange(has_been_used_, true))
    git::restore_tracked_files(repository(), checkout_, prepared_tree_);
}

bool CheckCheckout::has_rewrites() {
  return !commit_.empty() &&
         repository()
                 .try_git(checkout_, {{"diff", "--quiet", "--no-ext-diff",
                                       git::stored_tree(repository(), prepared_tree_).hex, "--"}})
                 .status == 1;
}

void CheckCheckout::note_run(const std::string& key) {
  state_.runs.insert(key);
  save_state();
}

void remove_idle_check_checkouts(Project& project) {
  for (auto number = count_used(project); number > 0; --number) {
    if (const auto lock = sys::FileLock::acquire(lock_of(project, number), {}))
      git::remove_detached_checkout(project.primary(), folder_of(project, number));
  }
}

}  // namespace control_room
