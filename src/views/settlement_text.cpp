#include "control_room/views/settlement_text.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/views/review_text.hpp"

namespace control_room {
namespace {

void show_kept(Page& page, TaskId task, const char* what, const std::string& place) {
  if (!place.empty()) page.line(sys::format("{} {}: {}", task.text(), what, place), Colour::Yellow);
}

void show_release(Page& page, TaskId task, const outcome::Released& released,
                  const std::string& saved_commits = "") {
  show_kept(page, task, "has work that is kept in", released.worktree);
  show_kept(page, task, "left ignored files, which are kept in", released.leftovers);
  show_saved_commits(page, task, saved_commits);
  show_kept(page, task, "changed files that you had not committed; your versions are kept as",
            released.saved_preexisting);
  show_kept(page, task,
            "ran while untracked or ignored files of yours changed; their earlier versions are kept in",
            released.saved_user_files);
}

std::string describe_landed(const outcome::Landed& landed) {
  if (landed.commit.empty())
    return landed.already_committed ? "the base already has its change" : "there was nothing to commit";
  return sys::format("{} file{} landed as {}", landed.file_count, landed.file_count == 1 ? "" : "s",
                     landed.commit.brief());
}

void show_undone(Page& page, const TaskView& task, const outcome::Undone& undone) {
  page.line(undone.commit.empty()
                ? sys::format("{} is back in review; the base no longer had its change.", task.id.text())
                : sys::format("{} is back in review: {} takes {} back.", task.id.text(),
                              undone.commit.brief(), undone.undone_commit.brief()),
            Colour::Green);
  show_checks(page, undone.checks);
  page.line("Its work is in " + task.workspace + ".");
  show_list(page, "Waiting for it again", to_texts(undone.waiting_dependents), Colour::Yellow);
  show_list(page, "Depended on it, and have landed", to_texts(undone.landed_dependents), Colour::Yellow);
}

void show_completion(Page& page, const Completion& completion) {
  const auto id = completion.task.id.text();
  if (const auto* returned = completion.outcome.as<outcome::Returned>())
    return page.line(id + " did not land: " + returned->error.what(), Colour::Red);
  if (const auto* conflicted = completion.outcome.as<outcome::Conflicted>())
    return page.line(id +
                         (conflicted->sent_back ? " has gone back to its agent, for conflicts in "
                                                : " is blocked by conflicts in ") +
                         sys::abbreviate_list(conflicted->conflicts) + ".",
                     Colour::Red);

  if (const auto* undone = completion.outcome.as<outcome::Undone>())
    return show_undone(page, completion.task, *undone);
  const auto& landed = std::get<outcome::Landed>(completion.outcome.result);
  page.line(sys::format("{} is {}: {}.", id, completion.task.state == TaskState::Paused ? "paused" : "done",
                        describe_landed(landed)),
            Colour::Green);
  show_list(page, "Yours, and still uncommitted", landed.left_uncommitted, Colour::Yellow);
  show_list(page, "Different from what was reviewed", landed.changed_since_review, Colour::Yellow);
  show_list(page, "Commits that no review listed", landed.unreviewed_commits, Colour::Yellow);
  show_list(page, "Changed by the commit hooks", landed.changed_by_hooks);
  if (landed.record) show_checks(page, landed.record->checks);
  show_release(page, completion.task.id, completion.release.value_or(outcome::Released{}),
               landed.saved_commits);
}

void show_activation(Page& page, const Activation& activation) {
  const auto id = activation.task.id;
  page.line(sys::format("{} is running in {}, on {}.", id.text(), activation.task.workspace,
                        worker_branch(id).name),
            Colour::Cyan);
}

}  // namespace

void show_saved_commits(Page& page, TaskId task, const std::string& ref) {
  show_kept(page, task, "had commits of its own, which are folded into one change and kept as", ref);
}

void show_settlement(Page& page, const SettlementReport& report, TaskId own, const Refusal& failure) {
  for (const auto& completion : report.completions) {
    if (!failure || completion.task.id != own) show_completion(page, completion);
  }
  for (const auto& release : report.releases) show_release(page, release.task, release.details);
  for (const auto& activation : report.isolated_activations) show_activation(page, activation);
  if (report.activation) show_activation(page, *report.activation);
  for (const auto& warning : report.warnings) {
    if (!failure || warning != failure->message_and_hint()) page.line("warning: " + warning, Colour::Yellow);
  }
}

}  // namespace control_room
