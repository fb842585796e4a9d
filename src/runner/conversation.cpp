#include "conversation.hpp"

#include <fmt/format.h>

#include "control_room/domain/input.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

// Nobody is there to repeat what was dropped, so an agent's capsule is larger than a thread's.
constexpr std::size_t capsule_bytes = 4 * engine::usual_capsule_bytes;

// Models like to dress a line in Markdown.
std::string_view undressed(std::string_view text) {
  constexpr std::string_view dress = " \t*`";
  text.remove_prefix(std::min(text.find_first_not_of(dress), text.size()));
  return text.substr(0, text.find_last_not_of(dress) + 1);
}

std::optional<std::string_view> find_subject(std::string_view line) {
  constexpr std::string_view label = "subject:";
  line = undressed(line);
  return sys::ascii_lower(line.substr(0, label.size())) == label
             ? std::optional(undressed(line.substr(label.size())))
             : std::nullopt;
}

// Empty if a review would refuse it.
std::string as_subject(const Task& task, std::string_view text) {
  auto subject = as_stored_text(sys::printable(sys::trim(text.substr(0, text.find('\n')))), limits::subject);
  const bool repeats_name =
      sys::ascii_lower(subject) == sys::ascii_lower(task.name) || without_title_prefix(subject) != subject;
  return repeats_name ? "" : subject;
}

}  // namespace

std::string write_prompt(engine::Project& project, const Task& task, const RunRecord& run) {
  auto prompt = fmt::format(
      "You are working unattended on the ControlRoom task below, in a worktree of its own. Leave your "
      "changes "
      "uncommitted, and do not run `control-room review`: when you stop, the project's checks run, and then "
      "the user "
      "reviews. If you cannot go on without the user, run `control-room ask --question TEXT` and stop.\n"
      "End with a short report of what you did and how you verified it. Make its last line `Subject: ` and a "
      "commit "
      "subject of at most {} characters.\n\n{}",
      limits::subject, engine::build_context(project, task, capsule_bytes).text);
  if (run.turns > 0)
    prompt += "\n## So far\nThis is not your first turn, so look at the files before you go on.\n";
  if (run.turns > 0 && !run.report.empty()) prompt += "Your last report was:\n" + run.report + "\n";
  if (!run.problem.empty()) prompt += "\n## Put this right\n" + run.problem + "\n";
  return prompt;
}

void read_report(engine::Project& project, const Task& task, std::string_view answer, RunRecord& run) {
  std::string report;
  std::string proposed;
  for (const auto line : sys::split(answer, '\n')) {
    if (const auto subject = find_subject(sys::trim(line))) {
      proposed = *subject;
    } else {
      report.append(line) += '\n';
    }
  }
  run.report = as_stored_text(report, limits::text);
  const auto goal = field_text(project.store().load_notes(task.id).card, "goal");
  for (const auto& candidate : {proposed, std::exchange(run.subject, ""), goal, "Carry out: " + task.name}) {
    if (run.subject.empty()) run.subject = as_subject(task, candidate);
  }
}

std::string as_stored_text(std::string_view output, std::size_t limit) {
  std::string text(sys::trim(output));
  std::erase(text, '\r');
  text = sys::printable(text, sys::Layout::Lines);
  return sys::decode_utf8(text).value().size() <= limit
             ? text
             : sys::shorten(text, limit - std::string_view("...").size());
}

}  // namespace control_room::runner
