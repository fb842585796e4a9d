// What the hooks know of each Codex thread.
#include "control_room/store/store.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room {

static void list_fields(JsonFields& fields, Turn& turn) {
  fields.added("id", turn.id);
  fields.added("open", turn.open);
  fields.added("typed", turn.typed);
  fields.added("editedFiles", turn.edited_files);
  fields.added("mentionsApproval", turn.mentions_approval);
  fields.added("mustEnd", turn.must_end);
  fields.added("sideChat", turn.side_chat);
  fields.added("desktop", turn.desktop);
  fields.added("hostProcess", turn.host_process);
}

}  // namespace control_room

namespace control_room::store {

std::optional<Turn> Store::find_turn(const std::string& thread) {
  auto row = database_->query("SELECT turn FROM thread WHERE id = ?", thread);
  return row.next() ? std::optional(row.json(0).get<Turn>()) : std::nullopt;
}

void Store::save_turn(const std::string& thread, const Turn& turn) {
  database_->execute("REPLACE INTO thread VALUES(?, ?)", thread, to_text(turn));
}

bool Store::has_seen_hooks() { return database_->integer("SELECT 1 FROM thread LIMIT 1") != 0; }

}  // namespace control_room::store
