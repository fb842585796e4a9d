#include "control_room/reports/history.hpp"

#include "control_room/store/store.hpp"

namespace control_room {

HistoryPage load_history(Project& project, LogFilter filter) {
  const auto limit = static_cast<std::size_t>(filter.limit++);
  HistoryPage page{project.store().events().load_page(filter)};
  page.has_more = page.entries.size() > limit;
  if (page.has_more) page.entries.erase(filter.after ? page.entries.end() - 1 : page.entries.begin());
  return page;
}

std::int64_t last_logged(Project& project) { return project.store().events().last_sequence(); }

bool has_request(Project& project, const std::string& key) {
  return project.store().events().find_by_key(key).has_value();
}

}  // namespace control_room
