#include "control_room/records/delivery_records.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* cursor_prefix = "cursor-";
constexpr const char* former_threads_kind = "former-threads";
constexpr const char* bot_offset_prefix = "telegram-offset-";

}  // namespace

void list_fields(JsonFields& fields, BotOffset& offset) {
  fields.required("offset", offset.next_update);
  fields.required("at", offset.saved_at);
}

std::int64_t load_cursor(Project& project, const std::string& channel) {
  return load_record<std::int64_t>(project, whole_project, cursor_prefix + channel);
}

void save_cursor(Project& project, const std::string& channel, std::int64_t sequence) {
  project.store().save_record(whole_project, cursor_prefix + channel, sequence);
}

FormerThreads load_former_threads(Project& project) {
  return load_record<FormerThreads>(project, whole_project, former_threads_kind);
}

void save_former_threads(Project& project, const FormerThreads& threads) {
  project.store().save_record(whole_project, former_threads_kind, threads);
}

std::optional<BotOffset> find_bot_offset(Project& project, const std::string& bot) {
  return find_record<BotOffset>(project, whole_project, bot_offset_prefix + bot);
}

void save_bot_offset(Project& project, const std::string& bot, const BotOffset& offset) {
  project.store().save_record(whole_project, bot_offset_prefix + bot, offset);
}

}  // namespace control_room
