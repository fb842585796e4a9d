#include "control_room/records/knowledge_records.hpp"

#include "control_room/sys/format.hpp"
#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* fact_kind = "fact";
constexpr const char* forgotten_kind = "forgotten";
constexpr const char* document_links_kind = "document-links";

struct Forgetting {
  std::string fact;
};

void list_fields(JsonFields& fields, Forgetting& forgetting) {
  fields.required("id", forgetting.fact);
  if (!fields.is_reading()) fields.derived("createdAt", sys::timestamp());
}

}  // namespace

// A fact's ID is its place in the series.
void list_fields(JsonFields& fields, Fact& fact) {
  fields.required("kind", fact.kind);
  fields.required("text", fact.text);
  if (!fields.is_reading()) fields.derived("createdAt", sys::timestamp());
}

void list_fields(JsonFields& fields, DocumentLink& link) {
  fields.optional("task", link.task);
  fields.optional("atLinking", link.at_linking);
  fields.optional("atLanding", link.at_landing);
  fields.optional("confirmed", link.confirmed);
  fields.optional("landings", link.landings);
}

std::string fact_id(std::int64_t number) { return sys::format("M{:03}", number); }

std::vector<Fact> load_facts(Project& project) {
  std::set<std::string> forgotten;
  for (auto& each : load_series<Forgetting>(project, whole_project, forgotten_kind))
    forgotten.insert(std::move(each.fact));
  auto facts = load_series<Fact>(project, whole_project, fact_kind);
  std::int64_t number = 0;
  for (auto& fact : facts) fact.id = fact_id(++number);
  std::erase_if(facts, [&](const Fact& fact) { return forgotten.contains(fact.id); });
  return facts;
}

Fact add_fact(Project& project, FactKind kind, const std::string& text) {
  Fact fact{.kind = kind, .text = text};
  fact.id = fact_id(project.store().append_to_series(whole_project, fact_kind, fact));
  return fact;
}

void mark_forgotten(Project& project, const Fact& fact) {
  project.store().append_to_series(whole_project, forgotten_kind, Forgetting{fact.id});
}

DocumentLinks load_document_links(Project& project) {
  return load_record<DocumentLinks>(project, whole_project, document_links_kind);
}

void save_document_links(Project& project, const DocumentLinks& links) {
  project.store().save_record(whole_project, document_links_kind, links);
}

}  // namespace control_room
