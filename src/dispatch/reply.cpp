#include "control_room/dispatch/reply.hpp"

#include "control_room/records/value_json.hpp"

namespace control_room {

std::string as_json(const Reply& reply) {
  if (!reply.write_json && !reply.failure) return "";
  Json json;
  if (reply.write_json) reply.write_json(json);
  if (const auto& handover = reply.handover) {
    json["titleUpdates"] = handover->titles;
    json["leftForCaller"] = {{"titles", handover->titles_for_caller},
                             {"briefs", handover->briefs_for_caller}};
  }
  if (reply.failure) json["error"] = *reply.failure;
  return to_text(json) + "\n";
}

std::string as_text(const Reply& reply, Screen screen) {
  Page page(screen);
  if (reply.write_text) reply.write_text(page);
  return std::move(page).text();
}

}  // namespace control_room
