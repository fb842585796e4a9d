// Records: JSON values that belong to a task or to the project. The `records` layer gives them their types.
#include "control_room/store/store.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room::store {

Json Store::load_record(TaskId id, std::string_view kind, std::int64_t number) {
  auto row = database_->query("SELECT body FROM document WHERE task = ? AND kind = ? AND number = ?",
                              id.number, kind, number);
  return row.next() ? row.json(0) : Json();
}

void Store::save_record(TaskId id, std::string_view kind, const Json& body, std::int64_t number) {
  if (body.is_null()) {
    database_->execute("DELETE FROM document WHERE task = ? AND kind = ? AND number = ?", id.number, kind,
                       number);
  } else {
    database_->execute("REPLACE INTO document VALUES(?, ?, ?, ?)", id.number, kind, number, to_text(body));
  }
}

std::vector<Json> Store::load_series(TaskId id, std::string_view kind) {
  std::vector<Json> series;
  auto rows = database_->query("SELECT body FROM document WHERE task = ? AND kind = ? ORDER BY number",
                               id.number, kind);
  while (rows.next()) series.push_back(rows.json(0));
  return series;
}

std::int64_t Store::append_to_series(TaskId id, std::string_view kind, const Json& body) {
  const auto number =
      1 + database_->integer("SELECT max(number) FROM document WHERE task = ? AND kind = ?", id.number, kind);
  database_->execute("INSERT INTO document VALUES(?, ?, ?, ?)", id.number, kind, number, to_text(body));
  return number;
}

Notes Store::load_notes(TaskId id) {
  Notes notes;
  if (const auto models = load_record(id, "model"); !models.is_null()) {
    notes.baseline_model = change_model({}, models.at("baseline").get<Fields>());
    notes.final_model = change_model({}, models.at("final").get<Fields>());
  }
  if (const auto card = load_record(id, "card"); !card.is_null())
    notes.card = change_card({}, card.get<Fields>());
  for (const auto& decision : load_series(id, "decision"))
    notes.decisions.push_back(read_decision(decision.get<Fields>()));
  return notes;
}

void Store::save_notes(TaskId id, const Notes& notes) {
  if (!notes.baseline_model.empty()) {
    save_record(id, "model",
                {{"baseline", to_fields(notes.baseline_model)}, {"final", to_fields(notes.final_model)}});
  }
  save_record(id, "card", notes.card.empty() ? Json() : Json(to_fields(notes.card)));
  for (auto at = load_series(id, "decision").size(); at < notes.decisions.size(); ++at)
    append_to_series(id, "decision", to_fields(notes.decisions[at]));
}

}  // namespace control_room::store
