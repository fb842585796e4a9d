#include "control_room/notify/notices.hpp"

#include "control_room/notify/channels.hpp"
#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenProject, "Only a task's latest notice carries what it needs") {
  const auto id = start_task();
  request(EventKind::Review, id, {{"summary", "First"}});
  request(EventKind::Rework, id);
  request(EventKind::Review, id, {{"summary", "Second"}});

  NoticeReader notices(project, 0);
  const auto first = notices.next().value();
  CHECK(first.kind == NoticeKind::Review);
  CHECK_FALSE(first.need.has_value());
  CHECK(notices.next().value().need.value().text == "Second");
  CHECK_FALSE(notices.next().has_value());

  request(EventKind::Block, id, {{"reason", "No key"}});
  const auto later = notices.next().value();
  CHECK(later.text == "No key");
  CHECK(has_notice(project, first.sequence));
  CHECK_FALSE(has_notice(project, later.sequence));
}

TEST_CASE_METHOD(OpenProject, "A new channel is not told the past") {
  const auto id = start_task();
  request(EventKind::Review, id);
  change_setting(project, "telegram.users", "1");
  CHECK_FALSE(is_behind(project, telegram_channel("1")));

  request(EventKind::Block, id, {{"reason", "No key"}});
  change_setting(project, "telegram.users", "1,2");
  CHECK(is_behind(project, telegram_channel("1")));
  CHECK_FALSE(is_behind(project, telegram_channel("2")));
}

}  // namespace control_room::test
