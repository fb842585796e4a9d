// JSON values that belong to a task: its notes, and whatever the engine keeps about it.
#include "control_room/store/store.hpp"

namespace control_room::store {

Json Store::load_document(TaskId id, std::string_view kind) {
  auto row = database_->query("SELECT body FROM document WHERE task = ? AND kind = ?", id.number, kind);
  return row.next() ? row.json(0) : Json();
}

void Store::save_document(TaskId id, std::string_view kind, const Json& body) {
  if (body.is_null()) {
    database_->execute("DELETE FROM document WHERE task = ? AND kind = ?", id.number, kind);
  } else {
    database_->execute("REPLACE INTO document VALUES(?, ?, 0, ?)", id.number, kind, to_text(body));
  }
}

Notes Store::load_notes(TaskId id) {
  Notes notes;
  if (const auto models = load_document(id, "model"); !models.is_null()) {
    models.at("baseline").get_to(notes.baseline_model);
    models.at("final").get_to(notes.final_model);
  }
  auto rows = database_->query(
      "SELECT body FROM document WHERE task = ? AND kind = 'decision' ORDER BY number", id.number);
  while (rows.next()) notes.decisions.push_back(rows.json(0).get<Fields>());
  return notes;
}

void Store::save_notes(TaskId id, const Notes& notes) {
  if (!notes.baseline_model.empty()) {
    save_document(id, "model", {{"baseline", notes.baseline_model}, {"final", notes.final_model}});
  }
  auto stored =
      database_->integer("SELECT count(*) FROM document WHERE task = ? AND kind = 'decision'", id.number);
  for (auto decision = notes.decisions.begin() + stored; decision != notes.decisions.end(); ++decision) {
    database_->execute("INSERT INTO document VALUES(?, 'decision', ?, ?)", id.number, ++stored,
                       to_text(*decision));
  }
}

}  // namespace control_room::store
