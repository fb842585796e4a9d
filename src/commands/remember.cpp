#include "control_room/dispatch/command.hpp"
#include "control_room/knowledge/facts.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::remember_command {
namespace {

constexpr Option text{"TEXT", "TEXT", "The fact"};
constexpr Option kind{"--kind", "objective|requirement|checkpoint|lesson", "What kind of fact it is"};

struct Remembered {
  Fact fact;
};

void to_json(Json& json, const Remembered& remembered) { json = fact_json(remembered.fact); }

void show(Page& page, const Remembered& remembered) {
  page.line("Remembered as " + remembered.fact.id + ".");
}

struct Listing {
  std::vector<Fact> facts;
};

void to_json(Json& json, const Listing& listing) {
  json["facts"] = Json::array();
  for (const auto& fact : listing.facts) json["facts"].push_back(fact_json(fact));
}

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  for (const auto& fact : listing.facts)
    rows.push_back({{fact.id, Colour::Bold}, {std::string(name_of(fact.kind)), Colour::Dim}, {fact.text}});
  page.table(rows);
  if (rows.empty()) page.line("Nothing is remembered. `control-room help remember` shows how.");
}

Reply run(const Invocation& call) {
  if (call.has(text) != call.has(kind))
    throw Error(ErrorCode::Usage, "A fact needs both --kind and its text.",
                "`control-room help remember` has examples.");
  if (!call.has(text)) {
    auto project = open_project(call, Access::Read);
    return reply_with(Listing{load_facts(project)});
  }
  const auto chosen = parse_name<FactKind>(require_choice(kind.name, kind.value, call.value(kind))).value();
  const auto fact = require_text("The fact", call.value(text), limits::text);
  auto project = open_project(call, Access::Write);
  return reply_with(Remembered{remember(project, chosen, fact)});
}

}  // namespace

Command define() {
  return {.name = "remember",
          .group = Group::Knowledge,
          .permission = for_editors,
          .summary = "Keep a fact about the project, or list them",
          .examples = {"remember --kind requirement 'No new dependencies'", "remember"},
          .options = {text, kind},
          .run = run,
          .permission_of_form = [](const Invocation& call) {
            return call.has(text) ? std::nullopt : std::optional(for_workers);
          }};
}

}  // namespace control_room::remember_command
