#include "control_room/views/review_text.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

std::vector<std::string> list_left_out(const ReviewRecord& review) {
  auto left = review.preexisting_files;
  for (const auto& path : review.preexisting_files_in_commit) std::erase(left, path);
  for (const auto& path : review.undecided_files) std::erase(left, path);
  return left;
}

}  // namespace

void show_list(Page& page, const std::string& label, const std::vector<std::string>& items, Colour colour) {
  if (!items.empty()) page.line(label + ": " + sys::abbreviate_list(items), colour);
}

void show_review(Page& page, const ReviewRecord& review) {
  if (!review.workspace_problem.empty())
    return page.line("warning: " + review.workspace_problem, Colour::Yellow);
  if (review.tree.empty()) return;  // the Node program's reviews list no files

  if (review.changed_file_count == 0) page.line("No files changed.");
  show_list(page, sys::format("{} changed", review.changed_file_count), review.changed_files);
  if (!review.commits.empty()) page.line("These commits land as they are, unless the base has moved:");
  for (const auto& [commit, subject, files] : review.commits)
    page.line(sys::format("  {} {}: {}", commit.brief(), subject, sys::abbreviate_list(files)));

  show_list(page, "Yours from before the task, left out of the commit", list_left_out(review),
            Colour::Yellow);
  show_list(page, "Committed whole, with your edits from before the task", review.preexisting_files_in_commit,
            Colour::Yellow);
  show_list(page, "Yours, and edited or no longer ignored; name each to --include or --exclude",
            review.undecided_files, Colour::Red);
  show_list(page, "Excluded from the commit", review.excluded_files);
  show_list(page, "New and ignored, so left out unless you name them to --include",
            review.ignored_source_files, Colour::Yellow);
  if (const auto& since = review.changed_since_last_review)
    page.line("Since the last review: " + (since->empty() ? "no change" : sys::abbreviate_list(*since)));
  show_list(page, "Outside its card's scope", review.out_of_scope_files, Colour::Yellow);
  show_list(page, "Forbidden, so it cannot land", review.forbidden_files, Colour::Red);
  show_overlaps(page, review.overlaps);
  show_list(page, "Open conflicts", review.open_conflicts, Colour::Red);
}

void show_checks(Page& page, const std::vector<CheckResult>& checks) {
  std::vector<Row> rows;
  for (const auto& check : checks) {
    const auto time = sys::format("{:.1f} s{}", check.seconds, check.retried ? ", run again alone" : "");
    rows.push_back({check.passed ? Cell{"passed", Colour::Green} : Cell{"failed", Colour::Red},
                    {check.name},
                    {check.cached ? "remembered for this tree" : time, Colour::Dim}});
  }
  page.table(rows);
}

void show_overlaps(Page& page, const std::vector<Overlap>& overlaps) {
  std::vector<Row> rows;
  rows.reserve(overlaps.size());
  for (const auto& [tasks, files, conflicts] : overlaps) {
    rows.push_back(
        {{tasks.front().text() + " and " + (tasks.size() == 1 ? "the base" : tasks.back().text())},
         conflicts.empty() ? Cell{"merge cleanly in", Colour::Yellow} : Cell{"conflict in", Colour::Red},
         {sys::abbreviate_list(conflicts.empty() ? files : conflicts)}});
  }
  page.table(rows);
}

std::string describe_landing(const LandingRecord& landing) {
  static const std::map<std::string, const char*> places{{"terminal", "in a terminal"},
                                                         {"codex", "in Codex"},
                                                         {"board", "on the board"},
                                                         {"telegram", "on Telegram"}};
  const auto place = places.find(landing.approved_by.channel);
  auto text = sys::format("{}{}, tree {}, approved by {} {}", landing.is_undo ? "undone by " : "",
                          landing.commit.empty() ? "no commit" : landing.commit.brief(),
                          landing.approved_tree.brief(), landing.approved_by.user,
                          place == places.end() ? "elsewhere" : place->second);
  if (landing.checks_skipped) return text + "; checks skipped";
  std::vector<std::string> names;
  for (const auto& check : landing.checks) names.push_back(check.name);
  return names.empty() ? text : text + "; passed " + sys::abbreviate_list(names);
}

}  // namespace control_room
