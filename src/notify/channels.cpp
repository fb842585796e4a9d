#include "control_room/notify/channels.hpp"

#include <algorithm>

#include "control_room/notify/notices.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/records/delivery_records.hpp"
#include "control_room/store/store.hpp"

namespace control_room {

std::vector<std::string> list_channels(const Settings& settings) {
  std::vector<std::string> channels;
  if (settings.contains("notify")) channels.emplace_back(notify_channel);
  for (const auto& user : list_setting(settings, "telegram.users"))
    channels.push_back(telegram_channel(user));
  return channels;
}

bool is_behind(Project& project, const std::string& channel) {
  return has_notice(project, load_cursor(project, channel));
}

void change_setting(Project& project, const std::string& name, const std::string& value) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  const auto known = list_channels(store.load_settings());
  store.save_setting(name, value);

  for (const auto& channel : list_channels(store.load_settings())) {
    if (std::find(known.begin(), known.end(), channel) == known.end())
      save_cursor(project, channel, store.state_history().last_sequence());
  }
  transaction.commit();
}

void start_notifier(Project& project) {
  if (project.load_settings().contains("notify") && is_behind(project, notify_channel))
    sys::start_detached(own_command(project.location(), {"notify"}));
}

}  // namespace control_room
