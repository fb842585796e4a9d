#include "control_room/notify/notices.hpp"

#include "control_room/records/review_record.hpp"
#include "control_room/store/store.hpp"

namespace control_room {
namespace {

std::optional<NoticeKind> notice_kind_of(const StateChange& change) {
  if (change.is_landing()) return NoticeKind::Landed;
  if (change.remark == Remark::Asking) return NoticeKind::Asks;
  if (change.remark == Remark::Outage) return NoticeKind::Paused;
  if (change.remark == Remark::Unchanged) return std::nullopt;
  if (change.state == TaskState::Review) return NoticeKind::Review;
  return change.state == TaskState::Blocked ? std::optional(NoticeKind::Blocked) : std::nullopt;
}

}  // namespace

std::string_view wording_of(NoticeKind kind) {
  constexpr std::array wordings{"reached review",
                                "was waiting for you",
                                "was blocked",
                                "has landed",
                                "met an outage",
                                "is starting",
                                "was added by its schedule",
                                ""};
  return wordings.at(static_cast<std::size_t>(kind));
}

std::optional<Notice> NoticeReader::next() {
  const auto moment = project_.begin_reading();
  project_.store().state_history().read_after(read_, [&](const StateChange& change) {
    latest_changes_[change.task] = read_ = change.sequence;
    if (notice_kind_of(change)) unreported_.push_back(change);
    return true;
  });
  if (unreported_.empty()) return std::nullopt;

  const auto change = unreported_.front();
  const auto task = project_.require_task(change.task);
  Notice notice{
      notice_kind_of(change).value(), change.time, view_task(project_, task), change.note, change.sequence,
      project_.root().string()};
  if (latest_changes_.at(task.id) == change.sequence && notice.kind != NoticeKind::Paused)
    notice.need = find_need(project_, task);
  if (notice.kind == NoticeKind::Review) notice.text = load_review_summary(project_, task.id);
  if (notice.kind == NoticeKind::Asks) notice.text = notice.need ? notice.need->text : "";
  unreported_.pop_front();
  return notice;
}

bool has_notice(Project& project, std::int64_t after) {
  bool found = false;
  project.store().state_history().read_after(after, [&](const StateChange& change) {
    found = notice_kind_of(change).has_value();
    return !found;
  });
  return found;
}

std::int64_t last_state_change(Project& project) { return project.store().state_history().last_sequence(); }

}  // namespace control_room
