#include "control_room/views/notice_text.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

// The bar keeps an agent's text from passing for a line of ours.
void show_quoted(Page& page, const std::string& text, Colour colour = Colour::Plain) {
  for (const auto line : sys::split(sys::trim(text), '\n')) page.line("  | " + std::string(line), colour);
}

// One long report must not bury the other reviews.
std::string opening_of(const Need& review) {
  constexpr std::size_t most_lines = 12;
  const auto lines = sys::split(review.text, '\n');
  if (lines.size() <= most_lines) return review.text;
  return sys::format("{}\n[{} more lines; `control-room status {}` has them.]",
                     sys::join({lines.begin(), lines.begin() + most_lines - 1}, "\n"),
                     lines.size() - most_lines + 1, review.task.id.text());
}

std::string advise(const Need& need) {
  const auto id = need.task.id.text();
  switch (need.kind) {
    case NeedKind::Review:
      if (const auto* wait = need.task.find_wait(WaitReason::Dependencies))
        return sys::format(
            "`control-room depend {0} --remove TASK` frees it from a canceled one of {1}; or reopen that.",
            id, sys::abbreviate_list(to_texts(wait->tasks)));
      return sys::format("`control-room diff {0}`, then `approve {0}` or `rework {0} --summary TEXT`.", id);
    case NeedKind::Answer:
      return sys::format("Answer in its thread, or with `control-room rework {} --summary TEXT`.", id);
    case NeedKind::Permission:
      return sys::format("`control-room permit {} --request {}` allows it; add --decline to say no.", id,
                         need.request.value().id);
    case NeedKind::Unblock:
      break;
  }
  return sys::format("`control-room resume {0}` goes on with it, or `rework {0} --summary TEXT`.", id);
}

std::string describe_outlook(const Outlook& outlook) {
  switch (outlook.status) {
    case TrainStatus::Ready:
      return outlook.has_checks ? "checks passed" : "";
    case TrainStatus::Unchecked:
      return "not checked in this order yet";
    case TrainStatus::Failed:
      return "fails the check '" + outlook.failed_check +
             (outlook.base_fails ? "', and the base fails by itself" : "' in this order");
    case TrainStatus::Conflicts:
      if (outlook.is_stale) return "what it stood on has changed; `control-room work` carries it over";
      return sys::format("conflicts with {} in {}",
                         outlook.conflicts_with.empty()
                             ? "the base"
                             : sys::abbreviate_list(to_texts(outlook.conflicts_with)),
                         sys::abbreviate_list(outlook.conflicts));
    case TrainStatus::Held:
      break;
  }
  return "cannot land yet";
}

}  // namespace

std::string describe_review(const Need& need) {
  std::vector<std::string> parts;
  if (const auto& size = need.size; size && size->files == 0) {
    parts.emplace_back(need.task.agent.empty() ? "nothing is changed" : "its agent changed nothing");
  } else if (size) {
    parts.push_back(sys::format("{} file{}, +{} -{}", size->files, size->files == 1 ? "" : "s",
                                size->added_lines, size->removed_lines));
  }
  if (need.outlook) parts.push_back(describe_outlook(*need.outlook));
  if (const auto* wait = need.task.find_wait(WaitReason::Dependencies)) {
    parts.push_back(wait->text);
  } else if (!need.task.stands_on.empty()) {
    parts.push_back("stands on " + sys::abbreviate_list(to_texts(need.task.stands_on)));
  }
  std::erase(parts, "");
  return sys::join(parts, "; ");
}

void show_need(Page& page, const Need& need, const std::string& prefix) {
  page.line(sys::format("{}{} {}: {}", prefix, need.task.id.text(), wording_of(need.kind), need.task.name),
            Colour::Bold);
  if (need.kind == NeedKind::Review) {
    if (!need.task.proposed_subject.empty()) page.line("  Subject: " + need.task.proposed_subject);
    if (const auto facts = describe_review(need); !facts.empty()) page.line("  " + facts);
  }
  if (need.request) show_quoted(page, need.request->reason, Colour::Dim);
  show_quoted(page, need.kind == NeedKind::Review ? opening_of(need) : need.text);
  show_quoted(page, need.problem, Colour::Red);
  if (need.request && !need.request->folder.empty())
    page.line("  In " + sys::printable(need.request->folder), Colour::Dim);
  page.line("  " + advise(need), Colour::Dim);
}

void show(Page& page, const Notice& notice) {
  const auto time = sys::local_text(notice.time) + "  ";
  if (notice.need) return show_need(page, *notice.need, time);
  if (notice.kind == NoticeKind::Paused) {
    page.line(time + notice.task.value().id.text() + " " + std::string(wording_of(notice.kind)) +
                  ", and stays runnable.",
              Colour::Yellow);
    return show_quoted(page, notice.text);
  }
  if (!notice.task) return page.line(time + notice.text, Colour::Dim);
  if (notice.kind == NoticeKind::Started && !notice.text.empty())
    return page.line(sys::format("{}{} goes back to its agent, for {}: {}", time, notice.task->id.text(),
                                 notice.text, notice.task->name));
  page.line(
      sys::format("{}{} {}: {}", time, notice.task->id.text(), wording_of(notice.kind), notice.task->name));
}

}  // namespace control_room
