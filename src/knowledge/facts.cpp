#include "control_room/knowledge/facts.hpp"

#include "control_room/store/store.hpp"

namespace control_room {

Fact remember(Project& project, FactKind kind, const std::string& text) {
  auto transaction = project.store().begin(Access::Write);
  auto fact = add_fact(project, kind, text);
  transaction.commit();
  return fact;
}

Fact forget(Project& project, const std::string& id) {
  const auto wanted =
      fact_id(parse_positive(id.starts_with('M') || id.starts_with('m') ? id.substr(1) : id).value_or(0));
  auto transaction = project.store().begin(Access::Write);
  for (auto& fact : load_facts(project)) {
    if (fact.id != wanted) continue;
    mark_forgotten(project, fact);
    transaction.commit();
    return std::move(fact);
  }
  throw Error(ErrorCode::UnknownFact, "No fact " + id + " is remembered.",
              "`control-room remember` lists them.");
}

}  // namespace control_room
