// What the hooks know of each Codex thread.
#include "control_room/store/store.hpp"

namespace control_room::store {

std::optional<Turn> Store::find_turn(const std::string& thread) {
  auto row = database_->query("SELECT turn FROM thread WHERE id = ?", thread);
  if (!row.next()) return std::nullopt;
  const auto stored = row.json(0);
  return Turn{.id = text_at(stored, "id"),
              .open = stored.value("open", false),
              .typed = stored.value("typed", false),
              .edited_files = stored.value("editedFiles", false),
              .mentions_approval = stored.value("mentionsApproval", false),
              .must_end = stored.value("mustEnd", false),
              .side_chat = stored.value("sideChat", false),
              .desktop = stored.value("desktop", false),
              .host_process = stored.value("hostProcess", std::int64_t{0})};
}

void Store::save_turn(const std::string& thread, const Turn& turn) {
  database_->execute("REPLACE INTO thread VALUES(?, ?)", thread,
                     to_text({{"id", turn.id},
                              {"open", turn.open},
                              {"typed", turn.typed},
                              {"editedFiles", turn.edited_files},
                              {"mentionsApproval", turn.mentions_approval},
                              {"mustEnd", turn.must_end},
                              {"sideChat", turn.side_chat},
                              {"desktop", turn.desktop},
                              {"hostProcess", turn.host_process}}));
}

bool Store::has_seen_hooks() { return database_->integer("SELECT 1 FROM thread LIMIT 1") != 0; }

}  // namespace control_room::store
