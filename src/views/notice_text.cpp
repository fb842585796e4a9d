#include "control_room/views/notice_text.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

// The bar keeps an agent's text from passing for a line of ours.
void show_quoted(Page& page, const std::string& text, Colour colour = Colour::Plain) {
  for (const auto line : sys::split(sys::trim(text), '\n')) page.line("  | " + std::string(line), colour);
}

std::string advise(const Need& need) {
  const auto id = need.task.id.text();
  switch (need.kind) {
    case NeedKind::Review:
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

}  // namespace

void show_need(Page& page, const Need& need, const std::string& prefix) {
  page.line(sys::format("{}{} {}: {}", prefix, need.task.id.text(), wording_of(need.kind), need.task.name),
            Colour::Bold);
  if (need.request) show_quoted(page, need.request->reason, Colour::Dim);
  show_quoted(page, need.text);
  show_quoted(page, need.problem, Colour::Red);
  if (need.request && !need.request->folder.empty())
    page.line("  In " + sys::printable(need.request->folder), Colour::Dim);
  page.line("  " + advise(need), Colour::Dim);
}

void show(Page& page, const Notice& notice) {
  const auto time = sys::local_text(notice.time) + "  ";
  if (notice.need) return show_need(page, *notice.need, time);
  if (!notice.task) return page.line(time + notice.text, Colour::Dim);
  page.line(
      sys::format("{}{} {}: {}", time, notice.task->id.text(), wording_of(notice.kind), notice.task->name));
}

}  // namespace control_room
