#include "conversation.hpp"

#include <algorithm>
#include <utility>

#include "control_room/domain/input.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/knowledge/context.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

// Nobody is there to repeat what was dropped, so an agent's context is larger than a thread's.
constexpr std::size_t agent_context_bytes = 4 * usual_context_bytes;

// Models like to wrap a line, or a part of it, in Markdown.
std::string_view unwrapped(std::string_view text) {
  text = sys::trim(text);
  for (const std::string_view mark : {"**", "`"}) {
    const bool wraps = text.size() >= 2 * mark.size() && text.starts_with(mark) &&
                       text.find(mark, mark.size()) == text.size() - mark.size();
    if (wraps) text = text.substr(mark.size(), text.size() - 2 * mark.size());
  }
  return text;
}

std::optional<std::string_view> find_subject(std::string_view line) {
  line = unwrapped(line);
  for (const std::string_view label : {"subject:", "**subject:**", "**subject**:"}) {
    if (sys::ascii_lower(line.substr(0, label.size())) == label) return unwrapped(line.substr(label.size()));
  }
  return std::nullopt;
}

bool fits(const std::string& text, std::size_t limit) {
  return sys::decode_utf8(text).value().size() <= limit;
}

// Cut after a word, if it is too long. Empty if a review would refuse it.
std::string as_subject(const Task& task, std::string_view text) {
  auto subject = sys::printable(sys::trim(text.substr(0, text.find('\n'))));
  if (!fits(subject, limits::subject)) {
    subject = sys::shorten(subject, limits::subject);
    subject.resize(subject.size() - std::string_view("...").size());
    if (const auto space = subject.rfind(' '); space != std::string::npos && space > subject.size() / 2)
      subject.resize(space);
  }
  return repeats_name(task, subject) ? "" : subject;
}

}  // namespace

std::string write_prompt(Project& project, const Task& task, const RunRecord& run) {
  auto prompt = sys::format(
      "You are working unattended on the ControlRoom task below, in a worktree of its own. Leave your "
      "changes uncommitted, and do not run `control-room review`: when you stop, the project's checks run, "
      "and then the user reviews. If you cannot go on without the user, run `control-room ask --question "
      "TEXT` and stop. Do not use `git stash`: the stash is shared with other agents' worktrees, so you may "
      "pop their work.\n"
      "End with a short report of what you did and how you verified it. Make its last line `Subject: ` and a "
      "commit subject of at most {} characters.\n\n{}",
      limits::subject, build_context(project, task, agent_context_bytes).text);
  if (run.turns > 0)
    prompt += "\n## So far\nThis is not your first turn, so look at the files before you go on.\n";
  if (run.turns > 0 && !run.report.empty()) prompt += "Your last report was:\n" + run.report + "\n";
  if (!run.problem.empty()) prompt += "\n## Put this right\n" + run.problem + "\n";
  return prompt;
}

void read_report(Project& project, const Task& task, std::string_view answer, RunRecord& run) {
  auto report = sys::without_styling(answer);
  std::string proposed;
  const auto lines = sys::split(report, '\n');
  if (const auto last = std::find_if(lines.rbegin(), lines.rend(), find_subject); last != lines.rend()) {
    proposed = find_subject(*last).value();
    report.erase(static_cast<std::size_t>(last->data() - report.data()), last->size() + 1);
  }
  run.report = as_stored_text(report, limits::text);
  run.has_long_subject = !fits(sys::printable(proposed), limits::subject);
  auto goal = project.load_notes(task.id).card.goal;
  if (!fits(goal.substr(0, goal.find('\n')), limits::subject)) goal.clear();
  for (const auto& candidate : {proposed, std::exchange(run.subject, ""), goal, "Carry out: " + task.name}) {
    if (run.subject.empty()) run.subject = as_subject(task, candidate);
  }
}

std::string as_stored_text(std::string_view output, std::size_t limit) {
  const auto text = sys::printable(sys::trim(sys::without_styling(output)), sys::Layout::Lines);
  // The beginning says what happened, and the end how it came out.
  constexpr std::string_view mark = "\n[The middle was cut.]\n";
  const auto half = (limit - mark.size()) / 2 - std::string_view("...").size();
  return fits(text, limit) ? text : sys::shorten(text, half).append(mark) + sys::tail(text, half);
}

}  // namespace control_room::runner
